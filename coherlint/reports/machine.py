"""Formats that programs read: JSON, SARIF and GitHub's workflow commands."""

import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from coherlint import __version__
from coherlint.document import Position, Range
from coherlint.reports.terminal import advice
from coherlint.results import Finding, Report, ScoreReport
from coherlint.rules.registry import RULES

JSON_VERSION = 1
Json = dict[str, Any]


def json_document(model: str, files: list[Json]) -> str:
    return _dump({"version": JSON_VERSION, "model": model, "files": files})


def json_findings(report: Report) -> Json:
    findings = [
        {
            "rule": f.rule,
            "message": f.message,
            "score": _rounded(f.score),
            **_range(f.start, f.end),
            "window": _range(*f.window),
            **({"related": _range(*f.related)} if f.related else {}),
            **({"order": [_range(*place) for place in f.order]} if f.order else {}),
        }
        for f in report.findings
    ]
    return {"path": report.path, "score": _rounded(report.score), "findings": findings}


def json_scores(report: ScoreReport) -> Json:
    return {
        "path": report.path,
        "score": _rounded(report.score),
        "sentences": [
            {**_range(s.start, s.end), "text": s.text, "score": _rounded(s.score)}
            for s in report.sentences
        ],
        "windows": [{"sentences": w.sentences, "score": _rounded(w.score)} for w in report.windows],
    }


def sarif_document(results: list[Json], errors: Sequence[str]) -> str:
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
    return _dump({"$schema": schema, "version": "2.1.0", "runs": [run]})


def sarif_results(report: Report) -> Iterator[Json]:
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
            "locations": [location(Range(finding.start, finding.end))],
            "relatedLocations": [location(related) | {"message": {"text": label}}],
            "partialFingerprints": {"coherlint/v1": finding.fingerprint},
        }


def related_place(finding: Finding) -> tuple[str, Range]:
    if finding.related:
        return "The other copy", finding.related
    return "The sentences around it", finding.window


def github(report: Report) -> Iterator[str]:
    for finding in report.findings:
        start, end = finding.start, finding.end
        place = f"line={start.line},endLine={end.line}"
        if start.line == end.line:  # GitHub refuses columns on an annotation of several lines
            place += f",col={start.column},endColumn={end.column}"
        file = "".join(
            quote(c, errors="replace") if c in "%:," or not c.isprintable() else c
            for c in report.path
        )
        title = f"coherlint ({finding.rule})"
        yield f"::warning file={file},{place},title={title}::{finding.message} {advice(finding)}"


def _dump(content: Json) -> str:
    # A CI log obeys "##[" anywhere in a line. In JSON it can only be inside a string.
    return json.dumps(content).replace("##[", "##\\u005b")


def _range(start: Position, end: Position) -> Json:
    return {"start": start._asdict(), "end": end._asdict()}


def _rounded(score: float | None) -> float | None:
    return None if score is None else round(score, 4)
