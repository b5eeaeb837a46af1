"""What the linter returns."""

import hashlib
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from coherlint.document import Document, Edit, Position, Range, Source


@dataclass(frozen=True)
class Fix:
    title: str
    edits: tuple[Edit, ...]
    """In a notebook, their offsets count in the text of the cells."""
    safe: bool = False
    """Whether it is on the list in `rules/words/safe_edits.py`."""
    renames: bool = False
    """Whether the fault is a name in inline code, which the edit replaces whole."""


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
    advice: str = ""
    related: Range | None = None
    """A second place on which it rests, such as the earlier copy of a repeated sentence."""
    proposed_fix: Fix | None = field(default=None, repr=False)
    fix: Fix | None = None
    """The proposed fix, once a trial has shown that it does no damage."""
    focus: Range | None = None
    """The few words at fault. For a lost word, the word after the gap."""
    related_path: str | None = None
    """The file of `related`, if that is another one."""
    is_new: bool = False
    """Whether the previous text, if there is one, is known not to have had this fault."""
    cell: int | None = None
    """In a notebook, the number of the cell, from 1."""
    severity: Literal["error", "warning"] = "error"
    """A warning is shown, but does not fail a run."""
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
    percentile: int | None = None
    """How many published pages in a hundred score lower, if the model knows."""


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
