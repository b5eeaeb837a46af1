"""The `github` format: workflow commands that annotate lines."""

from collections.abc import Iterator
from urllib.parse import quote

from coherlint.reports.reporter import Reporter
from coherlint.reports.wording import advice
from coherlint.results import Report


class GitHub(Reporter[Report]):
    needs_notes = True

    def page(self, report: Report) -> Iterator[str]:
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
            message = f"{finding.message} {advice(finding)}"
            yield f"::warning file={file},{place},title={title}::{message}"


REPORTER = GitHub
