"""What the rest of a project says of the spellings of one page."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import compress, islice

from coherlint.errors import InputError
from coherlint.index.project import Index, query
from coherlint.readers import source_of
from coherlint.rules.candidate import Elsewhere
from coherlint.rules.rival_spellings import Uses, Verdict, departures, totals_of, verdicts
from coherlint.rules.spellings import SPELLINGS, PageSpellings, Tally, Vocabulary, joined, key_of

_NOTHING = Vocabulary(joined([]))


def page_verdicts(
    own: Vocabulary,
    accepted: Iterable[str],
    project: Vocabulary = _NOTHING,
    indexed: Vocabulary = _NOTHING,
) -> list[Verdict]:
    """`indexed` is the page as `project` counts it, which may be an older text."""
    settled: dict[str, list[str]] = {}
    for spelling in accepted:
        if spelling.isascii():
            settled.setdefault(key_of(spelling), []).append(spelling)
    keys = {*own.varied(), *settled, *(f"{key}s" for key in settled)}
    if project is not _NOTHING:
        shared = compress(own.checksums, map(project.keys.__contains__, own.checksums))
        keys.update(own.keys.values(), map(project.keys.__getitem__, shared))

    def everywhere(key: str) -> Uses:
        if project is _NOTHING:
            return own.uses(key)
        if indexed is own or indexed.uses(key) == own.uses(key):
            return project.uses(key)
        return Counter(project.uses(key)) - Counter(indexed.uses(key)) + Counter(own.uses(key))

    found: list[Verdict] = []
    for key in keys:
        if key in settled:
            found += departures(own.uses(key), settled[key])
        elif key.removesuffix("s") in settled:
            found += departures(own.uses(key), [f"{word}s" for word in settled[key[:-1]]])
        elif len(uses := everywhere(key)) > 1 and len(totals := totals_of(uses)) > 1:
            # The singular and the plural must come to the same verdict.
            inflected = totals_of(everywhere(key[:-1] if key[-1] == "s" else f"{key}s"))
            for word in totals:
                totals[word] += inflected[word[:-1] if key[-1] == "s" else f"{word}s"]
            found += verdicts(own.uses(key), uses, totals)
    return sorted(found, key=repr)


def _pages(index: Index) -> dict[str, PageSpellings]:
    return index.facts(SPELLINGS, index.checked_pages())


def _vocabulary(index: Index) -> Vocabulary:
    return Vocabulary(joined(page.tally for page in index.derived(_pages).values()))


@query
def rarer_spellings(
    index: Index, page: str, words: str, keys: str, shapes: str, *accepted: str
) -> list[Verdict]:
    """It takes the page's tally, with its bytes in hexadecimal."""
    own = indexed = Vocabulary(Tally(words, bytes.fromhex(keys), bytes.fromhex(shapes)))
    if not (known := index.derived(_pages).get(page)):
        indexed = _NOTHING
    elif known.tally != own.tally:
        indexed = Vocabulary(known.tally)
    return page_verdicts(own, accepted, index.derived(_vocabulary), indexed)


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
