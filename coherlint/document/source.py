"""A file's text, and places in it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

BYTE_ORDER_MARK = "\ufeff"


class Position(NamedTuple):
    """A line and a column in code points, both from 1."""

    line: int
    column: int


class Range(NamedTuple):
    """A stretch of source. `end` is exclusive."""

    start: Position
    end: Position


class Span(NamedTuple):
    """A stretch of source, as offsets into `Source.text`. `end` is exclusive."""

    start: int
    end: int


class Edit(NamedTuple):
    """New text for a span of the source. Its line ends are LF."""

    start: int
    end: int
    text: str


class Cell(NamedTuple):
    """A notebook's cell, as offsets into `Source.text`."""

    start: int
    end: int
    is_prose: bool


class Source:
    """`text` has LF line ends and no byte order mark, which moves no line or column.

    `original` has both as they were saved, so that it encodes to the file's own bytes.
    """

    cells: Sequence[Cell] = ()

    def __init__(self, original: str, encoding: str = "utf-8") -> None:
        self.original, self.encoding = original, encoding
        self.byte_order_mark = BYTE_ORDER_MARK if original.startswith(BYTE_ORDER_MARK) else ""
        self.text = original[len(self.byte_order_mark) :].replace("\r\n", "\n").replace("\r", "\n")

    @classmethod
    def of_clean(cls, text: str) -> "Source":
        """For a part of another source's `text`, where U+FEFF is no byte order mark."""
        source = cls("")
        source.original = source.text = text
        return source

    @property
    def saved(self) -> "Source":
        """The whole file, where `text` is only a part of it. Positions count in this."""
        return self

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def line_end(self) -> str:
        """How the first line ends."""
        first = re.search(r"\r\n?|\n", self.original)
        return first[0] if first else "\n"

    def position(self, offset: int) -> Position:
        line = bisect_right(self._line_starts, offset)
        return Position(line, offset - self._line_starts[line - 1] + 1)

    def offset(self, position: Position) -> int:
        return self._line_starts[position.line - 1] + position.column - 1

    def range(self, start: int, end: int) -> Range:
        return Range(self.position(start), self.position(end))

    def span(self, place: Range) -> Span:
        return Span(self.offset(place.start), self.offset(place.end))

    def own_range(self, place: Range) -> Range:
        """The same stretch, counted in the lines of `text`."""
        start, end = (Source.position(self, offset) for offset in self.span(place))
        return Range(start, end)

    def cell_number(self, offset: int) -> int | None:
        """From 1. None outside a notebook."""
        return bisect_right(self.cells, offset, key=lambda cell: cell.start) or None

    def within_cells(self, edits: Iterable[Edit]) -> tuple[Edit, ...]:
        """The same edits, cut so that none crosses from one cell to the next."""
        return tuple(edits)

    def escaped(self, edit: Edit) -> str:
        """The edit's text as it must stand in the file."""
        return edit.text

    def edited(self, edits: Iterable[Edit]) -> "Source":
        """Apply edits that do not overlap. Every other character stays as it was saved."""
        parts, copied = [], 0
        for edit in sorted(edits):
            parts.append(self.original[copied : self._original_offset(edit.start)])
            parts.append(edit.text.replace("\n", self.line_end))
            copied = self._original_offset(edit.end)
        return Source("".join([*parts, self.original[copied:]]), self.encoding)

    def to_bytes(self) -> bytes:
        return self.original.encode(self.encoding)

    def _original_offset(self, offset: int) -> int:
        return offset + len(self.byte_order_mark) + bisect_left(self._crlf_offsets, offset)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [*accumulate([len(line) + 1 for line in self.text.split("\n")[:-1]], initial=0)]

    @cached_property
    def _crlf_offsets(self) -> list[int]:
        """Where `text` has one character for two of `original`."""
        found = enumerate(re.finditer("\r\n", self.original), len(self.byte_order_mark))
        return [match.start() - dropped for dropped, match in found]
