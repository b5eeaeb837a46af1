"""The `full` format: each finding among its neighbours, then a summary."""

from collections.abc import Iterator

from click import style

from coherlint.readers import source_of
from coherlint.reports.reporter import Reporter, Tally
from coherlint.reports.summary import next_steps, totals
from coherlint.reports.wording import headline
from coherlint.results import Report


class Full(Reporter[Report]):
    has_summary = True

    def page(self, report: Report) -> Iterator[str]:
        if not report.findings:
            return
        from coherlint.reports.excerpt import excerpt_lines

        in_cells = any(finding.cell for finding in report.findings)
        source = source_of(report.source.text, report.path) if in_cells else report.source
        for finding in report.findings:
            yield headline(report.path, finding)
            yield from excerpt_lines(finding, source, self.columns)
            yield ""

    def end(self, tally: Tally) -> Iterator[str]:
        yield from totals(tally)
        yield from (style(line, dim=True) for line in next_steps(tally))


REPORTER = Full
