"""The `sarif` format, for code scanning."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import quote

from coherlint import __version__
from coherlint.document import Position, Range
from coherlint.fixes import written_edits
from coherlint.reports.json import Json, dump
from coherlint.reports.related import from_repository
from coherlint.reports.reporter import Reporter, Tally
from coherlint.reports.wording import related_place, repository_path
from coherlint.results import Fix, Report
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
            "shortDescription": _message(rule.what),
            "fullDescription": _message(f"{rule.what} {rule.why}"),
            "help": _message(rule.advice),
        }
        for rule in RULES.values()
    ]
    notifications = [{"level": "error", "message": _message(error)} for error in errors]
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
    page = _artifact(repository_path(report.path)) if report.findings else {}
    for finding in map(from_repository, report.findings):
        label, related = related_place(finding)
        other = _artifact(finding.related_path) if finding.related_path else page
        text = _literal(f"{finding.message} {finding.advice}")
        yield {
            "ruleId": finding.rule,
            "ruleIndex": list(RULES).index(finding.rule),
            "level": finding.severity,
            "message": {"text": f"{text} See [{_literal(label.lower())}](1)."},
            "locations": [_location(page, finding.range)],
            "relatedLocations": [_location(other, related) | {"id": 1, "message": _message(label)}],
            "partialFingerprints": {"coherlint/v1": finding.fingerprint},
            **({"fixes": [_fix(page, finding.fix, report)]} if finding.fix else {}),
        }


def _message(text: str) -> Json:
    return {"text": _literal(text)}


def _literal(text: str) -> str:
    """Braces would be read as a placeholder (3.11.5), and square brackets as a link (3.11.6)."""
    return re.sub(r"[][\\]", r"\\\g<0>", text).replace("{", "{{").replace("}", "}}")


def _artifact(name: str) -> Json:
    path = Path(name)
    return {"uri": path.as_uri() if path.is_absolute() else quote(os.fsencode(name))}


def _location(artifact: Json, place: Range) -> Json:
    return {"physicalLocation": {"artifactLocation": artifact, "region": _region(*place)}}


def _region(start: Position, end: Position) -> Json:
    names = ("startLine", "startColumn", "endLine", "endColumn")
    return dict(zip(names, (*start, *end), strict=True))


def _fix(artifact: Json, fix: Fix, report: Report) -> Json:
    replacements = [
        {
            "deletedRegion": _region(*place),
            "insertedContent": {"text": text.replace("\n", report.source.line_end)},
        }
        for place, text in written_edits(fix, report)
    ]
    return {
        "description": _message(fix.title),
        "artifactChanges": [{"artifactLocation": artifact, "replacements": replacements}],
        "properties": {"safe": fix.safe},
    }
