"""Read the blocks of reStructuredText, which nest by indentation."""

import re
from typing import NamedTuple

from coherlint.document import Comment, Document, Heading, ItemList, Link, Span
from coherlint.document.structure import BlockKind
from coherlint.readers.builder import Builder
from coherlint.readers.rst.anchors import find_anchors
from coherlint.readers.rst.directives import Holds, holds_of
from coherlint.readers.rst.inline import RstInline
from coherlint.regex import regex

_LINE = regex(r"^([^\S\n]*+)(.*)", re.M)
_GAP = r"(?:\s++|$)"
_ITEM = regex(
    rf"(?:(?P<bullet>[-*+•‣⁃])|\(?(?P<number>\d{{1,9}}|#|[a-zA-Z]|[ivx]+|[IVX]+)[.)]){_GAP}"
)
_FIELD = regex(rf":(?![: ])(?P<name>(?:[^:\\]|\\.|:(?![ `]|$))++)(?<! ):{_GAP}")
_TYPE_FIELD = regex(r"(?:r|var)?type\b|meta\b")
_OPTION = r"(?:[-+][a-zA-Z0-9] ?|(?:--|/)\w[\w-]*+[ =]?)(?:[a-zA-Z][\w-]*+|<[^<>]++>)?(?<! )"
_OPTIONS = regex(rf"{_OPTION}(?:, {_OPTION}){{0,9}}(?:\s{{2,}}+|$)")
_ADORNMENT = regex(r"([!-/:-@\[-`{-~])\1*+")
_VERBATIM = regex(rf"(?:>>>|\|){_GAP}")
_GRID, _SIMPLE_TABLE = regex(r"\+-[-+]++"), regex(r"=++(?: ++=++)++")
_EXPLICIT = regex(
    rf"__{_GAP}|\.\.{_GAP}(?:(?P<footnote>\[[^\s\]]++\]{_GAP})|(?P<target>_\S|\|\S)"
    rf"|(?P<directive>\w(?:[\w.+-]|:(?!:))*+) ?::{_GAP})?"
)
_VERSION = regex(rf"\S*+{_GAP}")
_ENTRY = regex(r"(?!:|\.\. )(?:[^<>]*+<([^<>]++)>|([^<>]++))")
_ATTRIBUTION = regex(r"(?:---?|—) *+[^\s-]")


class _Line(NamedTuple):
    text: str
    """Without the space around it."""
    start: int
    indent: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def read_rst(document: Document, text: str) -> None:
    document.find_anchors, document.has_bracket_links = find_anchors, False
    reader = _Reader(Builder(document), text)
    reader.read(0, len(reader.lines), 0)


