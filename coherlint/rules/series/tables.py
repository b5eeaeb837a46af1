"""The rows of a table, however it is written. Readers leave tables unread."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from coherlint.document import Document, Span
from coherlint.regex import regex

RST, ASCIIDOC = "reStructuredText", "AsciiDoc"
_LINE = regex(r"\S.*")
_BAR = regex(r"(?<!\\)\|")
_HTML_TAG = regex(r"<(/?)(table|tr|td)\b[^<>]{0,300}+>")
_LIST_CELL = regex(r"(?m)^( *+)(?:(\*) {1,3})?-(?: ++|$)")
_HEADER_ROWS = regex(r":header-rows: *+(\d)")
_COLUMNS = regex(r'cols="([^"]{1,200})"')
_MERGED = regex(r"\d[+*][<>^.a-z]{0,5}\|")

Row = list[Span]
"""The text of each cell. Of a cell in a grid, only the first line."""


class Table(NamedTuple):
    span: Span
    rows: list[Row]
    """Without the header. Empty if cells are merged, or the layout is not known."""


def tables(document: Document) -> list[Table]:
    return document.derived.get(tables, _tables, document)


def _tables(document: Document) -> list[Table]:
    text = document.source.text
    read = {RST: _rst_rows, ASCIIDOC: _asciidoc_rows}.get(document.format, _pipe_rows)
    found = [Table(span, read(text, span)) for span in document.tables]
    if "<table" in text:
        found += (table for table in _html_tables(text) if not document.is_code(table.span.start))
    return [
        Table(span, [[_stripped(text, cell) for cell in row] for row in rows if row])
        for span, rows in sorted(found)
    ]


def _stripped(text: str, cell: Span) -> Span:
    written = text[cell.start : cell.end]
    start = cell.end - len(written.lstrip())
    return Span(start, start + len(written.strip()))


def _cells(text: str, line: re.Match[str]) -> Row:
    bars = [bar.start() for bar in _BAR.finditer(text, *line.span())]
    bounds = pairwise([line.start() - 1, *bars, line.end()])
    cells = [Span(start + 1, end) for start, end in bounds]
    return cells[line[0].startswith("|") : len(cells) - line[0].rstrip().endswith("|")]


def _pipe_rows(text: str, span: Span) -> list[Row]:
    lines = [*_LINE.finditer(text, *span)][2:]
    return [] if any(x[0][0] in ">{" for x in lines) else [_cells(text, x) for x in lines]


def _rst_rows(text: str, span: Span) -> list[Row]:
    lines = [*_LINE.finditer(text, *span)]
    if "list-table" in lines[0][0]:
        return _list_rows(text, span)
    first = next((at for at, line in enumerate(lines) if line[0].startswith(("+-", "=="))), None)
    if first is None:
        return []
    return (_grid_rows if lines[first][0][0] == "+" else _simple_rows)(text, lines[first:])


def _grid_rows(text: str, lines: list[re.Match[str]]) -> list[Row]:
    rows: list[Row] = []
    for above, line in pairwise(lines):
        if above[0].startswith("+="):
            rows.clear()
        if above[0][0] == "+" and line[0][0] == "|":
            rows.append(_cells(text, line))
    return rows if all(len(row) == lines[0][0].count("+") - 1 for row in rows) else []


def _simple_rows(text: str, lines: list[re.Match[str]]) -> list[Row]:
    def indent(line: re.Match[str]) -> int:
        return line.start() - text.rfind("\n", 0, line.start())

    columns = [run.start() for run in re.finditer("=+", lines[0][0])][:20]
    borders = [at for at, line in enumerate(lines) if not line[0].strip("= ")]
    margin = indent(lines[0])
    return [
        [Span(*(min(line.start() + at, line.end()) for at in two)) for two in pairwise(bounds)]
        for line in (lines[borders[-2] + 1 : borders[-1]] if borders[1:] else ())
        if indent(line) == margin and line[0].strip("- ")
        for bounds in [[*columns, len(line[0])]]
    ]


def _list_rows(text: str, span: Span) -> list[Row]:
    marks = [*_LIST_CELL.finditer(text, *span)]
    marks = [mark for mark in marks if mark[0].index("-") == marks[0][0].index("-")]
    rows: list[Row] = []
    for mark, end in zip(marks, [*(m.start() for m in marks[1:]), span.end], strict=False):
        if mark[2] or not rows:
            rows.append([])
        rows[-1].append(Span(mark.end(), end))
    header = _HEADER_ROWS.search(text, *span)
    return rows[int(header[1]) if header else 0 :]


def _asciidoc_rows(text: str, span: Span) -> list[Row]:
    lines = [*_LINE.finditer(text, *span)]
    if len(lines) < 3 or lines[0][0][0] != "|" or _MERGED.search(text, *span):
        return []
    attributes = text[max(0, span.start - 300) : span.start].rpartition("\n\n")[2]
    width = len(_BAR.findall(lines[1][0]))
    if columns := _COLUMNS.search(attributes):
        repeats = (re.fullmatch(r" ?(\d\d?)\*.*", column) for column in columns[1].split(","))
        width = sum(int(repeat[1]) if repeat else 1 for repeat in repeats)
    bars = [bar.start() for bar in _BAR.finditer(text, lines[1].start(), lines[-1].start() + 1)]
    cells = [Span(start + 1, end) for start, end in pairwise(bars)]
    if width < 2 or len(cells) % width:
        return []
    has_header = "header" in attributes or text.startswith("\n\n", lines[1].end())
    return [cells[at : at + width] for at in range(width * has_header, len(cells), width)]


def _html_tables(text: str) -> Iterator[Table]:
    start, cell = -1, -1
    rows: list[Row] = []
    for tag in _HTML_TAG.finditer(text):
        match tag[1] + tag[2]:
            case "table":
                start, rows = tag.start(), []
            case "tr":
                rows.append([])
            case "td":
                cell = tag.end()
            case "/td" if rows and cell >= 0:
                rows[-1].append(Span(cell, tag.start()))
                cell = -1
            case "/table" if start >= 0:
                is_merged = "span=" in text[start : tag.start()]
                yield Table(Span(start, tag.end()), [] if is_merged else rows)
                start, rows = -1, []
