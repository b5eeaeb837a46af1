"""The `concise` format: one line for each finding."""

from collections.abc import Iterable

from coherlint.reports.reporter import Reporter
from coherlint.reports.wording import headline
from coherlint.results import Report


class Concise(Reporter[Report]):
    shows_fixes = False

    def page(self, report: Report) -> Iterable[str]:
        return (headline(report.path, finding) for finding in report.findings)


REPORTER = Concise
