"""Tell from their pages and headings whether two statements are about the same thing."""

import posixpath
from collections.abc import Collection, Sequence
from itertools import product

from coherlint.document.terms import stem
from coherlint.english.common_words import is_common
from coherlint.english.function_words import FUNCTION_WORDS, SMALL
from coherlint.english.statements import GENERAL_HEADINGS, OPPOSITES, VARIANTS
from coherlint.regex import regex

_NUMBERING = regex(r"(?i)^(?:step |chapter )?\d{1,2}(?:\.\d{1,2})*[.):]? (?=[a-z])")
_WORD = regex(r"`[^`]*+`|\w++(?:\.\w++)*+(?:\(\))?")
_IDENTIFIER = regex(r"[`_.(\d]|[a-z][A-Z]")
_VERSION = regex(r"(?i)\bv\d++|\d++[._-]\d++|\d{3,}+|\d++\.x")
_HISTORY = regex(
    r"(?i)(?<![a-z])(?:change|history|news|release|blog|posts|archive|migrat|upgrad|whats.?new)"
)
_FEWEST_TELLING_WORDS = 3
"""With fewer, as in "The limit is 5 MB", it takes the heading to say what is meant."""


def are_other_editions(first: str, second: str) -> bool:
    """Whether two pages are copies for other versions, languages or parts, or tell of the past."""
    if _VERSION.findall(first) != _VERSION.findall(second):
        return True
    if posixpath.basename(first).split(".")[0] == posixpath.basename(second).split(".")[0]:
        return True
    return any(_HISTORY.search(name) for name in (first, second))


def are_other_entries(
    first: Sequence[str], second: Sequence[str], subject: Collection[str], is_definite: bool
) -> bool:
    """Whether the headings above two statements with this subject make them about two things."""
    said = {word.strip("`") for word in subject}
    ours, theirs = ([_words(heading) for heading in path] for path in (first, second))
    own = _only_in(ours, theirs, said), _only_in(theirs, ours, said)
    if any(_IDENTIFIER.search(word) or word.lower() in VARIANTS for word in own[0] | own[1]):
        return True
    if not all(own):
        return False
    if is_definite and len(said - {"default"}) < _FEWEST_TELLING_WORDS:
        return True
    if all(any(map(_is_name, words)) for words in own):
        return True
    if first[-1] == second[-1] and said.isdisjoint(ours[-1]):
        return True
    return any(
        a.keys() & b.keys() and own[0] & {*a.values()} and own[1] & {*b.values()}
        for a, b in product(ours, theirs)
    )


def _is_name(word: str) -> bool:
    return not is_common(word.lower()) or word.lower().removesuffix("s") in OPPOSITES


def _words(heading: str) -> dict[str, str]:
    """By their stems."""
    words = _WORD.findall(_NUMBERING.sub("", heading))
    return {
        stem(word.lower()) if word.isalpha() else word.strip("`"): word
        for word in words
        if word.lower() not in FUNCTION_WORDS and word.lower() not in SMALL
    }


def _only_in(path: list[dict[str, str]], other: list[dict[str, str]], said: set[str]) -> set[str]:
    known = said.union(*other)
    return {
        word
        for heading in path
        for key, word in heading.items()
        if key not in known and word.lower() not in GENERAL_HEADINGS
    }
