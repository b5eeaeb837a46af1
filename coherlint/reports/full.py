"""The `full` format: each finding among its neighbours, then a summary."""

import textwrap
from collections.abc import Iterator
from dataclasses import replace

from click import style

from coherlint.document import Position, Range, Source
from coherlint.readers import source_of
from coherlint.reports.reporter import Reporter, Tally
from coherlint.reports.summary import next_steps, totals
from coherlint.reports.text import inert, width, wrap
from coherlint.reports.wording import fix_line, headline
from coherlint.results import Finding, Report

_MOST_ROWS = 24
_CONTEXT_CHARS = 80


class Full(Reporter[Report]):
    has_summary = True

    def page(self, report: Report) -> Iterator[str]:
        return _findings(report, self.columns)

    def end(self, tally: Tally) -> Iterator[str]:
        yield from totals(tally)
        yield from (style(line, dim=True) for line in next_steps(tally))


REPORTER = Full


def _findings(report: Report, columns: int) -> Iterator[str]:
    in_cells = any(finding.cell for finding in report.findings)
    source = source_of(report.source.text, report.path) if in_cells else report.source
    for finding in report.findings:
        digits = len(f"cell {len(source.cells)}" if in_cells else str(finding.window.end.line))
        room = max(20, columns - digits - 4)

        def gutter(label: object = "", mark: str = "|", digits: int = digits) -> str:
            return style(f" {label:>{digits}} {mark}", fg="blue")

        yield headline(report.path, finding)
        yield gutter()
        for label, row in _excerpt(source, _in_own_lines(finding, source), room):
            yield f"{gutter(label)} {row}".rstrip()
        yield gutter()
        for number, row in enumerate(textwrap.wrap(finding.advice, room)):
            yield f"{gutter(mark=' ' if number else '=')} {row}"
        if finding.fix:
            yield f"{gutter(mark='=')} {fix_line(finding.fix)}"
        yield ""


def _in_own_lines(finding: Finding, source: Source) -> Finding:
    """A notebook's finding is shown in the text of its cells, and not in their JSON."""
    if not source.cells:
        return finding
    start, end = source.own_range(finding.range)
    related = None if finding.related_path else finding.related
    return replace(
        finding,
        start=start,
        end=end,
        window=source.own_range(finding.window),
        focus=finding.focus and source.own_range(finding.focus),
        related=related and source.own_range(related),
    )


def _label(source: Source, line: int, opens_excerpt: bool) -> int | str:
    """The line's number. In a notebook, its cell's, at the first line shown of each."""
    if not source.cells:
        return line
    start = Source.offset(source, Position(line, 1))
    number = source.cell_number(start) or 1
    return f"cell {number}" if opens_excerpt or source.cells[number - 1].start == start else ""


def _excerpt(source: Source, finding: Finding, room: int) -> Iterator[tuple[int | str, str]]:
    """The window's lines, wrapped to fit, each row followed by its underline."""
    marked = [(finding.focus or finding.range, "^", "red")]
    if finding.related and not finding.related_path:
        marked.append((finding.related, "-", "blue"))
    last_shown = finding.window.start.line - 1
    for number in _lines_to_show(finding):
        if number != last_shown + 1:
            yield "", "..."
        label = _label(
            source, number, number == finding.window.start.line or number > last_shown + 1
        )
        last_shown = number
        line = source.lines[number - 1]
        start, stop = _on_line(finding.window, number, line)
        start = 0 if start < _CONTEXT_CHARS else start
        stop = len(line) if len(line) - stop < _CONTEXT_CHARS else stop
        lead = "... " if start else ""
        text = lead + inert(line[start:stop]) + (" ..." if stop < len(line) else "")
        rows = wrap(text, room)
        for row, (left, right) in enumerate(rows):
            if _MOST_ROWS // 2 <= row < len(rows) - _MOST_ROWS // 2:
                yield from [("", "...")] * (row == _MOST_ROWS // 2)
                continue
            yield "" if row else label, text[left:right]
            underline, reached = "", left
            for place, mark, colour in sorted(marked):
                a, b = (at - start + len(lead) for at in _on_line(place, number, line))
                if piece := text[max(a, left) : max(0, min(b, right))].rstrip():
                    underline += " " * width(text[reached : max(a, left)])
                    underline += style(mark * width(piece), fg=colour, bold=True)
                    reached = max(a, left) + len(piece)
            if underline:
                yield "", underline


def _lines_to_show(finding: Finding) -> list[int]:
    """Code between the window's sentences can be long, so far lines are left out."""
    first, last = finding.window.start.line, finding.window.end.line
    related = () if finding.related_path else finding.related or ()
    anchors = [*finding.range, *(finding.focus or ()), *finding.window, *related]
    near = {line for anchor in anchors for line in range(anchor.line - 3, anchor.line + 4)}
    if last - first < _MOST_ROWS // 2:
        return list(range(first, last + 1))
    return sorted(line for line in near if first <= line <= last)


def _on_line(place: Range, number: int, line: str) -> tuple[int, int]:
    """The part of a line that a range covers, less the margin of a wrapped line."""
    if not place.start.line <= number <= place.end.line:
        return 0, 0
    margin = Position(number, len(line) - len(line.lstrip(" \t>")) + 1)
    start = place.start if place.start.line == number else margin
    return start.column - 1, place.end.column - 1 if place.end.line == number else len(line)
