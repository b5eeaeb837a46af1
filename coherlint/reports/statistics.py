"""`--statistics`: the findings counted by rule and by file."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from click import style

from coherlint.reports.reporter import Reporter, Tally
from coherlint.reports.summary import totals
from coherlint.reports.text import inert_path
from coherlint.reports.wording import rule_counts
from coherlint.results import Report
from coherlint.rules.registry import RULES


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
            yield style(f"findings  {'rule':<15} files  safe fixes  other fixes", dim=True)
            for name, (findings, files, safe, unsafe) in self.by_rule(tally).items():
                yield f"{findings:>8}  {name:<15} {files:>5}  {safe:>10}  {unsafe:>11}"
            if off := [name for name in RULES if name not in tally.selected]:
                yield f"{'off':>8}  {', '.join(off)}"
            yield ""
        if self._files:
            yield style("findings  file", dim=True)
            for path, rules in self.by_file().items():
                kinds = rule_counts(rules)
                yield f"{rules.total():>8}  {inert_path(path)}  {style(f'({kinds})', dim=True)}"
            yield ""
        yield from totals(tally)


REPORTER = Statistics
