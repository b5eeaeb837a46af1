"""The `json` format."""

import json
from collections.abc import Iterator
from typing import Any

from coherlint.document import Position
from coherlint.fixes import written_edits
from coherlint.reports.reporter import Reporter, Tally
from coherlint.results import Fix, Report

JSON_VERSION = 1
Json = dict[str, Any]


class JsonFindings(Reporter[Report]):
    def end(self, tally: Tally) -> Iterator[str]:
        yield json_document(self.model_name, [*map(_file, self.kept)])


REPORTER = JsonFindings


def json_document(model: str, files: list[Json]) -> str:
    return dump({"version": JSON_VERSION, "model": model, "files": files})


def _file(report: Report) -> Json:
    findings = [
        {
            "rule": f.rule,
            "severity": f.severity,
            "message": f.message,
            "score": rounded(f.score),
            **json_range(f.start, f.end),
            "window": json_range(*f.window),
            **({"cell": f.cell} if f.cell else {}),
            **({"related": json_range(*f.related)} if f.related else {}),
            **({"related_path": f.related_path} if f.related_path else {}),
            **({"focus": json_range(*f.focus)} if f.focus else {}),
            **({"fix": _fix(f.fix, report)} if f.fix else {}),
        }
        for f in report.findings
    ]
    listings = [
        {"kind": kind, "title": title, "start": start._asdict()}
        for kind, title, start in report.listings
    ]
    return {
        "path": report.path,
        "score": rounded(report.score),
        **({} if report.percentile is None else {"percentile": report.percentile}),
        "findings": findings,
        **({"listings": listings} if listings else {}),
    }


def _fix(fix: Fix, report: Report) -> Json:
    edits = [json_range(*place) | {"text": text} for place, text in written_edits(fix, report)]
    return {"title": fix.title, "safe": fix.safe, "edits": edits}


def dump(content: Json | list[Json]) -> str:
    # A CI log obeys "##[" anywhere in a line. In JSON it can only be inside a string.
    return json.dumps(content).replace("##[", "##\\u005b")


def json_range(start: Position, end: Position) -> Json:
    return {"start": start._asdict(), "end": end._asdict()}


def rounded(score: float | None) -> float | None:
    return None if score is None else round(score, 4)
