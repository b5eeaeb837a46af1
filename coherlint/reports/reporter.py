"""What each format provides."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from coherlint.results import Report

R = TypeVar("R")


@dataclass
class Tally:
    """What a run has met so far."""

    errors: list[str] = field(default_factory=list)
    files: int = 0
    faulty_files: int = 0
    rules: Counter[str] = field(default_factory=Counter)
    foreign_paragraphs: int = 0
    in_baseline: int = 0

    def add(self, report: Report) -> None:
        self.files += 1
        self.faulty_files += bool(report.findings)
        self.rules.update(finding.rule for finding in report.findings)
        self.foreign_paragraphs += report.foreign_paragraphs


class Reporter(Generic[R]):
    """Gives lines to print for each page, and at the end. Colour is stripped later, for pipes."""

    needs_notes = False
    """Whether notes on standard error say what was left out, for want of a summary."""

    def __init__(self, model_name: str, columns: int) -> None:
        self.model_name, self.columns = model_name, columns
        self.kept: list[R] = []

    def page(self, report: R) -> Iterable[str]:
        """A format that is one document keeps each report until the end."""
        self.kept.append(report)
        return ()

    def end(self, tally: Tally) -> Iterable[str]:
        return ()
