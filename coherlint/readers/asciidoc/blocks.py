"""Read the blocks of AsciiDoc. Includes are not followed, and no condition is tested."""

import re
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass

from coherlint.document import Comment, Document, Heading, ItemList, Span
from coherlint.document.structure import BlockKind
from coherlint.readers.asciidoc.anchors import find_anchors
from coherlint.readers.asciidoc.inline import AsciiDocInline
from coherlint.readers.builder import Builder
from coherlint.readers.line import Line
from coherlint.regex import regex

_DELIMITER = regex(r"([-.=*_+/])\1{3,}+|--|[|,:!]={3,}+|```(?!`).*")
_COMMENT = regex(r"//(?!/)")
_CONDITION = regex(r"(?:ifn?def|ifeval|endif)::[^\s\[]*+\[.*\]$")
_CONDITIONAL_PROSE = regex(r"(ifn?def::[^\s\[]*+\[)(?!\S*::)([\w*`{].*)\]")
_ATTRIBUTE_ENTRY = regex(r":!?\w[^:]*+:(?:\s|$)")
_ATTRIBUTES = regex(r"""\[(?:\[[^\[\]]*+\]|(?=[\w.#%{,"'\]])["']?(?P<style>[\w-]*+(?! *=))?.*)\]""")
_ID = regex(r"\[(?:\[|\w*+#)((?<=#)[\w:-]++|[\w:.-]++)[\],.%]")
_BLOCK_TITLE = regex(r"\.\.?[^\s.]")
_TITLE = regex(r"(={1,6}+|#{1,6}+)[ \t]++")
_UNDERLINES = "=-~^+"
_MACRO = regex(r"\w[\w-]*+::(?!\s)[^\[]*+\[.*\]")
_BREAK = regex(r"'{3,}+|<{3}|([-*_])( ?)\1\2\1")
_ITEM = regex(
    r"[ \t]*+(?:(?P<bullet>-|\*{1,5}+|•)|(?P<number>\.{1,5}+|\d{1,9}\.|[a-zA-Z]\.|[ivxIVX]++\))"
    r"|(?P<callout><(?:\d++|\.)>))[ \t]++"
    r"|[ \t]*+(?!//[^/])\S.{0,300}?(?P<term>:{2,4}+|;;)(?:[ \t]++|$)"
)
_OPENING = regex(r"[ \t]*+(?:(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION):[ \t]++)?")
_QUOTE_MARGIN = regex(r"^(?:> )?-- \S.*\Z|^>(?=\s|$)", re.M)
_FRONT_MATTER = regex(r"---\n\w+:(?:.*\n){1,200}?---$", re.M)
_HAS_LINK = regex("<<|xref:|link:")
_LITERAL_COLUMN = regex(r"""cols=.{0,200}?(?<![a-z])l(?![a-z])""")
_LITERAL_CELL = regex(r"(?<![a-zA-Z])l\||\[(?:source|listing|literal)\b|^```")
_NOT_PROSE = frozenset(
    "source listing literal verse pass stem latexmath asciimath comment synopsis plantuml ditaa "
    "graphviz mermaid".split()
)
_PROSE = frozenset(
    "normal quote example sidebar abstract NOTE TIP IMPORTANT WARNING CAUTION".split()
)
"""With any other style, an indented paragraph is literal."""


@dataclass
class _OpenList:
    marker: str
    items: ItemList | None
    """None for terms and callouts, which no lead-in counts."""
    item_start: int = 0


def read_asciidoc(document: Document, text: str) -> None:
    document.find_anchors, document.has_bracket_links = find_anchors, False
    matter = _FRONT_MATTER.match(text)
    lines = [Line(found[0].rstrip(), found.start()) for found in re.finditer("(?m)^.*", text)]
    delimiters = defaultdict(list)
    for number, line in enumerate(lines):
        if _DELIMITER.fullmatch(line.text):
            delimiters[line.text].append(number)
    first = matter[0].count("\n") + 1 if matter else 0
    _Reader(Builder(document), lines, delimiters, len(lines)).read(first)
    if ":relfileprefix:" in text:
        document.links = [
            link._replace(target=f"{{relfileprefix}}{link.target}")
            if link.kind == "xref" and not link.target.startswith("#")
            else link
            for link in document.links
        ]


def _unwrapped(text: str) -> str:
    """A condition on one line turns into spaces around its text."""
    found = _CONDITIONAL_PROSE.fullmatch(text)
    return f"{' ' * len(found[1])}{found[2]} " if found else text


