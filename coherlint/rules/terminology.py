"""The `terminology` rule."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from coherlint.document import Edit, Heading, Span
from coherlint.document.moving import moved_span
from coherlint.document.sections import CachedSection
from coherlint.index.project import Project
from coherlint.results import Fix
from coherlint.rules.abbreviations import early_abbreviations
from coherlint.rules.candidate import PLACE, Candidate
from coherlint.rules.page import LONGEST_SENTENCE, Page
from coherlint.rules.project_spellings import page_verdicts, place_of_spelling, rarer_spellings
from coherlint.rules.rival_spellings import Verdict, has_inner_capital, plain
from coherlint.rules.rule import Check, Rule
from coherlint.rules.spellings import (
    AS_NAME,
    Tally,
    Use,
    Vocabulary,
    joined,
    key_of,
    masked,
    own_heading,
    tally_of,
    terms_in_heading,
    uses_in,
)

_INLINE_CODE = re.compile(r"`([\w-]{2,40})`")


class _Place(NamedTuple):
    use: Use
    written: str
    span: Span
    style: str
    """That of its first word, or "heading"."""


def _tally(section: Page) -> Tally:
    return tally_of(section.document.sections[0])


def _spellings(page: Page, accepted: tuple[str, ...], project: Project | None) -> list[Candidate]:
    tally = joined(own for _, own in page.by_section(_tally))
    if project:
        found = project.ask(
            rarer_spellings, tally.words, tally.keys.hex(), tally.shapes.hex(), *accepted
        )
    else:
        found = page_verdicts(Vocabulary(tally), accepted)
    if not found:
        return []
    by_use = {verdict.use: verdict for verdict in found}
    keys = frozenset(key_of(verdict.preferred) for verdict in found)
    places = [
        place._replace(span=moved_span(place.span, own.start))
        for own, some in page.by_section(_places, keys)
        for place in some
    ]
    terms: dict[str, list[tuple[_Place, Verdict]]] = defaultdict(list)
    for place in places:
        if (verdict := by_use.get(place.use)) and not _is_meant(place, verdict, page):
            terms[key_of(place.written).removesuffix("s")].append((place, verdict))
    return [_candidate(page, faults, places, project) for faults in terms.values()]


def _places(section: Page, keys: frozenset[str]) -> list[_Place]:
    """Where the terms stand that the section's tally counts."""
    found = []
    if not any(_tally(section)):
        return []
    if heading := own_heading(section.document.sections[0]):
        found += _in_heading(section, heading, keys)
    for s in section.sentences:
        letters = key_of(s.text)
        if s.block.kind == "quote" or len(s.text) > LONGEST_SENTENCE or not any(key in letters for key in keys):
            continue
        text = masked(s.text)
        chunks = text.split(" ")
        for at, spelling, noun in uses_in(text):
            if key_of(spelling) in keys:
                start = sum(map(len, chunks[:at])) + at + chunks[at].startswith("(")
                end = start + len(spelling.removesuffix(AS_NAME))
                words = s.words_between(start, end)
                rest = re.search(r"['’]s$", words[-1].text)
                span = Span(words[0].start, words[-1].end - 2 * bool(rest))
                found.append(_Place(Use(spelling, noun), text[start:end], span, words[0].style))
    return found


def _in_heading(section: Page, heading: Heading, keys: frozenset[str]) -> Iterator[_Place]:
    for term in terms_in_heading(heading):
        if key_of(term) in keys:
            pattern = re.compile(rf"(?<![\w`-]){term}(?![\w`-])")
            if found := pattern.search(section.document.source.text, heading.start, heading.end):
                yield _Place(Use(term), term, Span(*found.span()), "heading")


def _is_meant(place: _Place, verdict: Verdict, page: Page) -> bool:
    """A label of an interface, the name of something linked, or code that lacks its markup."""
    written = place.written
    if place.style == "emphasis" and written[0].isupper():
        return not has_inner_capital(verdict.preferred)
    if place.style == "link" and written.islower() and not verdict.preferred.islower():
        return True
    return bool(verdict.times) and written in page.all_matches(_INLINE_CODE)


def _respelt(place: _Place, preferred: str) -> str:
    """A capital stays, unless it is the fault."""
    if preferred.islower() and place.written[0].isupper() and place.written.lower() != preferred:
        return preferred[0].upper() + preferred[1:]
    return preferred


def _candidate(
    page: Page, faults: list[tuple[_Place, Verdict]], places: list[_Place], project: Project | None
) -> Candidate:
    place, verdict = next((f for f in faults if f[0].style != "heading"), faults[0])
    preferred = verdict.preferred
    same = (p.span for p in places if preferred in (p.written, plain(p.written)))
    related, elsewhere = next(same, None), None
    if project and verdict.times and not related:
        elsewhere = project.ask(place_of_spelling, preferred)
    where = f" {PLACE}" if related or elsewhere else ""
    if not verdict.times:
        reason = f'the project accepts "{preferred}"'
    elif verdict.times == 1:
        reason = f'it is "{preferred}"{where or " elsewhere"}'
    else:
        reason = f'it is "{preferred}" {verdict.times} times{where and ", as"}{where}'
    more = f" and {len(faults) - 1} more" if len(faults) > 1 else ""
    edits = tuple(
        Edit(*p.span, _respelt(p, v.preferred))
        for p, v in faults
        if p.style not in ("link", "heading") and page.source(p.span).split() == p.written.split()
    )
    return replace(
        page.at_words(place.span, f'[{verdict.kind}{"+" if verdict.is_clear else "-"}] "{place.written}" here{more}, but {reason}.'),
        related=related,
        elsewhere=elsewhere,
        fix=Fix(f'Write "{preferred}"', tuple(dict.fromkeys(edits))) if edits else None,
    )


RULE = Rule(
    name="terminology",
    message="This term is spelt in another way elsewhere.",
    advice="Keep to one spelling. To settle which, add it to the `accept` setting.",
    what="One term in two spellings, or an abbreviation that is used before it is spelt out.",
    exactly="A term with other capitals, hyphens or spaces than elsewhere in the project; an "
    "abbreviation before the place that spells it out",
    why="Readers wonder whether two things are meant, and a search finds only one of them.",
    example="The client is written in TypeScript. You need no Typescript compiler to use it.",
    fixed="The client is written in TypeScript. You need no TypeScript compiler to use it.",
    related="The other use of the term",
    checks=(
        Check(_spellings),
        Check(early_abbreviations, advice="Spell it out where the page first uses it."),
    ),
)
