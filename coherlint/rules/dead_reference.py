"""The `dead-reference` rule."""

import os
import re
from bisect import bisect_left
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote

from coherlint.document import Link, Section, Span, Word
from coherlint.document.targets import Targets, key
from coherlint.results import Finding
from coherlint.rules.page import CODE, Candidate, Page, Repair
from coherlint.rules.rule import Check, Confirm, Needs, ReadPage, Rule
from coherlint.rules.word_edits import quoted, replaced

_OTHER_PAGE = re.compile(r"(?![a-zA-Z][\w+.-]*:|[/\\@~])[^#?]+\.\w{2,8}#.+")
_FOOTNOTE = re.compile(r"(?<=[^\s\\\[(/^*+?=|-])\[\^(?!a-z|A-Z|0-9)[\w-]{1,40}\](?![*+?{\w\[])")
_REFERENCE = re.compile(
    r"(?<![^\s(])\[(?P<text>[^\[\]\n]{2,80})\]\[(?P<label>[^\W\d][\w -]{1,40})\](?![\w\[(])"
)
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
_MOST_SEARCHED = 200
_FEWEST_GENERATED = 3
"""When this many of a page's anchors are unknown, and most are, its site makes them another way."""


def _anchors(page: Page) -> Iterator[Candidate]:
    links = [link for link in page.document.links if link.target.startswith("#")]
    targets = Targets(page.document) if links else None
    if not targets or not (dead := [link for link in links if not targets.has(link.target[1:])]):
        return
    unknown = len({link.target for link in dead})
    is_generated = unknown >= _FEWEST_GENERATED and 2 * unknown > len(
        {link.target for link in links}
    )
    before = page.previous and Targets(page.previous.document)
    seen = set()
    for link in dead:
        if link.target in seen and link.target not in page.source(Span(link.start, link.end)):
            continue  # one definition serves them all
        seen.add(link.target)
        candidate = _at_link(page, link, _missing_here(page, link))
        if (is_generated or page.document.anchors.may_have_more) and not (
            before and before.has(link.target[1:])
        ):
            candidate.exemption = "a site generator may supply the target"
        yield candidate


def _missing_here(page: Page, link: Link) -> str:
    if page.document.has_bracket_links:
        return f"links to {quoted(link.target)}, but this page has no such heading"
    return f"refers to {quoted(link.target[1:])}, but this page has no such heading or target"


def _links_to_other_pages(page: Page) -> Iterator[Candidate]:
    for link in page.document.links:
        if "#" in link.target and _OTHER_PAGE.fullmatch(link.target):
            name, _, fragment = link.target.partition("#")
            candidate = _at_link(
                page,
                link,
                f"links to {quoted('#' + fragment)}, but {quoted(name)} has no such heading",
            )
            candidate.fact = link.target
            yield candidate


def _join(read_page: ReadPage) -> Confirm:
    @lru_cache(256)
    def targets(folder: Path, target: str) -> Targets | None:
        document = read_page(folder / "page", Path(target))
        return Targets(document) if document and not document.anchors.may_have_more else None

    def confirm(path: Path, finding: Finding, fact: str) -> Finding | None:
        name, _, fragment = fact.partition("#")
        folder = Path(os.path.realpath(path)).parent if path.is_symlink() else path.parent
        found = targets(path.parent, os.path.normpath(folder / unquote(name)))
        return finding if found and not found.has(fragment) else None

    return confirm


def _may_link_to(text: str, names: Collection[str]) -> bool:
    text = unquote(text)
    return len(names) > _MOST_SEARCHED or any(f"{name}#" in text for name in names)


def _at_link(page: Page, link: Link, what: str) -> Candidate:
    return page.at_words(Span(link.start, link.end), f"This {what}.")


def _undefined(page: Page) -> Iterator[Candidate]:
    """A footnote or a reference with a definition is no longer in the text."""
    if not page.document.has_bracket_links:
        return
    hits = [(hit, "footnote") for hit in page.search(_FOOTNOTE)]
    # Two capitalised words in brackets are mostly tags.
    references = [
        h
        for h in page.search(_REFERENCE)
        if not (h.match["text"][0] + h.match["label"][0]).isupper() or CODE in h.match["text"]
    ]
    if len({hit.match["label"] for hit in references}) < _FEWEST_GENERATED:
        hits += [(hit, "link") for hit in references]
    for hit, what in hits:
        span, label = hit.span(), hit.match[0][hit.match[0].rindex("[") :]
        is_escaped = "\\" in page.source(Span(span.start - 1, span.end))
        candidate = page.at_words(span, f"The {what} {quoted(label)} is not defined on this page.")
        if is_escaped or page.document.anchors.may_have_more:
            candidate.exemption = "it is escaped, or a site generator may define it"
        yield candidate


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
                candidate.repair = Repair(f'Write "{side}"', (replaced(word, side),))
                yield candidate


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
            candidate.window = Span(candidate.window.start, s.section.end - (after is not None))
            yield candidate


def _level(section: Section) -> int:
    return section.headings[-1].level if section.headings else 0


RULE = Rule(
    name="dead-reference",
    message="This points at something that is not there.",
    advice="Point it at what is there now, or put back what it points at.",
    what='An anchor, footnote or section that is not there; "above" for what is below; '
    "a lead-in to nothing.",
    exactly='An anchor, footnote or section that is not there, "above" for what is below, a'
    " lead-in to nothing",
    why="A rename or a deletion breaks it far from the edit, and readers search in vain.",
    example="# Retrying\n\nA failed job is [retried](#retries) three times.",
    fixed="# Retrying\n\nA failed job is [retried](#retrying) three times.",
    checks=(
        *map(Check, (_anchors, _undefined, _named_sections, _wrong_sides, _lead_ins)),
        Check(_links_to_other_pages, Needs.OTHER_PAGES),
    ),
    join=_join,
    may_depend_on=_may_link_to,
)
