"""The source around a finding, fitted to the terminal, with the fault underlined."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from math import ceil
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text

from coherlint.document import Position, Range, Source, Span
from coherlint.regex import regex
from coherlint.reports.drawing import NARROWEST, Row, console, hanging, plain
from coherlint.reports.text import inert
from coherlint.reports.wording import COLOURS, fix_line, related_note, score_basis
from coherlint.results import Finding

_MOST_ROWS = 24
_MOST_LINES = 12
_NEAR_LINES = 3
_CONTEXT_ROWS = 2
"""How many rows a long line may spend on the sentences around the fault."""
_RELATED = "blue"
_PIECE = regex(r"\s{0,20}\S{1,20}|\s{1,20}")
"""A line is cut between words, or anywhere in a long one."""


class _Mark(NamedTuple):
    start: int
    end: int
    colour: str


def excerpt_lines(finding: Finding, source: Source, columns: int) -> Iterator[str]:
    """What stands under a finding's headline."""
    rows = _Excerpt(finding, source, columns)
    notes = ["" if rows.shows_related_nearby else related_note(finding, source), finding.advice]
    notes += [fix_line(finding.fix)] if finding.fix else []
    notes += [] if finding.exact else [f"It scores {score_basis(finding)}."]
    edge = rows.gutter(), Text()
    below = ((rows.gutter(mark="="), plain(note)) for note in notes if note)
    return hanging([edge, *rows, edge, *below], columns)