class _Reader:
    """A method for a kind of block takes the number of its first line, and returns the next."""

    def __init__(self, builder: Builder, text: str) -> None:
        self.builder, self.document, self.text = builder, builder.document, text
        self.lines = [
            _Line(found[2].rstrip(), found.start(2), len(found[1].expandtabs()))
            for found in _LINE.finditer(text)
        ]
        self.levels: dict[str, int] = {}
        self.has_body = False
        """Before the first paragraph, a field list is metadata."""

    def read(self, at: int, stop: int, margin: int) -> None:
        items: ItemList | None = None
        marker = ""
        while (at := self._next_text(at, stop)) < stop:
            line, following = self.lines[at], self._line(at + 1, stop)
            item = _ITEM.match(line.text) if line.indent <= margin else None
            if item and item["number"] and following.text and following.indent <= margin:
                item = item if _ITEM.match(following.text) else None
            if not item:
                items, at = None, self._block(at, stop, margin)
                continue
            if not items or marker != (item["bullet"] or ""):
                number = item["number"] and (int(item["number"]) if item["number"].isdigit() else 1)
                items, marker = (
                    self.builder.add_list(line.start, number or None),
                    item["bullet"] or "",
                )
            at = self._marked("item", at, stop, item.end(), is_aligned=True)
            items.end = self.lines[at - 1].end
            items.items.append(Span(line.start, items.end))

    def _block(self, at: int, stop: int, margin: int) -> int:
        line, following = self.lines[at], self._line(at + 1, stop)
        if line.indent > margin:
            return self._quote(at, self._indented_to(at, stop, margin))
        if explicit := _EXPLICIT.match(line.text):
            return self._explicit(at, stop, explicit)
        if field := _FIELD.match(line.text):
            if self.has_body and not _TYPE_FIELD.match(field["name"]):
                self.builder.follow("list")
                return self._marked("item", at, stop, field.end())
            return self._indented_to(at + 1, stop, margin)
        options = _OPTIONS.match(line.text)
        if options and (line.text[options.end() :] or following.indent > margin):
            self.builder.follow("list")
            return self._marked("item", at, stop, options.end())
        if _VERBATIM.match(line.text):
            return self._code(at, self._next_empty(at, stop))
        if _GRID.fullmatch(line.text):
            return self._table(at, self._next_empty(at, stop))
        if _SIMPLE_TABLE.fullmatch(line.text):
            return self._table(at, self._simple_table_end(at, stop))
        return self._title(at, stop) or self._text(at, stop)

    def _title(self, at: int, stop: int) -> int | None:
        """Or a transition."""
        first, second, third = (self._line(at + n, stop) for n in range(3))
        if _ADORNMENT.fullmatch(first.text) and second.text and third.text == first.text:
            title, last, style = second, third, 2 * first.text[0]
        elif _ADORNMENT.fullmatch(first.text) and len(first.text) > 3:
            self.document.open_section(first.start)
            return at + 1
        elif _ADORNMENT.fullmatch(second.text) and second.indent == first.indent:
            title, last, style = first, second, second.text[0]
        else:
            return None
        if len(last.text) < min(4, len(title.text)):
            return None
        text = RstInline(self.document, title.text, title.start).read().text
        level = self.levels.setdefault(style, len(self.levels) + 1)
        self.document.open_section(first.start, Heading(text, level, first.start, last.end))
        return at + 1 + len(style)

    def _text(self, at: int, stop: int) -> int:
        """A paragraph with its literal block, or a term with its definition."""
        first, end = self.lines[at], at + 1
        while (line := self._line(end, stop)).text and line.indent == first.indent:
            end += 1
        self.has_body, last = True, self.lines[end - 1]
        leads_in = last.text.endswith("::") and not last.text.endswith("\\::")
        if end == at + 1 and line.text and not leads_in:
            self.builder.follow("list")
            return self._marked("item", at, stop, len(first.text))
        text = self.text[first.start : last.end]
        shown = text[:-1] if text[-3:-2].strip() else text[:-2].rstrip()
        inline = RstInline(self.document, shown if leads_in else text, first.start)
        prose = inline.read()
        if leads_in and shown.endswith(":"):
            prose.close_markup(last.end)
        self.builder.add_paragraph(prose, inline.styled)
        return self._literal(end, stop, first.indent) if leads_in else end

    def _literal(self, at: int, stop: int, margin: int) -> int:
        """It is indented, or else each of its lines starts with the same mark."""
        first = self._line(at := self._next_text(at, stop), stop)
        if first.indent > margin:
            return self._code(at, self._indented_to(at, stop, margin))
        is_quoted = _ADORNMENT.match(first.text) and not _EXPLICIT.match(first.text)
        return self._code(at, self._next_empty(at, stop)) if is_quoted else at

    def _quote(self, at: int, end: int) -> int:
        self.document.quotes.append(Span(self.lines[at].start, self.lines[end - 1].end))
        is_signed = end > at + 2 and not self.lines[end - 2].text
        is_signed = is_signed and bool(_ATTRIBUTION.match(self.lines[end - 1].text))
        self._nested("quote", self.lines[at].start, at, end - is_signed)
        return end

    def _explicit(self, at: int, stop: int, found: re.Match[str]) -> int:
        line = self.lines[at]
        if found["footnote"]:
            return self._marked("footnote", at, stop, found.end())
        is_empty = line.text == ".." and not self._line(at + 1, stop).text
        end = at + 1 if is_empty else self._indented_to(at + 1, stop, line.indent)
        span = Span(line.start, self.lines[end - 1].end)
        if found["directive"]:
            self._directive(holds_of(found["directive"]), at, end, found.end())
            if found["directive"] == "toctree":
                self._toctree(at + 1, end)
        elif found["target"] or line.text.startswith("__"):
            self.document.labels.append(span)
        else:
            self.document.comments.append(Comment(self.text[span.start + 2 : span.end], *span))
        return end

    def _directive(self, holds: Holds, at: int, end: int, skipped: int) -> None:
        line, last = self.lines[at], self.lines[end - 1]
        if holds is Holds.NOTHING:
            self.document.labels.append(Span(line.start, last.end))
        elif holds is Holds.TABLE:
            self._table(at, end)
        elif holds is Holds.CODE:
            self._code(at, end)
        elif holds in (Holds.PROSE, Holds.QUOTE, Holds.VERSION):
            if holds is Holds.QUOTE:
                self.document.set_apart.append(Span(line.start, last.end))
            version = _VERSION.match(line.text, skipped) if holds is Holds.VERSION else None
            self._drop_options(at + 1, end)
            self.has_body = True
            self._marked("paragraph", at, end, version.end() if version else skipped)
        else:
            self.has_body = True
            if holds is Holds.SEPARATE:
                self.builder.part(line.start)
            self._nested("paragraph", line.start, self._next_empty(at, end), end)
            if holds is Holds.SEPARATE:
                self.document.open_section(last.end)

    def _toctree(self, at: int, stop: int) -> None:
        for line in self.lines[at:stop]:
            # A deeper line goes on with an option.
            if line.indent <= self.lines[stop - 1].indent and (
                entry := _ENTRY.fullmatch(line.text)
            ):
                self.document.links.append(Link(entry[1] or entry[2], line.start, line.end, "page"))

    def _drop_options(self, at: int, stop: int) -> None:
        """They end the lines that follow a directive's first."""
        end = self._next_empty(at, stop)
        first = next((n for n in range(at, end) if _FIELD.match(self.lines[n].text)), end)
        self.lines[first:end] = [line._replace(text="") for line in self.lines[first:end]]

    def _marked(
        self, kind: BlockKind, at: int, stop: int, skipped: int, is_aligned: bool = False
    ) -> int:
        """A body after a marker. Its margin is that of its other lines, or else its first."""
        line = self.lines[at]
        end = self._indented_to(at + 1, stop, line.indent)
        column = line.indent + len(line.text[:skipped].expandtabs())
        margin = self._margin(at + 1, end, column)
        margin = min(margin, column) if is_aligned else margin
        self.lines[at] = _Line(line.text[skipped:], line.start + skipped, margin)
        self._nested(kind, line.start, at, end)
        return end

    def _nested(self, kind: BlockKind, start: int, at: int, end: int) -> None:
        self.builder.open(kind, start)
        self.read(at, end, self._margin(at, end, 0))
        self.builder.close(self.lines[end - 1].end)

    def _code(self, at: int, end: int) -> int:
        self.builder.add_code(self.lines[at].start, self.lines[end - 1].end)
        return end

    def _table(self, at: int, end: int) -> int:
        self.builder.add_table(self.lines[at].start, self.lines[end - 1].end)
        return end

    def _simple_table_end(self, at: int, stop: int) -> int:
        """After its third border, or a second that has an empty line below it."""
        borders = (n for n in range(at + 1, stop) if _SIMPLE_TABLE.fullmatch(self.lines[n].text))
        if (second := next(borders, None)) is None:
            return self._next_empty(at, stop)
        return 1 + (next(borders, second) if self._line(second + 1, stop).text else second)

    def _line(self, at: int, stop: int) -> _Line:
        return self.lines[at] if at < stop and self.lines[at].text else _Line("", 0, -1)

    def _margin(self, at: int, stop: int, default: int) -> int:
        return min((line.indent for line in self.lines[at:stop] if line.text), default=default)

    def _next_text(self, at: int, stop: int) -> int:
        return next((n for n in range(at, stop) if self.lines[n].text), stop)

    def _next_empty(self, at: int, stop: int) -> int:
        return next((n for n in range(at, stop) if not self.lines[n].text), stop)

    def _indented_to(self, at: int, stop: int, margin: int) -> int:
        """The line after the last of those from `at` on that are indented past the margin."""
        end = at
        for number in range(at, stop):
            if self.lines[number].text:
                if self.lines[number].indent <= margin:
                    break
                end = number + 1
        return end
