"""Hide HTML, JSX, template tags and comments from the Markdown parser.

Every change keeps the text's length, so the parser's offsets are offsets into the source.
"""

import re
from dataclasses import dataclass, field
from typing import Literal

from coherlint.document import Comment
from coherlint.readers.closers import Closers
from coherlint.regex import regex

# Private-use characters, which the parser takes for letters.
WORD = "\ue000"
"""A run of these stands for a word that is filled in later, such as a template variable."""
NOTHING = "\ue001"
BREAK = "\ue002"
"""A run of these ends the paragraph."""
COLON = "\ue003"
"""Stands for the colon of `:smile:` at a line's start, where it would open a definition."""
OPENING = "\ue004"
"""A run of these is markup that opens on the next word, such as the name of a role."""
SENTINELS = WORD + NOTHING + BREAK + COLON + OPENING

Gap = Literal["code", "section", "item"]

FENCE = regex(r"[ \t>]*+(?:(?:[-*+]|\d+[.)]) +)?(`{3,}+(?![^\n]*`)|~{3,}+)(.*)")
_BRACES = r"\{(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\})*+\}"
_TAG = regex(
    r"<(/?)([A-Za-z][\w.-]*+)(?=[\s/>])"
    rf"""(?:[^<>"'{{\n]|\n(?![ \t]*\n)|"[^"]*+"|'[^']*+'|{_BRACES})*+>"""
)
_EXPRESSION = regex(_BRACES)
_LONGEST_TAG, _LONGEST_MATH = 20_000, 2000
_LINE_OPENER = (
    rf"(?P<fence>{FENCE.pattern})"
    r"|(?P<math>[ \t>]*+(?:\$\$|\\\[[ \t]*+$|\\begin\{[\w*]{1,40}\}))"
    r"|(?P<callout>[ \t]*+>[ \t>]*+(?P<marker>\[![\w-]++\][+-]?(?![(\[])))"
    r"|(?P<grid>[ \t]*+\+[-=:]{2}[-=:+]*+[ \t]*+(?:\n[ \t]*+[+|].*+)++)"
    r"|(?P<link_comment>[ \t>]*+(?P<label>\[[^\[\]\n]{1,40}\]:[ \t]*+(?:#|<>)[ \t]++)"
    r"""[("'](?P<remark>.*)[)"'][ \t]*+$)"""
    r"|(?P<indented>(?<=\n\n)(?: {4}|\t))"
)
_OPENER = regex(
    rf"^(?:{_LINE_OPENER})"
    r"|(?P<inline_math>\\\()|(?P<escape>\\.)|(?P<code>`++)"
    r"|(?P<comment><!--|\{ ?/\*|\{#\s|\{>>|\{::comment\}|(?<![\w%])%%(?!%))"
    r"|(?P<branch>\{(?:#if |:else\b|/if\b)[^{}\n]*+\})"
    r"|(?P<template>\{\{[<%]?|\{%)"
    r"|(?P<role>\{[\w:-]++\}(?=`))"
    r"|(?P<reference>!?\[\[[^\[\]\n]++\]\](?![(\[])|\[-?@[^\[\]\n]++\](?![(\[:]))"
    r"|(?P<nothing>\{:[^{}\n]*+\}|(?<=[)\]])\{ ?[.#\w][^{}\n]*+\}| \^[A-Za-z\d-]{3,}+$"
    r"|(?<=[\w.,])\^\[[^\[\]\n]++\])"
    r"|(?P<tag></?[A-Za-z])|(?P<expression>\{)",
    re.M,
)
_NEAR_OPENER = regex(
    r"[\n\\`<{%\[^](?:(?<=`)(?<!``)[^`\n]++`(?!`)"
    r"|(?<=\n)(?=[ \t>]*+(?:[`~$\\\[+]|(?:[-*]|\d++[.)]) ++[`~])|(?<=\n\n)[ \t])"
    r"|(?<=\[)(?=[\[@-])|(?<![\n\[]))"
)
"""Within a character of every opener. It starts with a set, which is far quicker to search for."""
_CLOSERS = {
    "<!--": "-->", "{/*": r"\*/ ?\}", "{ /*": r"\*/ ?\}", "{#": r"#\}", "{>>": r"<<\}",
    "{::comment}": r"\{:/(?:comment)?\}", "%%": r"%%(?!\w)", "{{": r"\}\}", "{{<": r">\}\}",
    "{{%": r"%\}\}", "{%": r"%\}", "$$": r"\$\$(?:[ \t]*\{#[^{}\n]*+\}| ?\([\w:-]++\))?",
    "\\[": r"\\\]", "\\(": r"\\\)",
}  # fmt: skip
_INDENTED_LINES = regex(r"(?:(?: {4}|\t).*+\n?|[ \t]*+\n)*+")
_LOWER_CASE_LINE = regex(r"\n[ \t>]*+[a-z]")
_TEMPLATE_NAME = regex(r"[{<%\s-]*([\w/-]*)")
_UNREAD_TEMPLATES = frozenset(
    "highlight comment code codeblock code-toggle mermaid math katex capture verbatim".split()
)
_HEADING_TAGS = frozenset("h1 h2 h3 h4 h5 h6 summary".split())
_UNREAD_TAGS = _HEADING_TAGS | frozenset(
    "pre script style table svg textarea math video audio iframe picture figcaption dt head "
    "nav CodeBlock".split()
)
_BLOCK_TAGS = frozenset(
    "p div details section article aside blockquote center ul ol li dl dd figure hr main header "
    "footer body html tr td th tbody thead".split()
)
_TAB_NAMES = frozenset("tab tabs tabitem endtabs".split())
_REST_IS_TAGS = regex(r"[ \t]*(?:$|</?[A-Za-z]|\{[{%])", re.M)