class _Reader:
    """Reads the lines before `stop`: a page, or the inside of a delimited block.

    A method for a kind of block takes the number of its first line, and returns the next.
    """

    def __init__(
        self, builder: Builder, lines: list[Line], delimiters: dict[str, list[int]], stop: int
    ) -> None:
        self.builder, self.document = builder, builder.document
        self.lines, self.delimiters, self.stop = lines, delimiters, stop
        self.lists: list[_OpenList] = []
        self.style = ""
        """What an attribute line says of the next block."""
        self.is_attached = False
        """Whether the next block belongs to the open list item."""
        self.awaits_text = False
        """Whether a term still lacks its description, which may be indented."""
        self.read_to = 0

    def read(self, at: int) -> None:
        while at < self.stop:
            at = self._before_block(at) or self._block(at)
        self._close_lists(0)

    def _before_block(self, at: int) -> int | None:
        """Lines that show nothing. After an empty line, most of them end a list."""
        line, end = self.lines[at], at + 1
        if not line.text:
            return end
        if line.text == "+":
            self.is_attached = True
            return end
        if _CONDITION.match(line.text):
            if not (self.lists or line.text.startswith("endif")):
                self.builder.part(line.start)
            is_prose = _CONDITIONAL_PROSE.fullmatch(line.text) and not (self.lists or self.style)
            return self._end(self._paragraph(at, 0, "paragraph")) if is_prose else end
        if _COMMENT.match(line.text):
            self.document.comments.append(Comment(line.text[2:], line.start, line.end))
        elif _ATTRIBUTE_ENTRY.match(line.text):
            while self.lines[end - 1].text.endswith(" \\") and self._text(end):
                end += 1
            self.document.labels.append(Span(line.start, self.lines[end - 1].end))
        elif (found := _ATTRIBUTES.fullmatch(line.text)) or _BLOCK_TITLE.match(line.text):
            self.style = (found and found["style"]) or self.style
            self.document.labels.append(Span(line.start, line.end))
        else:
            return None
        if not (self.is_attached or self._text(at - 1)):
            self._close_lists(0)
        return end

    def _block(self, at: int) -> int:
        text, style = self.lines[at].text, self.style
        is_attached, awaits_text = self.is_attached, self.awaits_text and not self.is_attached
        self.style, self.is_attached, self.awaits_text = "", False, False
        is_verbatim = style in _NOT_PROSE
        item = None if _BREAK.fullmatch(text) or is_verbatim else _ITEM.match(text)
        if item and not _TITLE.match(text):
            return self._end(self._item(at, item))
        is_indented, is_delimiter = text[0] in " \t", _DELIMITER.fullmatch(text)
        if not (is_attached or is_indented or (awaits_text and not is_delimiter)):
            self._close_lists(0)
        if is_delimiter:
            return self._end(self._delimited(at, style))
        if end := None if is_verbatim or is_indented else self._title(at):
            if style == "index":  # the converter fills it
                self.document.headings.pop()
            return end
        if _BREAK.fullmatch(text):
            self.document.open_section(self.lines[at].start)
            return at + 1
        if _MACRO.fullmatch(text):
            return self._end(self._code(at, at + 1))
        if is_verbatim or (is_indented and not awaits_text and style not in _PROSE):
            ends = (n for n in range(at, self.stop) if self._text(n) in ("", "+"))
            return self._end(self._code(at, next(ends, self.stop)))
        opening = _OPENING.match(text)
        kind: BlockKind = "quote" if style == "quote" or text.startswith("> ") else "paragraph"
        return self._end(self._paragraph(at, opening.end() if opening else 0, kind))

    def _title(self, at: int) -> int | None:
        line, below = self.lines[at], self._text(at + 1)
        if marks := _TITLE.match(line.text):
            level, skipped, end = len(marks[1]), marks.end(), at + 1
        elif (
            abs(len(below) - len(line.text)) < 2 < len(below) + 1
            and below[0] in _UNDERLINES
            and not below.strip(below[0])
            and not self.lists
        ):
            level, skipped, end = _UNDERLINES.index(below[0]) + 1, 0, at + 2
        else:
            return None
        self._close_lists(0)
        written = line.text[skipped:].removesuffix(f" {line.text[:level]}")
        text = AsciiDocInline(self.document, written, line.start + skipped).read().text
        is_first = not (self.document.headings or self.read_to)
        own_id = _ID.match(self._text(at - 1))
        heading = Heading(text, level, line.start, self.lines[end - 1].end, own_id and own_id[1])
        self.document.open_section(line.start, heading)
        return self._header(end) if level == 1 and is_first else end

    def _header(self, at: int) -> int:
        """Under the document's title stand its authors, its version and attributes."""
        others = 0
        while (text := self._text(at)) and not _TITLE.match(text):
            if _COMMENT.match(text) or _ATTRIBUTE_ENTRY.match(text):
                at = self._before_block(at) or at + 1
                continue
            others += not (_CONDITION.match(text) or text.startswith("include::"))
            if others > 2 or _DELIMITER.fullmatch(text):
                break
            at += 1
        self.document.body_start = self.lines[at - 1].end
        return at

    def _delimited(self, at: int, style: str) -> int:
        line = self.lines[at]
        closers = self.delimiters.get("```" if line.text[0] == "`" else line.text, [])
        later = bisect_right(closers, at)
        closer = min([*closers[later : later + 1], self.stop])
        end = min(closer + 1, self.stop)
        span = Span(line.start, self.lines[end - 1].end)
        if line.text[0] == "/":
            inside = self.document.source.text[line.end : self.lines[closer - 1].end]
            self.document.comments.append(Comment(inside, *span))
        elif line.text[0] in "|,:!":
            self.builder.add_table(*span)
            self._links_in_table(at, closer)
        elif style in _NOT_PROSE or not (line.text == "--" or line.text[0] in "=*_"):
            self._code(at, end)
        else:
            if is_quote := line.text[0] == "_" or style == "quote":
                self.document.quotes.append(span)
            self.builder.open("quote" if is_quote else "paragraph", line.start)
            _Reader(self.builder, self.lines, self.delimiters, closer).read(at + 1)
            self.builder.close(span.end)
        return end

    def _links_in_table(self, at: int, stop: int) -> None:
        """Its text is not read, but its links count, unless a cell may be literal."""
        cells, fence = Document(self.document.source), ""
        if _LITERAL_COLUMN.search(self._text(at - 1)):
            return
        for line in self.lines[at + 1 : stop]:
            if _LITERAL_CELL.search(line.text):
                break
            if _DELIMITER.fullmatch(line.text) and fence in ("", line.text):
                fence = "" if fence else line.text
            elif not (fence or _COMMENT.match(line.text)) and _HAS_LINK.search(line.text):
                AsciiDocInline(cells, line.text, line.start).read()
        self.document.links += cells.links

    def _item(self, at: int, item: re.Match[str]) -> int:
        """A marker that no open list has starts a list within the last."""
        line, written = self.lines[at], item[item.lastgroup or 0]
        marker = re.sub("[a-z]+", "a", re.sub("[A-Z]+", "A", re.sub(r"\d+|(?<=<)\.", "1", written)))
        markers = [some.marker for some in self.lists]
        if marker in markers:
            self._close_lists(markers.index(marker) + 1)
            self._close_item()
        elif item["term"] or item["callout"]:
            self.builder.follow("list")
            self.lists.append(_OpenList(marker, None))
        else:
            number = int(written[:-1]) if marker == "1." else 1 if item["number"] else None
            self.lists.append(_OpenList(marker, self.builder.add_list(line.start, number)))
        self.lists[-1].item_start = line.start
        self.builder.open("item", line.start)
        rest = line.text[item.end() :]
        if not rest:
            self.awaits_text = True
            return at + 1
        box = rest.startswith(("[ ] ", "[x] ", "[*] "))
        return self._paragraph(at, item.end() + 4 * box, "paragraph")

    def _close_lists(self, depth: int) -> None:
        while len(self.lists) > depth:
            self._close_item()
            self.lists.pop()
            self.awaits_text = False

    def _close_item(self) -> None:
        self.builder.close(self.read_to)
        if items := self.lists[-1].items:
            items.items.append(Span(self.lists[-1].item_start, self.read_to))
            items.end = self.read_to

    def _paragraph(self, at: int, skipped: int, kind: BlockKind) -> int:
        end = next((n for n in range(at + 1, self.stop) if self._ends_paragraph(n)), self.stop)
        text = self._shown_lines(at, end)
        if kind == "quote":
            text = _QUOTE_MARGIN.sub(lambda found: " " * len(found[0]), text)
            self.document.set_apart.append(Span(self.lines[at].start, self.lines[end - 1].end))
        start = self.lines[at].start
        inline = AsciiDocInline(self.document, text[skipped:], start + skipped)
        self.builder.open(kind, start)
        self.builder.add_paragraph(inline.read(), inline.styled)
        self.builder.close(self.lines[end - 1].end)
        return end

    def _shown_lines(self, at: int, end: int) -> str:
        """Comments and conditions turn into spaces, and so does each branch after the first."""
        shown, is_other_branch = [_unwrapped(self.lines[at].text)], False
        for above, line in zip(self.lines[at:end], self.lines[at + 1 : end], strict=False):
            if is_comment := _COMMENT.match(line.text):
                self.document.comments.append(Comment(line.text[2:], line.start, line.end))
            if is_condition := _CONDITION.match(line.text):
                is_other_branch = above.text.startswith("endif::") and line.text.endswith("[]")
                is_other_branch &= not line.text.startswith("endif")
            is_first_branch = _CONDITIONAL_PROSE.fullmatch(line.text) and not _CONDITION.match(
                above.text
            )
            is_hidden = is_comment or (is_condition and not is_first_branch) or is_other_branch
            gap = "\n".ljust(line.start - above.end)
            shown += gap, " " * len(line.text) if is_hidden else _unwrapped(line.text)
        return "".join(shown)

    def _ends_paragraph(self, at: int) -> bool:
        text = self.lines[at].text
        return bool(
            text in ("", "+")
            or _DELIMITER.fullmatch(text)
            or _ATTRIBUTES.fullmatch(text)
            or text.startswith("include::")
            or (self.lists and _ITEM.match(text) and not _CONDITION.match(text))
        )

    def _code(self, at: int, end: int) -> int:
        self.builder.add_code(self.lines[at].start, self.lines[end - 1].end)
        return end

    def _end(self, end: int) -> int:
        self.read_to = self.lines[end - 1].end
        return end

    def _text(self, at: int) -> str:
        return self.lines[at].text if 0 <= at < self.stop else ""
