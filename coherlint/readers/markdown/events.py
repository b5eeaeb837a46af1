"""Turn the Markdown parser's events into a document."""

import re
from array import array
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pyromark

from coherlint.document import Code, Comment, Document, Heading, ItemList, Link, Source, Span
from coherlint.document.prose import Prose
from coherlint.document.structure import Anchors, BlockKind, Style
from coherlint.readers.builder import Builder
from coherlint.readers.markdown.containers import front_matter_end, unwrap_containers
from coherlint.readers.markdown.masking import (
    BREAK,
    COLON,
    OPENING,
    SENTINELS,
    WORD,
    Gap,
    blank,
    mask_tags,
)

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_MATH
    | pyromark.Options.ENABLE_GFM
    | pyromark.Options.ENABLE_DEFINITION_LIST
    | pyromark.Options.ENABLE_HEADING_ATTRIBUTES
)
_INLINE = frozenset({"Emphasis", "Strong", "Strikethrough", "Link"})
_UNREAD = frozenset({"CodeBlock", "Table", "HtmlBlock", "Image", "DefinitionListTitle"})
_CONTAINERS: dict[str, BlockKind] = {
    "Item": "item",
    "DefinitionListDefinition": "item",
    "BlockQuote": "quote",
    "FootnoteDefinition": "footnote",
}
_RUNS = re.compile("|".join(f"{mark}+" for mark in SENTINELS) + f"|[^{SENTINELS}]+")
_GOES_ON = re.compile(r"[ \n][a-z]|[.,]")
_TAG_NAME = re.compile(r"</?([\w-]*)")
_CODE_TAGS = frozenset({"code", "kbd", "tt", "samp", "var"})
_STYLE_TAGS = _CODE_TAGS | frozenset(
    "a abbr b big cite del dfn em font i ins mark nobr q s small span strike strong sub sup "
    "u".split()
)


def read_markdown(source: Source, text: str, mdx: bool) -> Document:
    reader = _Reader(Document(source, find_anchors=_anchors))
    reader.document.body_start = reader.read(text, 0, mdx)
    return reader.document


def read_cells(source: Source, text: str) -> Document:
    """Each cell is parsed alone, so what it leaves open does not run into the next."""
    reader = _Reader(Document(source, find_anchors=_anchors))
    cells = source.cells
    for cell in cells:
        if cell.is_prose:
            reader.read(text[cell.start : cell.end], cell.start, mdx=False)
        else:
            reader.builder.add_code(cell.start, cell.end)
    if first := next((cell for cell in cells if cell.is_prose and cell.start < cell.end), None):
        reader.document.body_start = first.start + front_matter_end(text[first.start : first.end])
    return reader.document


def _anchors(document: Document) -> Anchors:
    from coherlint.readers.markdown.anchors import find_anchors

    return find_anchors(document)


def _events(text: str) -> Iterator[tuple[str, Any, int, int]]:
    """Yield each event's name and value, with its UTF-8 range turned into code points."""
    index: range | array[int] = range(len(text) + 1)
    if not text.isascii():
        index = array("I")
        for run in re.finditer(r"[\x00-\x7f]+|.", text):
            size = len(run[0].encode())
            index.extend(range(*run.span()) if size == len(run[0]) else [run.start()] * size)
        index.append(len(text))
    for event, span in pyromark.events_with_range(text, options=_OPTIONS):
        yield *_unpack(event), index[span["start"]], index[span["end"]]


def _unpack(event: Any) -> tuple[str, Any]:
    return (event, None) if isinstance(event, str) else next(iter(event.items()))


