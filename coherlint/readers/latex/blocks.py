"""Read the blocks of LaTeX: paragraphs, headings, lists, floats and other environments."""

from collections.abc import Iterator
from contextlib import contextmanager

from coherlint.document import Document, Heading, ItemList, Span
from coherlint.document.structure import Anchors, BlockKind
from coherlint.readers.builder import Builder
from coherlint.readers.latex.arguments import Arguments, arguments_at, input_name
from coherlint.readers.latex.environments import Holds, looks_like_prose
from coherlint.readers.latex.inline import InlineReader
from coherlint.readers.latex.labels import cross_references, find_cross_references
from coherlint.readers.latex.macros import INPUTS, LEVELS, macro_of
from coherlint.readers.latex.paragraph import Paragraph
from coherlint.readers.latex.scanning import Call, Scan
from coherlint.regex import regex

_OPENING_COMMENTS = regex(r"(?:%.*\n)*+")
_REST_OF_LINE = regex(r"[ \t]*+(?:%.*)?\n|")
_MACRO_ON_LINE = regex(r"[ \t]*+\\([a-zA-Z]++)")
_HAS_BLOCKS = regex(r"\n[ \t]*+\n|\\(?:begin|par|item)\b")
_VARIES = regex(r"\\(?:if[a-zA-Z]*+|input|include|foreach)\b")
_SKIPS_BRACES = frozenset("list minipage multicols spacing adjustwidth otherlanguage".split())


def read_latex(document: Document, text: str) -> None:
    scan = Scan(text)
    found = document.derived.get(cross_references, find_cross_references, scan)
    is_whole = found.is_main and not found.inputs
    document.find_anchors = lambda _: Anchors(found.labels, not is_whole)
    document.has_bracket_links, document.comments = False, scan.comments
    body = scan.body or Span(0, len(text))
    top = (_REST_OF_LINE if scan.body else _OPENING_COMMENTS).match(text, body.start)
    document.body_start = top.end() if top else body.start
    reader = _Reader(document, scan)
    reader.read(body)
    reader.end_item(body.end)
    rules = (Span(c.start, c.end) for c in scan.comments if not any(map(str.isalpha, c.text)))
    document.labels = [*_outermost([*document.labels, *rules, Span(body.end, len(text))])]
    document.lists.sort(key=lambda items: items.start)


def _outermost(spans: list[Span]) -> Iterator[Span]:
    reached = 0
    for span in sorted(spans):
        if reached <= span.start < span.end:
            reached = span.end
            yield span


