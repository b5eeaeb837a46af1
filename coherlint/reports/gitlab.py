"""The `gitlab` format: a Code Quality report."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator

from coherlint.document import Range
from coherlint.reports.json import Json, dump
from coherlint.reports.related import description, from_repository
from coherlint.reports.reporter import Reporter, Tally
from coherlint.reports.wording import repository_path
from coherlint.results import Report

_SEVERITIES = {"error": "major", "warning": "minor"}


class GitLab(Reporter[Report]):
    shows_fixes = False

    def end(self, tally: Tally) -> Iterator[str]:
        yield dump([issue for report in self.kept for issue in _issues(report)])


REPORTER = GitLab


def _issues(report: Report) -> Iterator[Json]:
    path, seen = repository_path(report.path) if report.findings else "", Counter[object]()
    for finding in map(from_repository, report.findings):
        # GitLab shows one issue for each fingerprint, so copies of a fault are numbered.
        seen[identity := (path, finding.rule, finding.fingerprint)] += 1
        digest = hashlib.sha256(json.dumps([*identity, seen[identity]]).encode())
        yield {
            "type": "issue",
            "check_name": finding.rule,
            "description": description(finding),
            "categories": ["Clarity"],
            "severity": _SEVERITIES[finding.severity],
            "fingerprint": digest.hexdigest()[:32],
            "location": _location(path, finding.range),
            **(
                {"other_locations": [_location(finding.related_path or path, finding.related)]}
                if finding.related
                else {}
            ),
        }


def _location(path: str, place: Range) -> Json:
    return {"path": path, "lines": {"begin": place.start.line, "end": place.end.line}}