class _Reader:
    def __init__(self, document: Document) -> None:
        self.document, self.builder = document, Builder(document)
        self.text, self.base = "", 0
        """What is being parsed, once masked, and where it starts in the source."""
        self.gaps: deque[tuple[int, Gap]] = deque()
        self.open_lists: list[ItemList] = []
        self.styles: list[Style] = []
        self.prose = Prose()
        self.unread_depth = 0
        self.all_styled = True
        self.heading: Heading | None = None
        self.code_tag: tuple[int, list[str]] | None = None
        self.read_to = 0

    def read(self, text: str, base: int, mdx: bool) -> int:
        """Add a page or a cell that starts at `base`. Return the length of its front matter."""
        body = front_matter_end(text)
        text = blank(text[:body]) + re.sub(f"[{SENTINELS}]", "\ufffd", text[body:])
        masked = mask_tags(text, mdx)
        unwrap_containers(masked, text, mdx)
        self.text, self.base = masked.text, base
        self.gaps.extend((base + start, gap) for start, gap in sorted(masked.gaps))
        for name, value, start, end in _events(masked.text):
            self._take(name, value, base + start, base + end)
        self._end_block()
        self._pass_gaps(base + len(text))
        for comment in sorted(masked.comments, key=lambda comment: comment.start):
            if not self.document.is_code(start := base + comment.start):
                self.document.comments.append(Comment(comment.text, start, base + comment.end))
        return body

    def _take(self, name: str, value: Any, start: int, end: int) -> None:
        if name == "Code":
            self.document.code.append(Code(start, end, is_block=False))
        if name in ("Start", "End"):
            tag, detail = _unpack(value)
            if name == "Start":
                self._record(tag, detail, start, end)
            if tag in _UNREAD:
                if (name, tag) == ("Start", "Image") and self._is_amid_words(end):
                    self.prose.add_code("image", start, end, self._style)
                self._unread(tag, name == "Start", start)
            elif self.unread_depth:
                return
            elif name == "Start":
                self._start(tag, detail, start, end)
            else:
                self._end(tag, end)
        elif not self.unread_depth:
            self._leaf(name, value, start, end)
        elif name in ("Text", "Code"):
            self.builder.show(value)

    @property
    def _style(self) -> Style:
        return "link" if "link" in self.styles else "emphasis" if self.styles else ""

    def _record(self, tag: str, detail: Any, start: int, end: int) -> None:
        """Note links, code and lists, also where they hold no prose."""
        if tag == "Link":
            self.document.links.append(Link(detail["dest_url"].replace(COLON, ":"), start, end))
        elif tag == "CodeBlock":
            self.document.code.append(Code(start, end, is_block=True))
        elif tag == "BlockQuote":
            self.document.quotes.append(Span(start, end))
        elif tag == "Table":
            self.document.tables.append(Span(start, end))
        elif tag == "List":
            self.open_lists.append(ItemList(start, end, detail))
            self.document.lists.append(self.open_lists[-1])
        elif tag == "Item":
            self.open_lists[-1].items.append(Span(start, end))

    def _unread(self, tag: str, starts: bool, start: int) -> None:
        if starts and not self.unread_depth:
            if tag != "Image":
                self._end_block()
            if not self.prose:
                self._pass_gaps(start)
                self.builder.follow("code")
        self.unread_depth += 1 if starts else -1

    def _start(self, tag: str, detail: Any, start: int, end: int) -> None:
        if tag in _INLINE:
            self.styles.append("link" if tag == "Link" else "emphasis")
            self.prose.open_markup(start)
            return
        self._end_block()
        self._pass_gaps(start)
        if tag == "Heading":
            self.heading = Heading("", int(detail["level"][1]), start, end, detail["id"])
        if tag in ("List", "DefinitionList"):
            self.builder.follow("list")
        if kind := _CONTAINERS.get(tag):
            self.builder.open(kind, start)

    def _end(self, tag: str, end: int) -> None:
        if tag in _INLINE:
            self.styles.pop()
            self.prose.close_markup(end)
            return
        if self.heading:
            heading = replace(self.heading, text=self.prose.text)
            self.document.open_section(heading.start, heading)
            self.prose, self.heading = Prose(), None
        elif tag == "List":
            self.open_lists.pop()
        self._end_block()
        if tag in _CONTAINERS:
            self.builder.close(end)

    def _leaf(self, name: str, value: Any, start: int, end: int) -> None:
        value = value.replace(COLON, ":") if isinstance(value, str) else value
        if name == "InlineHtml":
            self._html(value, start, end)
        elif self.code_tag and name in ("Text", "Code", "SoftBreak"):
            self.code_tag[1].append(value or " ")
        elif name == "Text":
            self._text(value, start, end)
        elif name in ("Code", "InlineMath", "DisplayMath"):
            self.prose.add_code(re.sub(f"[{SENTINELS}]+", "x", value), start, end, self._style)
        elif name in ("SoftBreak", "HardBreak"):
            self.prose.add_text(" ", start, start + 1)
        elif name == "FootnoteReference":
            self.prose.close_markup(end)
        elif name == "Rule":
            self._end_block()
            self.document.open_section(start)
        self.read_to = end

    def _text(self, text: str, start: int, end: int) -> None:
        if self.all_styled and not self.styles and not self.heading:
            self.all_styled = not any(map(str.isalpha, text))
        if start > self.read_to and self.text[start - self.base - 1] == "\\":
            self.prose.open_markup(start - 1)
        if len(text) != end - start or text.isascii():
            self.prose.add_text(text, start, end, self._style)
            return
        for run in _RUNS.finditer(text):
            span = start + run.start(), start + run.end()
            if run[0][0] == WORD:
                self.prose.add_code("name", *span, self._style)
            elif run[0][0] == OPENING:
                self.prose.open_markup(span[0])
            elif run[0][0] == BREAK and not self.heading:
                self._end_block()
                self._pass_gaps(span[1] - 1)
            elif run[0][0] not in SENTINELS:
                self.prose.add_text(run[0], *span, self._style)

    def _html(self, tag: str, start: int, end: int) -> None:
        named = _TAG_NAME.match(tag)
        name, closing = named[1].lower() if named else "", tag.startswith("</")
        if self.code_tag:
            if closing and name in _CODE_TAGS:
                self.prose.add_code("".join(self.code_tag[1]), self.code_tag[0], end)
                self.code_tag = None
        elif closing:
            self.prose.close_markup(end)
        elif name in _CODE_TAGS and f"</{name}>" in self._rest_of_paragraph(end):
            self.code_tag = (start, [])
        elif name in _STYLE_TAGS:
            self.prose.open_markup(start)
        elif name == "img" and self._is_amid_words(end):
            self.prose.add_code("image", start, end, self._style)
        elif name in ("br", "img", "wbr", "p", ""):
            self.prose.add_text(" ", start, start + 1)
        else:
            self.prose.add_code(name, start, end)

    def _is_amid_words(self, end: int) -> bool:
        """Whether an image that ends here stands for a word, as the icon of a button does."""
        if self.unread_depth or self.heading or not _GOES_ON.match(self.text, end - self.base):
            return False
        return self.prose.ends_on_a_word

    def _end_block(self) -> None:
        if self.prose.is_untouched:
            self.code_tag, self.all_styled = None, True
            return
        prose, self.prose, self.code_tag = self.prose, Prose(), None
        styled, self.all_styled = self.all_styled, True
        self.builder.add_paragraph(prose, styled)

    def _rest_of_paragraph(self, at: int) -> str:
        return self.text[at - self.base : at - self.base + 300].split("\n\n")[0]

    def _pass_gaps(self, offset: int) -> None:
        while self.gaps and self.gaps[0][0] <= offset:
            start, gap = self.gaps.popleft()
            if gap == "section":
                self.builder.part(start)
            elif gap == "item":
                self.builder.item_opens = start
            else:
                self.builder.follow("code")
