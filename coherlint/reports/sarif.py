"""The `sarif` format, for code scanning."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import quote

from coherlint import __version__
from coherlint.document import Range
from coherlint.reports.json import Json, dump
from coherlint.reports.reporter import Reporter, Tally
from coherlint.reports.wording import advice, related_place
from coherlint.results import Report
from coherlint.rules.registry import RULES


class Sarif(Reporter[Report]):
    def end(self, tally: Tally) -> Iterator[str]:
        yield _document(
            [result for report in self.kept for result in _results(report)], tally.errors
        )


REPORTER = Sarif


def _document(results: list[Json], errors: Sequence[str]) -> str:
    rules = [
        {
            "id": rule.name,
            "shortDescription": {"text": rule.what},
            "fullDescription": {"text": f"{rule.what} {rule.why}"},
            "help": {"text": rule.advice},
        }
        for rule in RULES.values()
    ]
    notifications = [{"level": "error", "message": {"text": error}} for error in errors]
    run = {
        "tool": {"driver": {"name": "coherlint", "version": __version__, "rules": rules}},
        "invocations": [
            {"executionSuccessful": not errors, "toolExecutionNotifications": notifications}
        ],
        "columnKind": "unicodeCodePoints",
        "newlineSequences": ["\r\n", "\n", "\r"],
        "results": results,
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return dump({"$schema": schema, "version": "2.1.0", "runs": [run]})


def _results(report: Report) -> Iterator[Json]:
    path = Path(report.path)
    uri = path.as_uri() if path.is_absolute() else quote(os.fsencode(report.path))

    def location(place: Range) -> Json:
        names = ("startLine", "startColumn", "endLine", "endColumn")
        region = dict(zip(names, (*place.start, *place.end), strict=True))
        return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}

    for finding in report.findings:
        label, related = related_place(finding)
        yield {
            "ruleId": finding.rule,
            "ruleIndex": list(RULES).index(finding.rule),
            "level": "warning",
            "message": {"text": f"{finding.message} {advice(finding)}"},
            "locations": [location(finding.range)],
            "relatedLocations": [location(related) | {"message": {"text": label}}],
            "partialFingerprints": {"coherlint/v1": finding.fingerprint},
        }