@dataclass
class Masked:
    text: str
    gaps: list[tuple[int, Gap]] = field(default_factory=list)
    """Places where something was hidden that parts the prose on either side."""
    comments: list[Comment] = field(default_factory=list)
    wrappers: set[int] = field(default_factory=set)
    """Starts of the lines where a tag opens whose body may be indented without being code."""
    headings: list[int] = field(default_factory=list)
    """Starts of the lines that look like a heading, outside code and every container."""


def mask_tags(text: str, mdx: bool) -> Masked:
    return _Masker(text, mdx).run()


def blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


class _Masker:
    def __init__(self, text: str, mdx: bool) -> None:
        self.text, self.mdx = text, mdx
        self.result = Masked("")
        self.parts: list[str] = []
        self.copied = 0
        self.broken_at = -1  # what follows a hidden block counts as the start of a line
        self.closers = Closers(text)

    def run(self) -> Masked:
        at = 0
        while match := self._next_opener(at):
            handler = getattr(self, f"_{match.lastgroup}")
            at = handler(match) or match.end()
        self.result.text = "".join(self.parts) + self.text[self.copied :]
        return self.result

    def _next_opener(self, at: int) -> re.Match[str] | None:
        text = self.text
        if (not at or text[at - 1] == "\n") and (match := _OPENER.match(text, at)):
            return match
        while near := _NEAR_OPENER.search(text, at):
            start, mark = near.start(), near[0]
            if len(mark) > 1:  # plain inline code
                at = near.end()
                continue
            is_second = mark in "[^" and start > at  # as in `![[` and ` ^id`
            if is_second and (match := _OPENER.match(text, start - 1)):
                return match
            if match := _OPENER.match(text, start + (mark == "\n")):
                return match
            at = start + 1
        return None

    # Each handler returns where to scan next, or None when the opener opens nothing.

    def _escape(self, match: re.Match[str]) -> None:
        return None

    def _fence(self, match: re.Match[str]) -> int | None:
        fence, info = match[2], match[3]
        if info.startswith("{") and prose_directive(info):
            return None
        return self.closers.fence(fence, match.end())

    def _indented(self, match: re.Match[str]) -> int | None:
        """Under a paragraph or a heading this is code. Elsewhere only the parser can tell."""
        above = match.start() - 1
        while above and self.text[above] == "\n":
            above -= 1
        first = self.text[self.text.rfind("\n", 0, above) + 1]
        if self.mdx or self.result.wrappers or not (first.isalpha() or first == "#"):
            return None
        lines = _INDENTED_LINES.match(self.text, match.start())
        return lines.end() if lines else None

    def _code(self, match: re.Match[str]) -> int | None:
        end = self.closers.named(match[0], match.end())
        return end if end and self._same_paragraph(match, end) else None

    def _math(self, match: re.Match[str]) -> int | None:
        opener = match[0].strip(" \t>")
        start, environment = match.start() + match[0].index(opener), opener.startswith("\\begin")
        if environment:
            end = self.closers.named(opener.replace("begin", "end", 1), match.end())
        else:
            end = (
                closer.end()
                if (closer := self.closers.find(_CLOSERS[opener], match.end()))
                else None
            )
        if end is None or not self._ends_line(end):
            return None
        is_fenced = environment or (
            self._ends_line(match.end()) and closer and self._starts_line(closer.start())
        )
        if self._same_paragraph(match, end) or (is_fenced and end - start < _LONGEST_MATH):
            return self._hide(start, end, "code")
        return None

    def _callout(self, match: re.Match[str]) -> int:
        """Hide the marker, with the rest of its line if that is a title and not a sentence."""
        end = self._line_end(match.end())
        is_prose = self.text[match.end() : end].rstrip().endswith((".", "!", ":", ","))
        is_prose = is_prose or bool(_LOWER_CASE_LINE.match(self.text, end))
        return self._fill(match.start("marker"), match.end() if is_prose else end, BREAK)

    def _grid(self, match: re.Match[str]) -> int:
        return self._hide(*match.span(), "code")

    def _link_comment(self, match: re.Match[str]) -> int:
        self.result.comments.append(Comment(match["remark"], match.start("label"), match.end()))
        return self._hide(match.start("label"), match.end())

    def _branch(self, match: re.Match[str]) -> int:
        if self._starts_line(match.start()) and self._ends_line(match.end()):
            return self._hide(*match.span(), "section")
        return self._fill(*match.span(), NOTHING)

    def _role(self, match: re.Match[str]) -> int:
        return self._fill(*match.span(), OPENING)

    def _reference(self, match: re.Match[str]) -> int:
        return self._fill(*match.span(), WORD)

    def _inline_math(self, match: re.Match[str]) -> int | None:
        end = self._close(match)
        if end and self._same_paragraph(match, end):
            return self._fill(match.start(), end, WORD)
        return None

    def _comment(self, match: re.Match[str]) -> int | None:
        start, closer = match.start(), self.closers.find(_CLOSERS[match[0].rstrip()], match.end())
        if not closer or not (
            self._starts_line(start) or self._same_paragraph(match, closer.end())
        ):
            return None
        body, end = self.text[match.end() : closer.start()], closer.end()
        self.result.comments.append(Comment(body, start, end))
        margin = (
            self.text[self._line_start(start) : start].expandtabs(4)
            if self._starts_line(start)
            else ""
        )
        if margin.endswith("    ") and "coherlint-" in body and not self.mdx:
            return self._fill(start, end, BREAK)  # the parser says whether it stands in code
        if self._starts_line(start) and self._ends_line(end):
            return self._hide(start, end)
        return self._fill(start, end, NOTHING)

    def _template(self, match: re.Match[str]) -> int | None:
        start, end = match.start(), self._close(match)
        if end is None or end - start > _LONGEST_TAG:
            return None
        alone = self._starts_line(start) and self._ends_line(end)
        if not alone and not self._same_paragraph(match, end):
            return None
        named = _TEMPLATE_NAME.match(self.text, start)
        name = named[1] if named else ""
        if match[0] == "{{":
            return self._fill(start, end, WORD)
        if name in _UNREAD_TEMPLATES:
            closer = self.closers.find(
                rf"\{{[{{<%\s-]{{1,20}}+(?:end|/\s*){name}\b[^{{}}]*+\}}+", end
            )
            if closer and self._starts_line(start) and self._ends_line(closer.end()):
                return self._hide(start, closer.end(), None if name == "comment" else "code")
            if closer:
                return self._fill(start, closer.end(), NOTHING if name == "comment" else WORD)
        if alone:
            parts = name.strip("/") in _TAB_NAMES or name in ("else", "elsif", "elif")
            return self._hide(start, end, "section" if parts else "code")
        silent = name.startswith(("/", "end")) or name in ("if", "else", "elsif", "raw", "unless")
        wraps = self._starts_line(start) and self.text[end : end + 2].strip()[:1].isupper()
        return self._fill(start, end, NOTHING if silent or wraps else WORD)

    def _nothing(self, match: re.Match[str]) -> int:
        if self._starts_line(match.start()) and self._ends_line(match.end()):
            return self._hide(*match.span())
        return self._fill(*match.span(), NOTHING)

    def _expression(self, match: re.Match[str]) -> int | None:
        start = match.start()
        found = _EXPRESSION.match(self.text, start, start + _LONGEST_TAG) if self.mdx else None
        if found and self._starts_line(start) and self._ends_line(found.end()):
            return self._hide(*found.span(), "code")
        return found and self._fill(*found.span(), WORD)

    def _tag(self, match: re.Match[str]) -> int | None:
        tag = _TAG.match(self.text, match.start(), match.start() + _LONGEST_TAG)
        if not tag:
            return None
        (start, end), closing, name = tag.span(), bool(tag[1]), tag[2]
        name = name.lower() if name.isupper() else name
        first = self._starts_line(start)
        if first and self._is_named_in_prose(name, start, end):
            return self._fill(start, end, WORD)
        if name in _UNREAD_TAGS and not closing and first:
            closer = (
                None
                if tag[0].endswith("/>")
                else self.closers.find(rf"(?i)(?<!`)</{name}\s*>", end)
            )
            gap: Gap = "section" if name in _HEADING_TAGS else "code"
            return self._hide(start, closer.end() if closer else end, gap)
        component = name[0].isupper() or "-" in name
        structural = name in _BLOCK_TAGS or name in _UNREAD_TAGS
        if name.lower() in _TAB_NAMES:
            self.result.gaps.append((start, "section"))
        elif name in ("li", "dd") and not closing:
            self.result.gaps.append((start, "item"))
        if first and self._ends_line(end) and (structural or component or self._after_break(start)):
            if not closing:
                self.result.wrappers.add(self.text.rfind("\n", 0, start) + 1)
            shown = name == "img" or (component and tag[0].endswith("/>"))
            return self._hide(start, end, "code" if shown else None)
        if structural and (first or closing or self._ends_line(end)):
            return self._fill(start, end, BREAK)
        if component and (self.mdx or first or closing):
            return self._fill(start, end, WORD if tag[0].endswith("/>") else NOTHING)
        return end

    def _is_named_in_prose(self, name: str, start: int, end: int) -> bool:
        """A line may start with a tag such as `<head>` because a sentence speaks of it."""
        if end - start > len(name) + 3 or name in ("br", "li", "p"):
            return False
        paragraph = self.text[end : end + 1000].partition("\n\n")[0]
        above = self.text[max(0, start - 50) : start].rstrip(" \t>")
        is_wrapped = above[-2:-1].islower()
        goes_on = re.match(r"[.,]| [a-z]+[\s,.]", paragraph) or (
            is_wrapped and paragraph[:1] in (" ", ")")
        )
        is_closed = f"</{name}>" in paragraph.replace(f"`</{name}>", "")
        return bool(goes_on) and not is_closed and (is_wrapped or name in _UNREAD_TAGS)

    def _line_end(self, at: int) -> int:
        end = self.text.find("\n", at)
        return len(self.text) if end < 0 else end

    def _close(self, match: re.Match[str]) -> int | None:
        closer = self.closers.find(_CLOSERS[match[0]], match.end())
        return closer.end() if closer else None

    def _same_paragraph(self, match: re.Match[str], end: int) -> bool:
        empty_line = self.closers.find(r"\n[ \t>]*+\n", match.end())
        return not empty_line or empty_line.start() >= end

    def _line_start(self, at: int) -> int:
        """Where the margin before `at` begins."""
        while at and self.text[at - 1] in " \t>" and at != self.broken_at:
            at -= 1
        return at

    def _starts_line(self, at: int) -> bool:
        at = self._line_start(at)
        return at in (0, self.broken_at) or self.text[at - 1] == "\n"

    def _after_break(self, at: int) -> bool:
        at = self._line_start(at)
        return at in (0, self.broken_at) or self._starts_line(at - 1)

    def _ends_line(self, at: int) -> bool:
        rest = _REST_IS_TAGS.match(self.text, at)
        if rest is None or not rest[0].strip():
            return rest is not None
        line = self.text[at : at + 500].partition("\n")[0]
        return not re.sub(r"<[^<>]*>|\{[{%][^{}]*\}+", "", line).strip()

    def _hide(self, start: int, end: int, gap: Gap | None = None) -> int:
        if gap:
            self.result.gaps.append((start, gap))
        if not self._ends_line(end):
            return self._fill(start, end, BREAK)
        self.broken_at = end
        return self._replace(start, end, blank(self.text[start:end]))

    def _fill(self, start: int, end: int, sentinel: str) -> int:
        if sentinel == BREAK:
            self.broken_at = end
        return self._replace(start, end, sentinel * (end - start))

    def _replace(self, start: int, end: int, mask: str) -> int:
        self.parts += (self.text[self.copied : start], mask)
        self.copied = end
        return end


_PROSE_DIRECTIVES = frozenset(
    "admonition attention caution danger error hint important note seealso tip warning dropdown "
    "tab-set tab-item card grid grid-item grid-item-card margin sidebar topic epigraph "
    "versionadded versionchanged deprecated div container exercise solution only".split()
)


def prose_directive(info: str) -> bool:
    """Whether a MyST fence that opens with `{name}` holds prose."""
    return info[1:].partition("}")[0].lower() in _PROSE_DIRECTIVES
