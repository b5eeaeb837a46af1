"""Formatting marks, macros, cross-references and attribute references."""

import html
import re

from coherlint.readers.inline import InlineReader
from coherlint.regex import regex

_CHARACTERS = {
    "nbsp": " ", "sp": " ", "empty": "", "blank": "", "zwsp": "", "wj": "", "apos": "'",
    "quot": '"', "lsquo": "‘", "rsquo": "’", "ldquo": "“", "rdquo": "”", "startsb": "[",
    "endsb": "]", "amp": "&", "lt": "<", "gt": ">", "plus": "+", "vbar": "|", "asterisk": "*",
}  # fmt: skip
_QUOTES = {'"`': ('`"', "“", "”"), "'`": ("`'", "‘", "’")}
_LINKS = frozenset("link xref mailto http https ftp irc".split())
_UNSEEN = frozenset("footnote footnoteref anchor indexterm".split())
_LINK_TEXT = regex(r'"([^"]*+)"(?=,|$)|(?:(?!,\s*+\w+=|\^$|^\w+=).)*+')
_ELSEWHERE = regex(r"#(?!$)|\w#|\.adoc$|[{$]")
_FILE = regex(r"\.[^./]++$")
"""In the macro, any extension makes the target a file."""
_BRACKET = r"(?<!\\)\]"


class AsciiDocInline(InlineReader):
    OPENER = re.compile(
        r"(?P<escape>\\(?=[*_`#+^~{\[<(\]]|https?:|\w{1,12}:\S{0,200}?\[).)"
        r"|(?P<unseen>\[\[\[?[\w:.-]++(?:,[^\]]{1,200}+)?\]\]\]?|\(\(\((?:[^()]{1,200}+)\)\)\))"
        r"|(?P<index>\(\((?P<term>[^()]{1,200}+)\)\))|(?P<reference><<(?=[\w#/.:{]))"
        r"|(?P<macro>(?:(?<![\w:/-])(?P<name>[a-z][\w-]{1,30}+):(?!:)|(?P<note>footnote(?:ref)?):"
        r"|\{[\w-]++\}(?=\S{0,200}?\[[^\]]))(?P<target>[^\s\[\]]{0,500}+)\[)"
        r"|(?P<url>\b(?:https?|ftp)://[^\s\[\]<>`]*+)|(?P<attribute>\{(?P<key>\w[\w:-]*+)\})"
        r"""|(?P<quote>(?<!\w)["']`(?=\S))|(?P<apostrophe>(?<=\w)`')|(?P<entity>&#?\w{2,8};)"""
        r"|(?P<marks>(?:(?<![\w\]])\[[\w.#% -]{1,60}+\])?"
        r"(?P<mark>\+\+\+|\+\+|\$\$|``|\*\*|__|##|(?<![\w;:}])[+`*_#](?=\S)|[~^](?=[^\s~^]{1,30}+[~^])))"
        r"|(?P<break> \+(?= |$))"
    )

    def _url(self, match: re.Match[str]) -> None:
        return None

    def _escape(self, match: re.Match[str]) -> int:
        return self.add_escaped(match.start())

    def _entity(self, match: re.Match[str]) -> int | None:
        shown = html.unescape(match[0])
        return self.add_character(*match.span(), shown) if len(shown) == 1 else None

    def _apostrophe(self, match: re.Match[str]) -> int:
        return self.add_character(*match.span(), "’")

    def _unseen(self, match: re.Match[str]) -> int:
        return self.skip(*match.span())

    def _break(self, match: re.Match[str]) -> int | None:
        ends_line = self.written[match.end() : match.end() + 1] in ("\n", "")
        return self.skip(*match.span()) if ends_line else None

    def _index(self, match: re.Match[str]) -> int:
        return self.add_styled(match.start(), match.span("term"), match.end(), "")

    def _attribute(self, match: re.Match[str]) -> int:
        if match["key"] in _CHARACTERS:
            return self.add_character(*match.span(), _CHARACTERS[match["key"]])
        return self.add_word(*match.span(), match["key"])

    def _quote(self, match: re.Match[str]) -> int | None:
        closing, left, right = _QUOTES[match[0]]
        if not (closer := self.closer(rf"(?<=\S){closing}(?!\w)", match.end() + 1)):
            return None
        self.add_character(*match.span(), left)
        self.add_styled(match.end(), (match.end(), closer.start()), closer.start(), "")
        return self.add_character(*closer.span(), right)

    def _marks(self, match: re.Match[str]) -> int | None:
        mark = re.escape(match["mark"])
        is_free = len(match["mark"]) > 1 or match["mark"] in "~^"
        pattern = mark if is_free else rf"(?<=\S){mark}(?!\w)"
        if not (closer := self.closer(pattern, match.end() + 1)):
            return None
        start, inner, end = match.start(), (match.end(), closer.start()), closer.end()
        if match["mark"][0] in "+$`":
            return self.add_code(start, end, self.text[slice(*inner)].strip("+") or "+")
        return self.add_styled(start, inner, end, "emphasis")

    def _reference(self, match: re.Match[str]) -> int | None:
        if not (closer := self.closer(">>", match.end())):
            return None
        target, comma, _ = self.text[match.end() : closer.start()].partition(",")
        name = " ".join(target.split())
        self._add_cross_reference(match.start(), closer.end(), name, is_macro=False)
        inner = match.end() + len(target + comma), closer.start()
        return self._add_link_text(match.start(), inner, closer.end(), target)

    def _macro(self, match: re.Match[str]) -> int | None:
        if not (closer := self.closer(_BRACKET, match.end())):
            return None
        start, end, target = match.start(), closer.end(), match["target"]
        name = match["name"] or match["note"] or "link"
        if name in _UNSEEN:
            return self.attach(start, self._nested_end(match.end(), closer))
        if name not in _LINKS:
            return self.add_word(start, end, target or self.text[match.end() : closer.start()])
        if name == "xref":
            self._add_cross_reference(start, end, target, is_macro=True)
        else:
            self.add_link(start, end, self.text[start : match.end() - 1].removeprefix("link:"))
        shown = _LINK_TEXT.match(self.text[match.end() : closer.start()])
        assert shown
        first, last = shown.span(shown.lastindex or 0)
        return self._add_link_text(start, (match.end() + first, match.end() + last), end, target)

    def _nested_end(self, start: int, closer: re.Match[str]) -> int:
        """A footnote may hold macros, whose brackets close before its own."""
        depth = self.text.count("[", start, closer.start())
        while depth and (later := self.closer(_BRACKET, closer.end())):
            depth += self.text.count("[", closer.end(), later.start()) - 1
            closer = later
        return closer.end()

    def _add_cross_reference(self, start: int, end: int, target: str, is_macro: bool) -> None:
        is_here = not _ELSEWHERE.search(target) and not (is_macro and _FILE.search(target))
        self.add_link(start, end, f"#{target}" if is_here else target, "xref")

    def _add_link_text(self, start: int, inner: tuple[int, int], end: int, target: str) -> int:
        if self.text[slice(*inner)].strip():
            return self.add_styled(start, inner, end, "link")
        return self.add_word(start, end, target.strip("/") or "link")
