"""Turn the Markdown parser's events into a document."""

import re
from collections import deque
from collections.abc import Iterable
from typing import Any

from coherlint.document import Code, Heading, ItemList, Link, Span
from coherlint.document.prose import Prose
from coherlint.document.structure import BlockKind, Style
from coherlint.readers.builder import Builder
from coherlint.readers.markdown.masking import BREAK, COLON, OPENING, SENTINELS, WORD, Gap
from coherlint.readers.markdown.parser import unpack
from coherlint.regex import regex

_INLINE = frozenset({"Emphasis", "Strong", "Strikethrough", "Link"})
_UNREAD = frozenset({"CodeBlock", "Table", "HtmlBlock", "Image", "DefinitionListTitle"})
_CONTAINERS: dict[str, BlockKind] = {
    "Item": "item",
    "DefinitionListDefinition": "item",
    "BlockQuote": "quote",
    "FootnoteDefinition": "footnote",
}
_RUNS = regex("|".join(f"{mark}+" for mark in SENTINELS) + f"|[^{SENTINELS}]+")
_GOES_ON = regex(r"[ \n][a-z]|[.,]")
_TAG_NAME = regex(r"</?([\w-]*)")
_CODE_TAGS = frozenset({"code", "kbd", "tt", "samp", "var"})
_STYLE_TAGS = _CODE_TAGS | frozenset(
    "a abbr b big cite del dfn em font i ins mark nobr q s small span strike strong sub sup "
    "u".split()
)


class EventReader:
    def __init__(
        self, builder: Builder, text: str, base: int, gaps: Iterable[tuple[int, Gap]]
    ) -> None:
        """`text` is what is parsed, once masked. It starts at `base` in the source."""
        self.document, self.builder = builder.document, builder
        self.text, self.base, self.gaps = text, base, deque(gaps)
        self.open_lists: list[ItemList] = []
        self.styles: list[Style] = []
        self.prose = Prose()
        self.unread_depth = 0
        self.all_styled = True
        self.heading: Heading | None = None
        self.code_tag: tuple[int, list[str]] | None = None
        self.read_to = base

    def finish(self) -> None:
        self._end_block()
        self._pass_gaps(self.base + len(self.text))

    def take(self, name: str, value: Any, start: int, end: int) -> None:
        if name == "Code":
            self.document.code.append(Code(start, end, is_block=False))
        if name in ("Start", "End"):
            tag, detail = unpack(value)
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
            heading = self.heading._replace(text=self.prose.text)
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
