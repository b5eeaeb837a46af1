"""Take a sentence apart into a figure or a default, and what is said to have it."""

from collections.abc import Iterator
from typing import NamedTuple

from coherlint.document.terms import stem
from coherlint.english.function_words import SMALL
from coherlint.english.numbers import CARDINALS, FREQUENCIES, MULTIPLIERS
from coherlint.english.statements import (
    BOUNDS,
    CONDITIONS,
    CONTEXTUAL,
    NUMBERED,
    SETTINGS,
    SWITCHES,
    WITHOUT_SUBJECT,
)
from coherlint.english.units import PROSE_UNITS
from coherlint.regex import regex

_LONGEST_SENTENCE = 250
_MOST_FIGURES = 2
_CUES = (CARDINALS.keys() | FREQUENCIES.keys() | {"default", "defaults"}) - {"zero"}
_DIGIT = regex(r"[0-9]")
_TOKEN = regex(r"`[^`]*+`|\d++(?:,\d{3})++(?!\d)|\w++(?:[./:'’]\w++)*+|[^\w\s.-]")
_NUMBER = regex(r"`?(\d{1,15}(?:,\d{3}){0,4}(?:\.\d{1,6})?) ?([a-z%]*)`?")
_YEAR = regex(r"(?:19|20)\d\d")
_ARITHMETIC = frozenset("=+*<>^\\{}[]")
_AFTERTHOUGHT = regex(r"; |, (?=(?:so|and|but|which|after which) )|,? because ")
_QUALIFYING = regex(r"[\d`]|\b(?:if|when|unless|only|except|for|on|in)\b")
_IGNORED = SMALL | {*",:()", "always", "automatically", "currently", "only", "set", "value"}


class Claim(NamedTuple):
    subject: tuple[str, ...]
    """The stems of the other words, in alphabetical order."""
    dimension: str
    value: str
    """The same for equal amounts, however they are written."""
    start: int
    end: int
    """Where the figure stands in the sentence."""


class _Figure(NamedTuple):
    tokens: range
    dimension: str
    value: str


def claims_in(sentence: str) -> list[Claim]:
    """One for each figure of a statement that can be understood alone."""
    lower = sentence.lower()
    if len(lower) > _LONGEST_SENTENCE or not lower.endswith(".") or sentence[0].islower():
        return []
    if _CUES.isdisjoint(lower[:-1].replace("-", " ").replace(",", "").split()):
        return [*_claims(sentence)] if _DIGIT.search(lower) else []
    return [*_claims(sentence)]


def _claims(sentence: str) -> Iterator[Claim]:
    tokens = [*_TOKEN.finditer(sentence)]
    words = [token[0] if token[0][0] == "`" else token[0].lower() for token in tokens]
    if not words or not _ARITHMETIC.isdisjoint(words) or _lacks_subject(words):
        return
    figures = [*_figures(words, [token[0] for token in tokens])]
    taken = {at for figure in figures for at in figure.tokens}
    for figure in figures if len(figures) <= _MOST_FIGURES else ():
        start, end = tokens[figure.tokens[0]].start(), tokens[figure.tokens[-1]].end()
        cut, stop = _AFTERTHOUGHT.search(sentence, end), len(tokens)
        if cut and not _QUALIFYING.search(sentence, cut.end()):
            stop = sum(token.start() < cut.start() for token in tokens)
        if _is_condition(words[: figure.tokens.start]) or not CONTEXTUAL.isdisjoint(words[:stop]):
            continue
        subject = {
            stem(word) if word.isalpha() else word
            for at, word in enumerate(words[:stop])
            if at not in taken and word not in _IGNORED and word not in PROSE_UNITS
        }
        if len(subject) >= 2:
            subject |= {other.value for other in figures if other is not figure}
            yield Claim(tuple(sorted(subject)), figure.dimension, figure.value, start, end)


def _lacks_subject(words: list[str]) -> bool:
    after_comma = words[0] in SETTINGS or words[0] == "by"
    opening = words[words.index(",") + 1 :] if after_comma and "," in words else words
    return not opening or opening[0] in WITHOUT_SUBJECT


def _is_condition(before: list[str]) -> bool:
    """As in "With 4 workers, ..." and "... if it has 4 workers"."""
    if "," in before:
        before = before[len(before) - before[::-1].index(",") :]
    elif not before or before[0] in SETTINGS:
        return True
    return not CONDITIONS.isdisjoint(before)


def _figures(words: list[str], written: list[str]) -> Iterator[_Figure]:
    at, has_default = 0, "default" in words or "defaults" in words
    while at < len(words):
        before = words[at - 1] if at else ""
        is_name = before in NUMBERED or (at > 1 and written[at - 1].istitle())
        figure = None if is_name else _amount(words, at)
        if figure and not figure.dimension:
            is_counted = any(word.endswith("s") for word in words[figure.tokens.stop :][:2])
            figure = figure if before in BOUNDS or is_counted else None
        if figure := figure or (_default(words, at) if has_default else None):
            yield figure
        at = figure.tokens.stop if figure else at + 1


def _amount(words: list[str], start: int) -> _Figure | None:
    word, at, unit = words[start], start + 1, ""
    if found := _NUMBER.fullmatch(word.lower()):
        amount, unit = float(found[1].replace(",", "")), found[2]
    elif word in FREQUENCIES and start:
        return _Figure(range(start, at), "times", str(FREQUENCIES[word]))
    elif word in CARDINALS:
        amount = CARDINALS[word]
    else:
        return None
    while at < len(words) and not unit:
        if words[at] in MULTIPLIERS:
            amount *= MULTIPLIERS[words[at]]
        elif words[at] in CARDINALS and not found and amount % 10 == 0:
            amount += CARDINALS[words[at]]
        elif words[at] in PROSE_UNITS or words[at] == "times":
            unit = words[at]
        else:
            break
        at += 1
    if not unit and at == start + 1 and (word == "one" or _YEAR.fullmatch(word)):
        return None
    _, dimension, size = PROSE_UNITS.get(unit, (unit, unit, 1))
    is_known = unit in PROSE_UNITS or unit in ("", "times")
    return _Figure(range(start, at), dimension, f"{amount * size:.12g}") if is_known else None


def _default(words: list[str], at: int) -> _Figure | None:
    """As in "defaults to `json`", "the default format is `json`" and "is off by default"."""
    word, before, rest = words[at], words[max(0, at - 2) : at], words[at + 1 : at + 3]
    is_last = not rest or rest[0] in ",;(" or rest == ["by", "default"]
    is_stated = before[-1:] in (["is"], ["are"]) or before in (["defaults", "to"], ["set", "to"])
    value = word.strip("`\"'").lower()
    if is_last and is_stated and (value in SWITCHES or word[0] == "`"):
        return _Figure(range(at, at + 1), "", SWITCHES.get(value, value))
    return None


def are_equal(first: str, second: str, dimension: str) -> bool:
    """A year is also 12 months or 52 weeks, and a megabyte is also 1,000 kilobytes."""
    if dimension in ("time", "size") and first != second:
        low, high = sorted(map(float, (first, second)))
        return high <= low * (1.015 if dimension == "time" else 1.025)
    return first == second
