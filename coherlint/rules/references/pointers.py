"""Words that point at a place in the page, such as "above" or "the following command"."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote

from coherlint.document import Link, Section, Span, Word
from coherlint.document.memo import memoised
from coherlint.document.moving import moved_span
from coherlint.document.sections import CachedSection
from coherlint.document.targets import Targets, key
from coherlint.regex import regex
from coherlint.results import Fix
from coherlint.rules.candidate import PLACE, Candidate
from coherlint.rules.page import CODE, Page
from coherlint.rules.references import numbered_references, sides
from coherlint.rules.rule import Check
from coherlint.rules.word_edits import quoted, replaced

_NAMED_SECTION = regex(
    r"""(?:["“](?P<a>[^\s"“”][^"“”\n]{2,59})["”] section|section ["“](?P<b>[^"”\n]{3,60})["”]"""
    r"|the (?P<c>[A-Z][\w-]+(?: [\w-]+){0,3}) section),? \(?(?P<side>above|below)\b"
)
_SIDE = regex(r"\b(?:above|below)\b(?=[.,;:)]|$| (?:for|to|on|and|if|in|about|\())")
_PROMISE = regex(
    r"(?m)(?:\b[Tt]he following(?! (?:(?:sub)?section|chapter|topics|pages|ways|method))(?: \w+)?"
    r"|as follows|like (?:this|so)"
    r"|shown below|[Ff]or example)(?=[^\n]{0,60}:$)"
)
_CODE_PROMISE = regex(r"following (?:command|code|snippet|line|output|script)$")
_LABELS_CODE = regex(r"Example|`?[\w./-]++(?<=[a-z])(?:(?<=\.\w\w)|(?<=\.\w{3})|(?<=\.html))")
"""A heading such as "Example" or the name of a file."""
_LABEL = regex(
    r"""<a (?:name|id)=["']([^"'\s]{1,200}+)|\.\. _([\w.-]{1,200}+):$"""
    r"|\[(?:\[|#)([\w:.-]{1,200}+)[\],]",
    re.M,
)
_REF_ROLE = regex(r":ref:`(?:[^`<]{0,200}+<([^`<>]{1,200}+)>|([^`<]{1,200}+))`")
_LONGEST_GAP = 10


class _Pointer(NamedTuple):
    target: str
    span: Span
    side: Word
    """Its "above" or "below"."""


def _named_sections(page: Page) -> Iterator[Candidate]:
    named = [(own, each) for own, some in page.by_section(_section_names) for each in some][:20]
    titles = [
        (heading, *_title_keys(heading.text[:200])) for heading in page.document.headings if named
    ]
    for own, pointer in named:
        name, terms = _title_keys(pointer.target)
        same = [heading for heading, title, _ in titles if title == name]
        alike = [heading for heading, _, words in titles if terms <= words]
        if len(same) == 1 == len(alike):
            yield from _at_wrong_side(
                page, own, pointer, same[0].text, page.at_heading(same[0], "").span
            )
        elif not alike and _mentions(page, name) == 1 and not page.document.anchors.may_have_more:
            span = moved_span(pointer.span, own.start)
            yield page.at_words(span, f"This page has no section {quoted(pointer.target)}.")


@memoised
def _title_keys(title: str) -> tuple[str, frozenset[str]]:
    return key(title), frozenset(key(word)[:5] for word in title.split() if len(word) > 3)


def _mentions(page: Page, name: str) -> int:
    return sum(text.count(name) for _, text in page.by_section(_source_key))


def _source_key(page: Page) -> str:
    return key(page.document.source.text)


def _section_names(page: Page) -> list[_Pointer]:
    found = []
    for hit in page.search(_NAMED_SECTION) if _has_side(page) else ():
        group = next(name for name in "abc" if hit.match[name])
        if CODE not in hit.match[group] and hit.words(group)[0].style != "link":
            found.append(_Pointer(hit.match[group], hit.span(group), hit.words("side")[0]))
    return found


def _has_side(page: Page) -> bool:
    return "above" in page.document.source.text or "below" in page.document.source.text