class _Reader(InlineReader):
    def __init__(self, document: Document, scan: Scan) -> None:
        super().__init__(document, scan)
        self.builder = Builder(document)
        self._items = ItemList(0, 0)
        """Of the innermost environment. It may be no list, and then it has none."""
        self._item_start: int | None = None
        self._is_display = False

    @contextmanager
    def holding(self, kind: BlockKind, span: Span, number: int | None = None) -> Iterator[None]:
        """Blocks of this kind, which may be items. The first would have the number."""
        outer = self._items, self._item_start
        self._items, self._item_start = ItemList(*span, number), None
        if kind != "paragraph":
            self.builder.open(kind, span.start)
        yield
        self.end_item(span.end)
        if kind != "paragraph":
            self.builder.close(span.end)
        if self._items.items and not _VARIES.search(self.text, *span):
            self.document.lists.append(self._items)
        self._items, self._item_start = outer

    def end_paragraph(self, start: int = 0, end: int = 0) -> None:
        paragraph, self.paragraph = self.paragraph, Paragraph()
        if paragraph.is_prose:
            self.builder.add_paragraph(paragraph.prose, paragraph.styled or self._is_display)
        else:
            self.builder.follow("code")

    def display(self, start: int, inner: Span, end: int) -> None:
        """It is a word of the sentence that it ends, or that goes on after it."""
        mark = self.last_mark(inner)
        is_inside = (mark and self.text[mark] == ".") or self.following(end) == "more"
        if is_inside and not self.paragraph.is_between_sentences:
            self.paragraph.add_space(start, start)
            self.math(start, inner, end)
        else:
            self.end_paragraph()
            self.builder.add_code(start, end)

    def environment(self, name: str, opener: Span, closer: Span) -> None:
        holds, whole = self.scan.holds(name), Span(opener.start, closer.end)
        if holds is Holds.MATH:
            return self.display(whole.start, Span(opener.end, closer.start), whole.end)
        self.end_paragraph()
        if holds is Holds.TABLE:
            return self.builder.add_table(*whole)
        if holds in (Holds.UNREAD, Holds.VERBATIM) or opener.start in self.scan.verbatim:
            return self.builder.add_code(*whole)
        body = Span(min(self._body_start(name, holds, opener.end), closer.start), closer.start)
        if holds is Holds.PROSE:
            self.read(body)
            self.end_paragraph()
        elif holds is Holds.QUOTE:
            self.document.quotes.append(whole)
            with self.holding("quote", whole):
                self.read(body)
        elif (
            holds is Holds.LIST or self.text[body.start : body.start + 99].lstrip()[:5] == r"\item"
        ):
            self.builder.follow("list")
            with self.holding("paragraph", whole, 1 if "enum" in name else None):
                self.read(body)
        elif name in ("center", "flushright"):
            self.builder.follow("code")
            self._set_apart(whole, body, is_display=True)
        else:
            self._separate(whole, body, holds is Holds.DISPLAY)
        return None

    def _body_start(self, name: str, holds: Holds | None, at: int) -> int:
        """After the environment's arguments."""
        if holds in (Holds.QUOTE, Holds.LIST, Holds.PROSE) and name not in _SKIPS_BRACES:
            return arguments_at(self.scan, at, 0).end
        return arguments_at(self.scan, at + self.text.startswith(" [", at)).end

    def _separate(self, whole: Span, body: Span, is_display: bool) -> None:
        """Prose that is not judged by what stands around it."""
        self.end_paragraph()
        self.builder.part(whole.start)
        self._set_apart(whole, body, is_display)
        self.document.open_section(whole.end)

    def _set_apart(self, whole: Span, body: Span, is_display: bool) -> None:
        outer, self._is_display = self._is_display, is_display
        with self.holding("paragraph", whole):
            self.read(body)
        self._is_display = outer

    def end_item(self, end: int) -> None:
        self.end_paragraph()
        if self._item_start is not None:
            self.builder.close(end)
            written = self.text[self._item_start : end].rstrip()
            self._items.items.append(Span(self._item_start, self._item_start + len(written)))
            self._item_start = None

    def _item(self, call: Call, arguments: Arguments) -> int:
        """Its label is left out, like the term of a definition."""
        self.end_paragraph()
        if self._item_start is None:
            self.builder.follow("list")
        self.end_item(call.start)
        self._item_start = call.start
        self.builder.open("item", call.start)
        spaced = arguments_at(self.scan, call.end + self.text.startswith(" [", call.end), 0)
        return spaced.end if spaced.end <= self.stop else arguments.end

    def _heading(self, call: Call, arguments: Arguments) -> int:
        """It takes in the labels on its line, so that no comment is put before them."""
        self.end_item(call.start)
        title, end = InlineReader(self.document, self.scan), arguments.end
        title.depth = self.depth
        title.read(arguments.required[0])
        while found := _MACRO_ON_LINE.match(self.text, end, self.stop):
            kind, count = macro_of(found[1])
            if (
                kind != "hidden"
                or (after := arguments_at(self.scan, found.end(), count).end) > self.stop
            ):
                break
            end = after
        heading = Heading(title.paragraph.prose.text, LEVELS[call.name], call.start, end)
        self.document.open_section(call.start, heading)
        return end

    def _caption(self, call: Call, arguments: Arguments) -> int:
        whole = Span(call.start, arguments.end)
        self._separate(whole, arguments.required[-1], is_display=call.name != "abstract")
        return arguments.end

    def _footnote(self, call: Call, arguments: Arguments) -> int:
        """Sentences never overlap, so one within a sentence is read as an aside in brackets."""
        inner, end, paragraph = arguments.required[0], arguments.end, self.paragraph
        stands_apart = paragraph.is_between_sentences and not paragraph.open_marks
        if stands_apart or _HAS_BLOCKS.search(self.text, *inner):
            self.end_paragraph()
            self.builder.follow("code")
            with self.holding("footnote", Span(call.start, end)):
                self.read(inner)
        elif inner.end < end and looks_like_prose(self.text, *inner):
            first = len(paragraph.prose)
            paragraph.add_space(call.start, call.start)
            paragraph.add_symbol("(", call.start, inner.start, self.style)
            self.read(inner)
            self.paragraph.attach(inner.end)
            self.paragraph.add_symbol(")", inner.end, end, self.style)
            if self.paragraph is paragraph:
                paragraph.prose.keep_together(first)
                paragraph.tail += "\ufffc"  # its stop is not the sentence's
        else:
            paragraph.attach(end)
            self.document.labels.append(Span(call.start, end))
        return end

    def _line_break(self, call: Call, arguments: Arguments) -> int:
        """A line with no stop, such as a line of an address, does not run into the next."""
        if self.paragraph.is_between_sentences or self.following(arguments.end) == "more":
            return super()._line_break(call, arguments)
        return self._block(call, arguments)

    def _paragraph_break(self, call: Call, arguments: Arguments) -> int:
        self.end_paragraph()
        return self._hidden(call, arguments)

    def _alternative(self, call: Call, arguments: Arguments) -> int:
        self.end_paragraph()
        self.builder.part(call.start)
        return arguments.end

    def _block(self, call: Call, arguments: Arguments) -> int:
        self.end_paragraph()
        self.builder.follow("code")
        return arguments.end

    def _unknown(self, call: Call, arguments: Arguments) -> int:
        """Before a paragraph or after a lead-in, it shows something. That may be prose."""
        if call.name in INPUTS:
            _, end = input_name(self.scan, call)
            arguments = arguments._replace(end=min(self.stop, max(arguments.end, end)))
            if self.paragraph.is_between_sentences:
                return self._block(call, arguments)
        paragraph, is_last = self.paragraph, self.following(arguments.end) != "more"
        if not is_last or not (paragraph.is_between_sentences or paragraph.tail.endswith(":")):
            return super()._unknown(call, arguments)
        last = arguments.required[-1] if arguments.required else None
        if last and self.following(last.start) != "more" and looks_like_prose(self.text, *last):
            self._separate(Span(call.start, arguments.end), last, is_display=True)
            return arguments.end
        if paragraph.tail and self.following(arguments.end) == "capital":
            return super()._unknown(call, arguments)
        return self._block(call, arguments)
