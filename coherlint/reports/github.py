"""The `github` format: workflow commands that annotate lines."""

from collections.abc import Iterator
from urllib.parse import quote

from coherlint.reports.reporter import Reporter
from coherlint.reports.text import inert
from coherlint.reports.wording import advice, repository_path
from coherlint.results import Report


class GitHub(Reporter[Report]):
    def page(self, report: Report) -> Iterator[str]:
        path = repository_path(report.path) if report.findings else ""
        file = "".join(
            quote(c, errors="replace") if c in "%:," or not c.isprintable() else c for c in path
        )
        for finding in report.findings:
            start, end = finding.start, finding.end
            place = f"line={start.line},endLine={end.line}"
            if start.line == end.line:  # GitHub refuses columns on an annotation of several lines
                place += f",col={start.column},endColumn={end.column}"
            text = inert(f"{path}:{start.line}:{start.column}: {finding.message} {advice(finding)}")
            yield (
                f"::warning file={file},{place},title=coherlint "
                f"({finding.rule})::{text.replace('%', '%25')}"
            )


REPORTER = GitHub
