"""Words that point at a place in the page, such as "above" or "the following command"."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from coherlint.document import Link, Section, Span, Word
from coherlint.document.targets import Targets, key
from coherlint.results import Fix
from coherlint.rules.candidate import Candidate
from coherlint.rules.page import CODE, Page
from coherlint.rules.rule import Check
from coherlint.rules.word_edits import quoted, replaced

_NAMED_SECTION = re.compile(
    r"""(?:["“](?P<a>[^"”\n]{3,60})["”] section|section ["“](?P<b>[^"”\n]{3,60})["”]"""
    r"|the (?P<c>[A-Z][\w-]+(?: [\w-]+){0,3}) section),? \(?(?P<side>above|below)\b"
)
_SIDE = re.compile(r"\b(?:above|below)\b(?=[.,;:)]|$| (?:for|to|on|and|if|in|about|\())")
_PROMISE = re.compile(
    r"(?m)(?:\b[Tt]he following(?! (?:(?:sub)?section|chapter|topics|pages|ways|method))(?: \w+)?"
    r"|as follows|like (?:this|so)"
    r"|shown below|[Ff]or example)(?=[^\n]{0,60}:$)"
)
_CODE_PROMISE = re.compile(r"following (?:command|code|snippet|line|output|script)$")


def _named_sections(page: Page) -> Iterator[Candidate]:
    hits = list(page.search(_NAMED_SECTION))[:20]
    text = key(page.document.source.text) if hits else ""
    for hit in hits:
        group = next(name for name in "abc" if hit.match[name])
        name = hit.match[group]
        if (
            CODE in name
            or hit.words(group)[0].style == "link"
            or page.document.anchors.may_have_more
        ):
            continue
        terms = {key(word)[:5] for word in name.split() if len(word) > 3}
        titles = ({key(word)[:5] for word in h.text[:200].split()} for h in page.document.headings)
        if text.count(key(name)) == 1 and not any(terms <= title for title in titles):
            yield page.at_words(hit.span(group), f"This page has no section {quoted(name)}.")


def _wrong_sides(page: Page) -> Iterator[Candidate]:
    """The word must be in a link's text or right after it, or the link must follow it at once."""
    links = [link for link in page.document.links if link.target.startswith("#")]
    targets, ends = None, [link.end for link in links]
    for hit in page.search(_SIDE) if links else ():
        word = hit.words()[0]
        at = bisect_left(ends, word.start - len(" section, "))
        link = next((x for x in links[at : at + 2] if _stands_beside(page, x, word)), None)
        targets = targets or Targets(page.document)
        if link and len(found := targets.headings(link.target[1:])) == 1:
            side = "above" if found[0].start < word.start else "below"
            if side != word.text and word.text not in found[0].text.lower():
                message = f"This says {quoted(word.text)}, but {quoted(found[0].text)} is {side}."
                candidate = page.at_words(Span(word.start, word.end), message)
                yield replace(candidate, fix=Fix(f'Write "{side}"', (replaced(word, side),)))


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
        if after and after.title.startswith("Example"):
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


CHECKS = (Check(_named_sections), Check(_wrong_sides), Check(_lead_ins))
