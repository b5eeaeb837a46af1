"""Find an abbreviation that a page uses before the place that spells it out."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from coherlint.document import Span
from coherlint.document.moving import moved_span
from coherlint.english.function_words import FUNCTION_WORDS
from coherlint.regex import regex
from coherlint.rules.candidate import PLACE, Candidate
from coherlint.rules.page import Hit, Page
from coherlint.rules.terms.spellings import masked

_MOST_CHECKED = 100
"""Each costs a search of the page."""
_ABBREVIATION = regex(r"(?<![\w./-])([A-Z][a-z]?[A-Z]{1,6}+)s?(?![\w/-]|\.\w)")
_IN_BRACKETS = regex(r" \(([^()\n]{5,80})\)")
_STANDS_FOR = regex(r",? \(?(?:which )?(?:stands for|is short for|short for) ([\w -]{5,80})")


class _Mentions(NamedTuple):
    first: dict[str, Span]
    """Each abbreviation's first use."""
    spelt_out: dict[str, tuple[str, Span]]
    """Its words, and the use that they stand beside."""


def _spells(words: list[str], short: str) -> bool:
    """Small words may go without a letter."""
    initials = "".join(word[0] for word in words).upper()
    of_content = "".join(word[0] for word in words if word.lower() not in FUNCTION_WORDS).upper()
    return short.upper() in (initials, of_content)


def _long_form(hit: Hit) -> str:
    """As in "role-based access control (RBAC)", or the other way round."""
    short, before, after = hit.match[1], hit.before, hit.after
    if before.endswith(" (") and after[:1] in (")", ",", ";"):
        words = [*re.finditer(r"[^\s-]+", before[:-2])]
        for size in range(2, min(len(words), len(short) + 3) + 1):
            if _spells([word[0] for word in words[-size:]], short):
                return before[words[-size].start() : -2]
    elif found := _IN_BRACKETS.match(after) or _STANDS_FOR.match(after):
        words = [*re.finditer(r"[^\s-]+", found[1])]
        for size in range(2, len(words) + 1):
            if _spells([word[0] for word in words[:size]], short):
                return found[1][: words[size - 1].end()]
    return ""


def _is_used(hit: Hit) -> bool:
    """Not in a quotation, a link or a label."""
    s = hit.sentence
    is_own = s.block.kind != "quote" and hit.match[1] in masked(s.text)
    return is_own and s.text.count(" ") >= 3 and hit.words()[0].style != "link"


def _mentions(section: Page) -> _Mentions:
    found = _Mentions({}, {})
    for hit in section.search(_ABBREVIATION):
        short, s = hit.match[1], hit.sentence
        if s.listing or short in found.spelt_out:
            continue
        if words := _long_form(hit):
            found.spelt_out[short] = words, hit.span()
        elif short not in found.first and _is_used(hit):
            found.first[short] = hit.span()
    return found


def _folded(text: str) -> str:
    return " ".join(text.lower().replace("-", " ").split())


def _source(section: Page) -> str:
    return _folded(section.document.source.text)


def early_abbreviations(page: Page, accepted: tuple[str, ...]) -> Iterator[Candidate]:
    first: dict[str, Span] = {}
    spelt_out: dict[str, tuple[str, Span]] = {}
    for own, mentions in page.by_section(_mentions):
        for short in mentions.first:
            if short not in first:
                first[short] = moved_span(mentions.first[short], own.start)
        for short in mentions.spelt_out:
            words, span = mentions.spelt_out[short]
            spelt_out.setdefault(short, (words, moved_span(span, own.start)))
    for short in sorted(first.keys() & spelt_out.keys() - {*accepted})[:_MOST_CHECKED]:
        use, (words, definition) = first[short], spelt_out[short]
        s = page.sentence_at(use.start)
        if not s or definition.start < s.sentence.end:
            continue
        is_taken_up = s.after and s.after.sentence.start == definition.start and not s.closes_block
        if not (is_taken_up or _stands_before(page, words, s.sentence.end)):
            message = f'"{short}" is used here, but only spelt out {PLACE}, as "{words}".'
            yield replace(page.at_words(use, message), related=definition)


def _stands_before(page: Page, words: str, end: int) -> bool:
    """A title or an earlier sentence may have the words without their abbreviation."""
    words = _folded(words).removesuffix("s")
    for own, text in page.by_section(_source):
        if own.end > end:
            return words in _folded(page.source(Span(own.start, end)))
        if words in text:
            return True
    return False