class _Excerpt:
    """A notebook's finding is shown in the text of its cells, and not in their JSON."""

    def __init__(self, finding: Finding, source: Source, columns: int) -> None:
        self._source, self._window = source, source.own_range(finding.window)
        self._fault = source.own_range(finding.focus or finding.range)
        self._marked = [(self._fault, COLOURS[finding.severity])]
        self.shows_related_nearby = False
        if finding.related and not finding.related_path:
            related = source.own_range(finding.related)
            self._marked.insert(0, (related, _RELATED))
            self.shows_related_nearby = self._window.start <= related.start < self._window.end
        self._numbers = _lines_to_show([self._window, *(place for place, _ in self._marked)])
        self._digits = len(f"cell {len(source.cells)}" if source.cells else str(self._numbers[-1]))
        self._room = max(NARROWEST, columns - self.gutter().cell_len)

    def gutter(self, label: object = "", mark: str = "|") -> Text:
        return Text(f" {label:>{self._digits}} {mark} ", "blue")

    def __iter__(self) -> Iterator[Row]:
        last = None
        for number in self._numbers:
            if last and number > last + 1:
                yield self.gutter(), Text("...")
            rows = self._rows(number)
            if len(rows) > _MOST_ROWS:
                rows[_MOST_ROWS // 2 : -_MOST_ROWS // 2] = [Text("...")]
            for at, row in enumerate(rows):
                yield self.gutter("" if at else self._label(number, last != number - 1)), row
                if underline := _underline(row):
                    yield self.gutter(), underline
            last = number

    def _label(self, line: int, opens_excerpt: bool) -> int | str:
        """The line's number. In a notebook, its cell's, at the first line shown of each."""
        if not (cells := self._source.cells):
            return line
        start = Source.offset(self._source, Position(line, 1))
        number = self._source.cell_number(start) or 1
        return f"cell {number}" if opens_excerpt or cells[number - 1].start == start else ""

    def _rows(self, number: int) -> list[Text]:
        line, room = self._source.lines[number - 1].rstrip(), self._room
        marks = [_Mark(*_on_line(place, number, line), colour) for place, colour in self._marked]
        marks = [mark for mark in marks if mark.start < mark.end]
        window = _on_line(self._window, number, line)
        if not marks:
            nearest = window.end if number < self._fault.start.line else window.start
            return _fitted(line, [_Mark(nearest, nearest, "")], window, room)
        if max(mark.start for mark in marks) - min(mark.end for mark in marks) > room:
            return [row for mark in sorted(marks) for row in _fitted(line, [mark], mark[:2], room)]
        return _fitted(line, marks, window, room)


def _lines_to_show(places: Sequence[Range]) -> list[int]:
    """Code between the window's sentences can be long, so far lines are left out."""
    lines: set[int] = set()
    ends = [position.line for place in places for position in place]
    near = {line for end in ends for line in range(end - _NEAR_LINES, end + _NEAR_LINES + 1)}
    for start, end in places:
        own = range(start.line, end.line + 1)
        lines.update(own if len(own) <= _MOST_LINES else filter(own.__contains__, near))
    return sorted(lines)


def _on_line(place: Range, number: int, line: str) -> Span:
    """The part of a line that a range covers, less the margin of a wrapped line."""
    if not place.start.line <= number <= place.end.line:
        return Span(0, 0)
    margin = len(line) - len(line.lstrip(" \t>"))
    start = place.start.column - 1 if place.start.line == number else margin
    end = place.end.column - 1 if place.end.line == number else len(line)
    return Span(min(start, len(line)), min(end, len(line)))


def _fitted(line: str, marks: Sequence[_Mark], window: tuple[int, int], room: int) -> list[Text]:
    """All that is marked, and as much around it as fills the rows. The window goes first."""
    start, end = min(mark.start for mark in marks), max(mark.end for mark in marks)

    def shown(start: int, end: int) -> Text:
        lead = "... " * bool(start and not line[max(0, start - 200) : start].isspace())
        start += len(line[start:end]) - len(line[start:end].lstrip()) if lead else 0
        text = plain(lead + line[start:end] + " ..." * (end < len(line)))
        for mark in marks:
            shift = len(lead) - start
            text.stylize(mark.colour, max(0, mark.start + shift), mark.end + shift)
        return text

    if len(line) <= room and cell_len(inert(line)) <= room:
        return [shown(0, len(line))]
    needed = ceil(shown(start, end).cell_len / room)
    rows = min(max(needed, round((window[1] - window[0]) / room)), needed + _CONTEXT_ROWS)
    spare = rows * room - (rows - 1) * (room // 6) - shown(start, end).cell_len
    for low, high in [window, (0, len(line))][: 2 if rows == 1 else 1]:
        before = _PIECE.findall(line[max(low, start - rows * room) : start][::-1])
        after = _PIECE.findall(line[end : min(high, end + rows * room)])
        for left, right in zip(before + [""] * len(after), after + [""] * len(before), strict=True):
            if start - len(left) >= low and (size := cell_len(inert(left[::-1]))) <= spare:
                start, spare = start - len(left), spare - size
            else:
                low = start + 1
            if end + len(right) <= high and (size := cell_len(inert(right))) <= spare:
                end, spare = end + len(right), spare - size
            else:
                high = end - 1
    return _evenly_wrapped(shown(start, end), room)


def _evenly_wrapped(text: Text, room: int) -> list[Text]:
    """The rows are made narrower if the last would hold only a word or two."""
    rows = text.wrap(console(room), room)
    for width in range(room - 4, room // 2, -4):
        if len(rows) == 1 or len(rows) > _MOST_ROWS or rows[-1].cell_len >= room // 3:
            break
        if len(narrower := text.wrap(console(room), width)) == len(rows):
            rows = narrower
    return list(rows)


def _underline(row: Text) -> Text:
    """Under what has a colour, for those who cannot see it."""
    colours = [""] * row.cell_len
    for start, end, colour in row.spans:
        left, right = cell_len(row.plain[:start]), cell_len(row.plain[:end].rstrip())
        colours[left:right] = [str(colour)] * (right - left)
    underline = Text()
    for colour, run in groupby(colours if any(colours) else ()):
        underline.append({"": " ", _RELATED: "-"}.get(colour, "^") * len([*run]), colour)
    return underline
