"""What the linter returns."""

import hashlib
from dataclasses import dataclass, field
from typing import NamedTuple

from coherlint.document import Document, Position, Range, Source


class TextEdit(NamedTuple):
    """New text for a range of the source. Its line ends are LF, whatever the file's are."""

    start: Position
    end: Position
    text: str


@dataclass(frozen=True)
class Fix:
    title: str
    safe: bool
    """No model proposed it, and it cannot change the meaning."""
    edits: tuple[TextEdit, ...]


@dataclass(frozen=True)
class Finding:
    rule: str
    message: str
    score: float
    start: Position
    end: Position
    window: Range
    text: str
    """The prose between `start` and `end`, without markup or line breaks."""
    related: Range | None = None
    """The earlier copy of a repeated sentence."""
    fix: Fix | None = None
    focus: Range | None = None
    """The few words at fault. For a lost word, the word after the gap."""
    related_path: str | None = None
    """The file of `related`, if that is another one."""
    is_new: bool = False
    """Whether an exact check shows that the fault came with the edit from a previous text."""
    cell: int | None = None
    """In a notebook, the number of the cell, from 1."""
    threshold: float | None = None
    """The model's findings score below this. None for those of an exact check."""

    @property
    def range(self) -> Range:
        return Range(self.start, self.end)

    @property
    def exact(self) -> bool:
        return self.threshold is None

    @property
    def fingerprint(self) -> str:
        """An identity that survives moved lines and rewrapping."""
        return hashlib.sha256(self.text.encode(errors="replace")).hexdigest()[:16]


@dataclass(frozen=True)
class Notice:
    """A mistake in a suppression comment."""

    message: str
    start: Position
    end: Position


class ListedSection(NamedTuple):
    """A section that the model did not judge, because its entries stand alone."""

    kind: str
    """`changelog`, `licence` or `reading list`."""
    title: str
    start: Position
    """Of its first sentence."""


@dataclass(frozen=True)
class Report:
    path: str
    score: float | None
    findings: list[Finding]
    source: Source = field(repr=False, compare=False)
    notices: list[Notice] = field(default_factory=list)
    foreign_paragraphs: list[Position] = field(default_factory=list)
    """Where each paragraph starts that was skipped because it is not in English."""
    listings: list[ListedSection] = field(default_factory=list)
    """Empty if no rule that needs the model was on."""
    pending: list[tuple[Finding, str]] = field(default_factory=list, repr=False)
    """Findings that hold only if other pages bear them out, each with the fact to look up."""


@dataclass(frozen=True)
class SentenceScore:
    start: Position
    end: Position
    text: str
    score: float | None
    opens_paragraph: bool = False
    reported_by: tuple[str, ...] = ()
    """The rules whose findings cover it."""
    nearly_reported_by: tuple[str, ...] = ()


@dataclass(frozen=True)
class WindowScore:
    sentences: tuple[int, ...]
    score: float


@dataclass(frozen=True)
class ScoreReport:
    path: str
    score: float | None
    sentences: list[SentenceScore]
    windows: list[WindowScore]
    sections: list[float | None]
    """Each of the document's sections, scored as if it were a page."""
    checked: Report
    document: Document = field(repr=False, compare=False)
