"""`--statistics` in the `json` format."""

from collections.abc import Iterator

from coherlint.reports.json import JSON_VERSION, dump
from coherlint.reports.reporter import Tally
from coherlint.reports.statistics import Statistics


class JsonStatistics(Statistics):
    has_summary = False

    def end(self, tally: Tally) -> Iterator[str]:
        rules = {name: count._asdict() for name, count in self.by_rule(tally).items()}
        counts = {"rules": rules, "files": self.by_file(), "warnings": tally.warnings}
        yield dump({"version": JSON_VERSION, **counts})


REPORTER = JsonStatistics
