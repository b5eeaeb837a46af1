"""A "table above" or "code below" that stands on the other side."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from coherlint.document import Span
from coherlint.regex import regex
from coherlint.results import Fix
from coherlint.rules.candidate import PLACE, Candidate
from coherlint.rules.page import Hit, Page
from coherlint.rules.rule import Check
from coherlint.rules.word_edits import quoted, replaced

_NOUNS = {
    "code": "code example snippet command listing program script output sample",
    "table": "table",
    "image": "figure image diagram screenshot picture chart",
    "list": "list steps",
}
_KINDS = {noun: kind for kind, nouns in _NOUNS.items() for noun in nouns.split()}
_NOUN = "|".join(_KINDS)
_POINTER = regex(
    rf"he (?:(?:code )?(?P<noun>{_NOUN}) (?:shown )?(?P<side>above|below)\b"
    rf"(?! (?:the|an?|it|\d)\b)|(?P<first_side>above|below) (?:code )?(?P<last_noun>{_NOUN})\b)"
)
_EMBEDDED = regex(
    r"(?P<image>!\[|<img\b|<svg\b|::(?:(?<=image::)|(?<=figure::)))|(?P<table><table\b)"
    r"|(?P<list><[ou]l\b)|(?P<any>\{[{%!]|<pre\b|<iframe\b|<[A-Z%]|--8<--|<<<|\[!INCLUDE)"
)
_MAY_BE = {
    "code": {"code", "any", "image", "table", "quote"},
    "table": {"table", "any", "image"},
    "image": {"image", "any", "code", "table"},
    "list": {"list", "any", "code", "table", "image", "heading"},
}
"""A table may be a picture, and a diagram may be drawn in a code block."""
_NAME = regex(r"`[^`\w]{0,3}([A-Za-z_][\w.-]{3,60})[^`]{0,40}`")
_CHANGES = regex(
    r"(?i)\b(?:as|like|could|can|would|instead|if|with|using|into|same|equivalent|to|from|but|not)\b"
)
"""Such a sentence may compare the code above with what follows."""


class _Shown(NamedTuple):
    span: Span
    kind: str


class _Suspect(NamedTuple):
    """A pointer whose section has what it names, but only on the other side."""

    candidate: Candidate
    side: str
    kind: str
    names: tuple[str, ...]
    """Those in its sentence, if the code on the other side has them all."""


def _shown(page: Page) -> list[_Shown]:
    document, text = page.document, page.document.source.text
    found = [
        _Shown(Span(*match.span()), match.lastgroup or "")
        for match in _EMBEDDED.finditer(text)
        if not (document.has_bracket_links and document.is_code(match.start()))
    ]
    for code in (code for code in document.code if code.is_block):
        span = Span(code.start, code.end)
        found.append(_Shown(span, "code"))
        if re.search(r"include::|\||---|\S  +\S", page.source(span)[3:300]):
            found.append(_Shown(span, "table"))
    found += (_Shown(span, "table") for span in document.tables)
    found += (_Shown(span, "quote") for span in document.quotes)
    found += (_Shown(Span(each.start, each.end), "list") for each in document.lists)
    found += (_Shown(Span(each.start, each.end), "heading") for each in document.headings)
    return sorted(found)


def _kinds(page: Page) -> frozenset[str]:
    return frozenset(each.kind for each in _shown(page))


def _suspects(page: Page) -> list[_Suspect]:
    hits = list(page.search(_POINTER))[:20]
    shown = _shown(page) if hits else []
    return [suspect for hit in hits if (suspect := _suspect(page, hit, shown))]


def _suspect(page: Page, hit: Hit, shown: list[_Shown]) -> _Suspect | None:
    group, s = "side" if hit.match["side"] else "first_side", hit.sentence
    side, kind = hit.match[group], _KINDS[hit.match["noun"] or hit.match["last_noun"]]
    at = bisect_left(shown, s.sentence.start, key=lambda each: each.span.start)
    before, after = shown[:at][::-1], shown[at:]
    named, other = (before, after) if side == "above" else (after, before)
    if not other or other[0].kind != kind or any(x.kind in _MAY_BE[kind] for x in named):
        return None
    right, place = "below" if side == "above" else "above", other[0].span
    names = tuple(_NAME.findall(s.text))
    if _CHANGES.search(s.prose) or not all(name in page.source(place) for name in names):
        names = ()
    message = f"This says {quoted(side)}, but the {kind} is {right}, {PLACE}."
    candidate = replace(
        page.at_words(hit.span(group), message),
        related=Span(place.start, place.start + len(page.source(place).partition("\n")[0])),
        fix=Fix(f'Write "{right}"', (replaced(hit.words(group)[0], right),)),
    )
    return _Suspect(candidate, side, kind, names)


def _shown_on_other_side(page: Page) -> Iterator[Candidate]:
    """Docs often point into the next section, so that side of the page must have no such thing."""
    found = [(own, each) for own, some in page.by_section(_suspects) for each in some][:20]
    kinds = list(page.by_section(_kinds)) if found else []
    text = page.document.source.text
    for own, (candidate, side, kind, names) in found:
        start, end = (0, own.start) if side == "above" else (own.end, len(text))
        has_none = all(
            some.isdisjoint(_MAY_BE[kind]) for other, some in kinds if start <= other.start < end
        )
        if has_none or (names and all(text.find(name, start, end) < 0 for name in names)):
            yield candidate.moved(own.start, own.first)


CHECKS = (Check(_shown_on_other_side, advice="Say the side on which it stands, or move it back."),)
