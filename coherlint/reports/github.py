"""The `github` format: workflow commands that annotate lines."""

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from coherlint.reports.job_summary import append_findings
from coherlint.reports.related import description, from_repository
from coherlint.reports.reporter import Reporter, Tally
from coherlint.reports.text import counted, inert
from coherlint.reports.wording import repository_path
from coherlint.results import Report

_SHOWN = 10
"""GitHub shows this many annotations of each level in a step, and drops the others silently."""


class GitHub(Reporter[Report]):
    shows_fixes = False

    def __init__(self, model_name: str, columns: int) -> None:
        super().__init__(model_name, columns)
        self._counts = Counter[str]()
        self._not_shown: list[str] = []

    def page(self, report: Report) -> Iterator[str]:
        path = repository_path(report.path) if report.findings else ""
        file = "".join(
            quote(c, errors="replace") if c in "%:," or not c.isprintable() else c for c in path
        )
        for finding in map(from_repository, report.findings):
            start, end = finding.start, finding.end
            place = f"line={start.line},endLine={end.line}"
            if start.line == end.line:  # GitHub refuses columns on an annotation of several lines
                place += f",col={start.column},endColumn={end.column}"
            where = f"{path}:{start.line}:{start.column}:"
            self._counts[finding.severity] += 1
            if self._counts[finding.severity] > _SHOWN:
                level = " (warning)" * (finding.severity == "warning")
                self._not_shown.append(f"{where} {finding.rule}{level} {finding.message}")
            text = inert(f"{where} {description(finding)}")
            yield (
                f"::{finding.severity} file={file},{place},title=coherlint "
                f"({finding.rule})::{text.replace('%', '%25')}"
            )

    def end(self, tally: Tally) -> Iterator[str]:
        rest, summary = self._not_shown, os.environ.get("GITHUB_STEP_SUMMARY")
        if not (rest and summary):
            return
        try:
            append_findings(Path(summary), rest)
            place = "the job's summary"
        except OSError:  # as in a container that lacks the runner's folder
            place = "this step's log"
        yield (
            f"::notice title=coherlint::GitHub shows only {_SHOWN} annotations of each level. "
            f"See {place} for {counted(len(rest), 'more finding')}."
        )


REPORTER = GitHub
