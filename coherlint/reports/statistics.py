"""`--statistics`: the findings counted by rule and by file."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from coherlint.reports.reporter import Reporter, Tally
from coherlint.reports.summary import totals
from coherlint.reports.text import inert_path
from coherlint.reports.wording import rule_counts
from coherlint.results import Report
from coherlint.rules.registry import RULES

_UNWRAPPED = 10_000
"""Columns enough to keep a path whole, so that it can be searched for and clicked."""


class RuleCount(NamedTuple):
    findings: int
    files: int
    safe_fixes: int
    unsafe_fixes: int


class Statistics(Reporter[Report]):
    has_summary = True

    def __init__(self, model_name: str, columns: int) -> None:
        super().__init__(model_name, columns)
        self._files: dict[str, Counter[str]] = {}
        self._fixes: Counter[tuple[str, bool]] = Counter()

    def page(self, report: Report) -> tuple[()]:
        if report.findings:
            self._files[report.path] = Counter(finding.rule for finding in report.findings)
            self._fixes.update((f.rule, f.fix.safe) for f in report.findings if f.fix)
        return ()

    def by_rule(self, tally: Tally) -> dict[str, RuleCount]:
        """Every rule that was on, the most frequent first."""
        return {
            name: RuleCount(
                tally.rules[name],
                sum(name in rules for rules in self._files.values()),
                self._fixes[name, True],
                self._fixes[name, False],
            )
            for name in sorted(RULES, key=lambda name: -tally.rules[name])
            if name in tally.selected
        }

    def by_file(self) -> dict[str, Counter[str]]:
        return dict(sorted(self._files.items(), key=lambda item: (-item[1].total(), item[0])))

    def end(self, tally: Tally) -> Iterator[str]:
        if tally.files:
            yield from self._tables(tally)
        yield from totals(tally)

    def _tables(self, tally: Tally) -> Iterator[str]:
        from coherlint.reports.drawing import drawn, plain, table

        titles = ["rule", "files", "safe fixes", "other fixes"]
        rules = table("findings", *titles, *["warnings"] * bool(tally.warnings), words=["rule"])
        for name, (findings, *counts) in self.by_rule(tally).items():
            counts += [tally.warnings[name]] * bool(tally.warnings)
            rules.add_row(str(findings), name, *map(str, counts))
        yield from drawn(rules, self.columns)
        if off := [name for name in RULES if name not in tally.selected]:
            yield f"     off  {', '.join(off)}"
        yield ""
        if self._files:
            files = table("findings", "file", words=["file"])
            for path, found in self.by_file().items():
                kinds = plain(f"  ({rule_counts(found)})", "dim")
                files.add_row(str(found.total()), plain(inert_path(path)) + kinds)
            yield from drawn(files, _UNWRAPPED)
            yield ""


REPORTER = Statistics