def _wrong_sides(page: Page) -> Iterator[Candidate]:
    pointers = [(own, each) for own, some in page.by_section(_links_with_sides) for each in some]
    wanted = {pointer.target for _, pointer in pointers}
    places: dict[str, list[tuple[str, Span]]] = defaultdict(list)
    for own, targets in page.by_section(_targets) if pointers else ():
        for name in wanted.intersection(targets):
            title, span = targets[name]
            places[name].append((title, moved_span(span, own.start)))
    for own, pointer in pointers:
        # A label at the end of one section and the heading of the next may have one name.
        found = places[pointer.target]
        if found and found[-1][1].start - found[0][1].end < _LONGEST_GAP:
            yield from _at_wrong_side(page, own, pointer, *found[-1])


def _at_wrong_side(
    page: Page, own: CachedSection, pointer: _Pointer, title: str, place: Span
) -> Iterator[Candidate]:
    word = pointer.side
    side = "above" if place.start < own.start + word.start else "below"
    if side != word.text and word.text not in title.lower():
        word = word._replace(start=word.start + own.start, end=word.end + own.start)
        message = f"This says {quoted(word.text)}, but {quoted(title)} is {side}, {PLACE}."
        yield replace(
            page.at_words(Span(word.start, word.end), message),
            related=place,
            fix=Fix(f'Write "{side}"', (replaced(word, side),)),
            advice="Say the side on which it stands, or leave the word out.",
        )


def _targets(page: Page) -> dict[str, tuple[str, Span]]:
    """The title and the place for each key that a link may have."""
    document = page.document
    found = {
        key(label[label.lastindex or 0]): (label[label.lastindex or 0], Span(*label.span()))
        for label in _LABEL.finditer(document.source.text)
        if not document.is_code(label.start())
    }
    for heading in document.headings:
        found |= dict.fromkeys(
            Targets(document).keys, (heading.text, page.at_heading(heading, "").span)
        )
    return {name: place for name, place in found.items() if name}


def _links_with_sides(page: Page) -> list[_Pointer]:
    """The word must be in a link's text or right after it."""
    if not _has_side(page):
        return []
    links = [link for link in page.document.links if link.target.startswith("#")]
    if not page.document.has_bracket_links:
        roles = _REF_ROLE.finditer(page.document.source.text)
        links += (Link(f"#{role[1] or role[2]}", *role.span()) for role in roles)
    links.sort(key=lambda link: link.end)
    found = []
    for hit in page.search(_SIDE) if links else ():
        word = hit.words()[0]
        at = bisect_left(links, word.start - len(" section, "), key=lambda link: link.end)
        if link := next((x for x in links[at : at + 2] if _stands_beside(page, x, word)), None):
            name = key(unquote(link.target[1:]).removeprefix("user-content-"))
            found.append(_Pointer(name, Span(link.start, link.end), word))
    return found


def _stands_beside(page: Page, link: Link, word: Word) -> bool:
    between = page.source(Span(link.end, word.start)).strip(' \n*_"(,')
    return link.start < word.start and (word.end < link.end or between in ("", "section"))


def _lead_ins(page: Page) -> Iterator[Candidate]:
    sections = page.document.sections
    following = {id(section): after for section, after in pairwise(sections)}
    reported = None
    for hit in page.search(_PROMISE):
        s, after = hit.sentence, following.get(id(hit.sentence.section))
        if (
            s is reported
            or s.after
            or s.block.kind != "paragraph"
            or not page.document.is_blank(s.block.end, s.section.end)
        ):
            continue
        # A deeper heading or a tab may be what it leads in to, but a heading is no command.
        ends = after is None or (
            after.headings != s.section.headings and after.headings[-1].level <= _level(s.section)
        )
        if after and _LABELS_CODE.match(after.title):
            continue
        if ends or (
            after and after.headings != s.section.headings and _CODE_PROMISE.search(hit.match[0])
        ):
            reported = s
            candidate = page.at_words(
                hit.span(), f"This says {quoted(hit.match[0])}, but nothing follows it."
            )
            window = Span(candidate.window.start, s.section.end - (after is not None))
            yield replace(candidate, window=window)


def _level(section: Section) -> int:
    return section.headings[-1].level if section.headings else 0


CHECKS = (
    Check(_named_sections),
    Check(_wrong_sides),
    Check(_lead_ins),
    *sides.CHECKS,
    *numbered_references.CHECKS,
)
