"""Emphasis, literals, roles, references and substitutions."""

import re

from coherlint.document.structure import LinkKind
from coherlint.english.function_words import SMALL
from coherlint.readers.inline import InlineReader
from coherlint.regex import regex

_START = r"(?<![\w!#$%&)*+,.;=>?@\\\]^`|}~])"
_END = r"(?![\w#$%&(*+<=@\[^`{|~])"
"""Markup opens and closes beside a space, a few ASCII marks, and any other punctuation."""
_NAME = r"[^\W_]++(?:[-._+:][^\W_]++){0,20}+"
_PAIRS = frozenset(("''", '""', "()", "<>", "[]", "{}", "‘’", "“”", "«»"))
_TITLED = regex(r"\s*+(?P<title>(?:[^<]*[^<\s])?)\s*+<(?P<target>[^<>]++)>")
_EMBEDDED = regex(r"(?:(?P<title>.*?\S)\s++)?<(?P<target>[^<>]++)>")
"""Unlike a role, a reference needs a space before its target."""
_ALIAS = regex(r"(?![a-zA-Z][\w+.-]*+:\S).*[^\\]_")
_LINK_ROLES: dict[str, LinkKind] = {
    "ref": "label", "numref": "label", "std:ref": "label", "doc": "page", "std:doc": "page",
}  # fmt: skip
_WORD_ROLES = frozenset("term dfn emphasis strong abbr sub sup subscript superscript".split())
_CODE_ROLES = frozenset(
    "func meth class attr mod data exc obj const code literal samp file math kbd command option "
    "envvar member type macro".split()
)
_CITES = SMALL | {"see", "from", "cf.", "e.g."}


class RstInline(InlineReader):
    OPENER = re.compile(
        r"(?P<escape>\\.?)|(?P<url>\b(?:https?|ftp)://[^\s`<>]*+)"
        rf"|{_START}(?:(?P<literal>``)(?=\S)|(?P<emphasis>\*\*?+)(?=\S)"
        rf"|(?P<interpreted>(?::(?P<role>{_NAME}):|_)?`)(?=[^\s`])|(?P<substitution>\|)(?=[^\s|])"
        rf"|(?P<footnote>\[(?P<label>\*|#|#?{_NAME})\]_){_END}"
        rf"|(?P<reference>(?P<name>{_NAME})__?){_END})"
    )

    def read_nested(self, start: int) -> None:
        """Markup does not nest."""
        self.skip(self._stop, self._stop)

    def _url(self, match: re.Match[str]) -> None:
        return None

    def _escape(self, match: re.Match[str]) -> int:
        if not match[0][1:].strip():
            return self.skip(*match.span())
        return self.add_escaped(match.start())

    def _literal(self, match: re.Match[str]) -> int | None:
        closer = self._closing(match, rf"(?<=\S)``{_END}")
        return closer and self.add_code(
            match.start(), closer.end(), self.text[match.end() : closer.start()]
        )

    def _emphasis(self, match: re.Match[str]) -> int | None:
        closer = self._closing(match, rf"(?<![\s\\]){re.escape(match[0])}{_END}")
        return closer and self.add_styled(
            match.start(), (match.end(), closer.start()), closer.end(), "emphasis"
        )

    def _substitution(self, match: re.Match[str]) -> int | None:
        closer = self._closing(match, rf"(?<![\s\\])\|_{{0,2}}{_END}")
        return closer and self.add_word(
            match.start(), closer.end(), self.text[match.end() : closer.start()]
        )

    def _reference(self, match: re.Match[str]) -> int:
        if not match[0].endswith("__"):
            self.add_link(*match.span(), f"#{match['name']}", "name")
        return self.add_styled(match.start(), match.span("name"), match.end(), "link")

    def _footnote(self, match: re.Match[str]) -> int:
        # Sphinx finds a citation on any page.
        if ((label := match["label"])[1:] and label[0] == "#") or label.isdigit():
            self.add_link(*match.span(), f"#{label.lstrip('#')}", "name")
        before = self.text[max(0, match.start() - 20) : match.start()].lower().split()
        if not before or before[-1].lstrip("(") in _CITES or label[0].isalpha():
            return self.add_word(*match.span(), f"[{label}]")
        return self.attach(*match.span())

    def _interpreted(self, match: re.Match[str]) -> int | None:
        if not (closer := self._closing(match, rf"(?<![\s\\])`(?::({_NAME}):|(__?))?{_END}")):
            return None
        start, inner, end = match.start(), (match.end(), closer.start()), closer.end()
        full_role = match["role"] or closer[1] or ""
        role, pattern = full_role.rpartition(":")[2], _EMBEDDED if closer[2] else _TITLED
        titled = None if role == "math" else pattern.fullmatch(self.text, *inner)
        target = " ".join((titled["target"] if titled else self.text[slice(*inner)]).split())
        if closer[2] and titled and not _ALIAS.fullmatch(target):
            self.add_link(start, end, re.sub(r"\\(.)| ", r"\1", target))
        elif closer[2] and (titled or closer[2] == "_"):
            self.add_link(start, end, f"#{target[:-1] if titled else target}", "name")
        elif full_role in _LINK_ROLES and self.text[match.end()] != "!":
            self.add_link(start, end, target, _LINK_ROLES[full_role])
        if titled and (role or closer[2]):
            inner = titled.span("title" if titled["title"] else "target")
        shown = self.text[slice(*inner)]
        if closer[2] or (role and titled and titled["title"] and role not in _CODE_ROLES):
            return self.add_styled(start, inner, end, "link")
        if role in _WORD_ROLES or match[0] == "_`":
            return self.add_styled(start, inner, end, "emphasis")
        return self.add_code(start, end, shown.rpartition(".")[2] if shown[0] == "~" else shown)

    def _closing(self, match: re.Match[str], pattern: str) -> re.Match[str] | None:
        """A mark between quotes or brackets opens nothing."""
        around = self.text[match.start() - 1 : match.start()] + self.text[match.end()]
        return None if around in _PAIRS else self.closer(pattern, match.end() + 1)
