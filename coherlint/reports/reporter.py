"""What each format provides."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from coherlint.document import Source
from coherlint.results import ListedSection, Report

R = TypeVar("R")


@dataclass
class Tally:
    """What a run has met so far."""

    errors: list[str] = field(default_factory=list)
    files: int = 0
    faulty_files: int = 0
    rules: Counter[str] = field(default_factory=Counter)
    warnings: Counter[str] = field(default_factory=Counter)
    """Those of `rules` that do not fail the run."""
    foreign_paragraphs: int = 0
    listings: list[tuple[str, ListedSection]] = field(default_factory=list)
    """Each with its page's path."""
    not_prose: list[str] = field(default_factory=list)
    accepted: int = 0
    stale: int = 0
    fixed: int = 0
    fixable: int = 0
    fixable_unsafely: int = 0
    first_faulty: str = ""
    selected: set[str] = field(default_factory=set)
    """The rules that were on for any page."""

    def add(self, report: Report, unsafe_fixes: bool) -> None:
        self.files += 1
        self.faulty_files += bool(report.findings)
        self.first_faulty = self.first_faulty or (report.path if report.findings else "")
        self.rules.update(finding.rule for finding in report.findings)
        self.warnings.update(f.rule for f in report.findings if f.severity == "warning")
        self.foreign_paragraphs += len(report.foreign_paragraphs)
        self.listings += ((report.path, section) for section in report.listings)
        safe = [finding.fix.safe or unsafe_fixes for finding in report.findings if finding.fix]
        self.fixable += sum(safe)
        self.fixable_unsafely += safe.count(False)


class Reporter(Generic[R]):
    """Gives lines to print for each page, and at the end. Colour is stripped later, for pipes."""

    shows_fixes = True
    """If not, no fix is tried."""
    has_summary = False
    """Whether its end says what was left out. If not, notes on standard error do."""

    def __init__(self, model_name: str, columns: int) -> None:
        self.model_name, self.columns = model_name, columns
        self.kept: list[R] = []

    def page(self, report: R) -> Iterable[str]:
        """A format that is one document keeps each report until the end."""
        self.kept.append(report)
        return ()

    def fixed_page(self, before: Source, after: Source, report: R) -> Iterable[str]:
        """`report` is about the text with its fixes."""
        return self.page(report)

    def end(self, tally: Tally) -> Iterable[str]:
        return ()
