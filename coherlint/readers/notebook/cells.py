"""The text of a notebook's cells as one source, whose positions are those of the saved JSON."""

import json
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from coherlint.document import Cell, Edit, Position, Range, Source
from coherlint.readers.notebook.strings import SavedCell, find_cells
from coherlint.regex import regex

_PIECE = regex(r"[^\\]++|\\r\\n|\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.")
_BETWEEN_CELLS = "\n\n"
_EMPTY_CODE = "..."
"""A cell that is left for the reader to fill in is still what a lead-in leads to."""


class _Piece(NamedTuple):
    """Characters that stand in the JSON as they are, or one escape."""

    start: int
    end: int
    saved_start: int
    saved_end: int


class NotebookSource(Source):
    """Offsets count in `text`, which has the cells with an empty line between them."""

    def __init__(self, saved: Source) -> None:
        self._saved, self._saved_cells = saved, find_cells(saved.text)
        self._pieces: list[_Piece] = []
        cells, texts, start = [], [], 0
        for cell in self._saved_cells:
            texts.append(self._unescaped(cell, start))
            cells.append(Cell(start, start + len(texts[-1]), cell.is_markdown))
            start = cells[-1].end + len(_BETWEEN_CELLS)
        self.original, self.encoding = saved.original, saved.encoding
        self.text, self.cells = _BETWEEN_CELLS.join(texts), cells

    @property
    def saved(self) -> Source:
        return self._saved

    def position(self, offset: int) -> Position:
        return self._saved.position(self._saved_start(offset))

    def range(self, start: int, end: int) -> Range:
        first = self._saved_start(start)
        return self._saved.range(first, max(first, self._saved_end(end)) if end > start else first)

    def offset(self, position: Position) -> int:
        saved = self._saved.offset(position)
        piece = self._pieces[
            max(0, bisect_right(self._pieces, saved, key=lambda p: p.saved_start) - 1)
        ]
        return min(piece.end, piece.start + max(0, saved - piece.saved_start))

    def within_cells(self, edits: Iterable[Edit]) -> tuple[Edit, ...]:
        """What lies between the Markdown cells stays. New text goes into the first of them."""
        parts: list[Edit] = []
        for edit in edits:
            first, last = (self.cell_number(at) or 1 for at in (edit.start, edit.end))
            cells = (cell for cell in self.cells[first - 1 : last] if cell.is_prose)
            text = edit.text
            for cell in cells:
                start, end = min(cell.end, max(edit.start, cell.start)), min(edit.end, cell.end)
                if start < end or text:
                    parts.append(Edit(start, end, text))
                text = ""
        return tuple(parts)

    def escaped(self, edit: Edit) -> str:
        """In a list of lines, each new line gets a string of its own."""
        strings = self._saved_cells[(self.cell_number(edit.start) or 1) - 1].strings
        between = self._saved.text[strings[0].end : strings[1].start] if strings[1:] else ""
        lines = (json.dumps(line, ensure_ascii=self._is_ascii) for line in edit.text.split("\n"))
        return f"\\n{between}".join(line[1:-1] for line in lines)

    def edited(self, edits: Iterable[Edit]) -> Source:
        saved = self._saved
        return saved.edited(
            Edit(*saved.span(self.range(edit.start, edit.end)), self.escaped(edit))
            for edit in edits
        )

    def _unescaped(self, cell: SavedCell, start: int) -> str:
        saved, parts, first = self._saved.text, [], len(self._pieces)
        for found in (f for span in cell.strings for f in _PIECE.finditer(saved, *span)):
            text = json.loads(f'"{found[0]}"') if found[0][0] == "\\" else found[0]
            parts.append("\n" if text[0] == "\r" else text)
            self._pieces.append(_Piece(start, start + len(parts[-1]), *found.span()))
            start += len(parts[-1])
        if len(self._pieces) == first:
            place = cell.strings[0].start if cell.strings else cell.start
            self._pieces.append(_Piece(start, start, place, place))
        text = "".join(parts)
        return text if cell.is_markdown or text.strip() else text + _EMPTY_CODE

    def _saved_start(self, offset: int) -> int:
        """Where the character at `offset` starts. Between cells, where the one before ends."""
        piece = self._pieces[bisect_right(self._pieces, offset, key=lambda p: p.start) - 1]
        return piece.saved_start + offset - piece.start if offset < piece.end else piece.saved_end

    def _saved_end(self, offset: int) -> int:
        """Where the character before `offset` ends."""
        piece = self._pieces[bisect_left(self._pieces, offset, key=lambda p: p.start) - 1]
        return piece.saved_start + offset - piece.start if offset < piece.end else piece.saved_end

    @cached_property
    def _is_ascii(self) -> bool:
        return self._saved.text.isascii()
