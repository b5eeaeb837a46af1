"""What the reader makes of a file: blocks of sentences with their places in the source."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

BlockKind = Literal["paragraph", "item", "quote", "footnote"]
Follower = Literal["", "code", "list"]


class Position(NamedTuple):
    """A line and a column in code points, both from 1."""

    line: int
    column: int


class Range(NamedTuple):
    """A stretch of source. `end` is exclusive."""

    start: Position
    end: Position


class Source:
    """A file's text with LF line ends and no byte order mark, which moves no line or column."""

    def __init__(self, text: str) -> None:
        self.text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def position(self, offset: int) -> Position:
        line = bisect_right(self._line_starts, offset)
        return Position(line, offset - self._line_starts[line - 1] + 1)

    def offset(self, position: Position) -> int:
        return self._line_starts[position.line - 1] + position.column - 1

    def range(self, start: int, end: int) -> Range:
        return Range(self.position(start), self.position(end))


@dataclass(frozen=True, slots=True)
class Sentence:
    """`text` is what a reader sees, with inline code in backticks. Offsets index `Source.text`."""

    text: str
    start: int
    end: int


@dataclass(slots=True)
class Block:
    """A paragraph, wherever it is nested."""

    sentences: list[Sentence]
    kind: BlockKind = "paragraph"
    opens_item: bool = False
    item: int | None = None
    """Offset of the innermost list item or definition that holds the block."""
    followed_by: Follower = ""
    """`code` stands for anything shown and not read: code, a table, an image or math."""
    english: bool = True
    styled: bool = False
    """All of it is a link or emphasised, as captions and run-in headings are."""
    shown: str = ""
    """The start of the code and tables that stand between it and the next block."""


@dataclass(slots=True)
class Section:
    """The blocks under one heading or tab. No window reaches outside it."""

    heading: str = ""
    blocks: list[Block] = field(default_factory=list)
    parents: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Comment:
    text: str
    start: int
    end: int


@dataclass
class Document:
    source: Source
    sections: list[Section]
    comments: list[Comment] = field(default_factory=list)

    @property
    def blocks(self) -> list[Block]:
        return [block for section in self.sections for block in section.blocks]

    @property
    def sentences(self) -> list[Sentence]:
        return [sentence for block in self.blocks for sentence in block.sentences]
