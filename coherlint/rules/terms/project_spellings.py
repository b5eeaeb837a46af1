"""What the rest of a project says of the spellings of one page."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import compress, islice

from coherlint.errors import InputError
from coherlint.index.project import Index, query
from coherlint.readers import source_of
from coherlint.rules.candidate import Elsewhere
from coherlint.rules.terms.rival_spellings import (
    Uses,
    Verdict,
    departures,
    has_rivals,
    totals_of,
    verdicts,
)
from coherlint.rules.terms.spelling_table import Entry, SpellingTable
from coherlint.rules.terms.spellings import SPELLINGS, PageSpellings, Tally, joined, key_of

_NOTHING = SpellingTable(joined([]))
_uses = lru_cache(2048)(Entry.uses)
_Counts = tuple[Entry, ...]
"""A term in the page; or in the page, in the project, and in the page as the index has it."""


def page_verdicts(own: SpellingTable, accepted: Sequence[str]) -> list[Verdict]:
    """For a page that has no project."""
    return _verdicts(own.varied, (own,), accepted)


def _verdicts(
    keys: set[str], vocabularies: Sequence[SpellingTable], accepted: Sequence[str]
) -> list[Verdict]:
    def counts(key: str) -> _Counts:
        return tuple([vocabulary.entry(key) for vocabulary in vocabularies])

    settled: dict[str, list[str]] = defaultdict(list)
    for spelling in filter(str.isascii, filter(key_of, accepted)):
        settled[key_of(spelling)].append(spelling)
    settled = {f"{key}s": [f"{own}s" for own in some] for key, some in settled.items()} | settled
    found: list[Verdict] = []
    for key, spellings in settled.items():
        found += departures(vocabularies[0].entry(key).uses(), spellings)
    for key in keys - settled.keys():
        if _has_rivals(term := counts(key)):
            found += _term_verdicts(term, counts(_inflected(key)))
    return sorted(found, key=repr)


def _inflected(word: str) -> str:
    return word[:-1] if word[-1] in "sS" else f"{word}s"


def _everywhere(counts: _Counts) -> Uses:
    own, project, indexed = counts if len(counts) > 1 else counts * 3
    return _uses(project) if own == indexed else _uses(project) - _uses(indexed) + _uses(own)


@lru_cache(4096)
def _has_rivals(term: _Counts) -> bool:
    return has_rivals(_uses(term[0]), _everywhere(term))


@lru_cache(1024)
def _term_verdicts(term: _Counts, inflected: _Counts) -> tuple[Verdict, ...]:
    """The singular and the plural count together, so that neither is sent the other's way."""
    uses = _everywhere(term)
    totals, more = totals_of(uses), totals_of(_everywhere(inflected))
    for word in totals:
        totals[word] += more[_inflected(word)]
    return tuple(verdicts(_uses(term[0]), uses, totals))


def _pages(index: Index) -> dict[str, PageSpellings]:
    return index.facts(SPELLINGS, index.checked_pages())


def _vocabulary(index: Index) -> SpellingTable:
    return SpellingTable(joined(page.tally for page in index.derived(_pages).values()))


@query
def rarer_spellings(
    index: Index, page: str, words: str, keys: str, shapes: str, *accepted: str
) -> list[Verdict]:
    """It takes the page's tally, with its bytes in hexadecimal."""
    own = indexed = SpellingTable(Tally(words, bytes.fromhex(keys), bytes.fromhex(shapes)))
    if not (known := index.derived(_pages).get(page)):
        indexed = _NOTHING
    elif known.tally != own.tally:
        indexed = SpellingTable(known.tally)
    project = index.derived(_vocabulary)
    shared = compress(own.compounds, map(project.keys.__contains__, own.compounds))
    terms = {*own.keys.values(), *map(project.keys.__getitem__, shared)}
    if own is indexed:
        terms = {key for key in terms & project.varied if _has_rivals((project.entry(key),))}
    return _verdicts(terms, (own, project, indexed), accepted)


@query
def place_of_spelling(index: Index, page: str, spelling: str) -> Elsewhere | None:
    """Its first place in the other pages."""
    first = index.derived(_first_places, spelling)
    return next((place for place in first if place.page != page), None)


def _first_places(index: Index, spelling: str) -> list[Elsewhere]:
    """In two pages, since one of them may be the page that asks."""
    return [*islice(_places(index, spelling), 2)]


def _places(index: Index, spelling: str) -> Iterator[Elsewhere]:
    """The index does not keep the place of each word, so it is sought in the page's source."""
    written = re.escape(spelling).replace(r"\ ", r"\s++")
    if spelling.islower():
        written = f"[{spelling[0]}{spelling[0].upper()}]{written[1:]}"
    pattern = re.compile(rf"(?<![\w`/.#-]){written}(?![\w`/-]|\.\w)")
    for name, (tally, prose) in index.derived(_pages).items():
        if not tally.may_have(spelling):
            continue
        try:
            source = source_of(index.text(name) or "", name)
        except InputError:
            continue
        offsets = memoryview(prose).cast("I")
        for start, end in zip(offsets[::2], offsets[1::2], strict=True):
            if found := pattern.search(source.text, start, end):
                yield Elsewhere(name, source.range(*found.span()))
                break
