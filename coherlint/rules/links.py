"""Links, footnotes and references whose target is not there."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote

from coherlint.document import Document, Link, Span
from coherlint.document.targets import Targets, is_among
from coherlint.index.facts import Fact
from coherlint.index.project import Index, Project, query
from coherlint.rules.candidate import Candidate
from coherlint.rules.page import CODE, Page
from coherlint.rules.rule import Check, Scope
from coherlint.rules.word_edits import quoted

_OTHER_PAGE = re.compile(r"(?![a-zA-Z][\w+.-]*:|[/\\@~])[^#?]+\.\w{2,8}#.+")
_FOOTNOTE = re.compile(r"(?<=[^\s\\\[(/^*+?=|-])\[\^(?!a-z|A-Z|0-9)[\w-]{1,40}\](?![*+?{\w\[])")
_REFERENCE = re.compile(
    r"(?<![^\s(])\[(?P<text>[^\[\]\n]{2,80})\]\[(?P<label>[^\W\d][\w -]{1,40})\](?![\w\[(])"
)
_FEWEST_GENERATED = 3
"""When this many of a page's anchors are unknown, and most are, its site makes them another way."""


def _anchors(page: Page, previous: Page | None) -> Iterator[Candidate]:
    links = [link for link in page.document.links if link.target.startswith("#")]
    targets = Targets(page.document) if links else None
    if not targets or not (dead := [link for link in links if not targets.has(link.target[1:])]):
        return
    unknown = len({link.target for link in dead})
    is_generated = unknown >= _FEWEST_GENERATED and 2 * unknown > len(
        {link.target for link in links}
    )
    before = previous and Targets(previous.document)
    seen = set()
    for link in dead:
        if link.target in seen and link.target not in page.source(Span(link.start, link.end)):
            continue  # one definition serves them all
        seen.add(link.target)
        candidate = _at_link(page, link, _missing_here(page, link))
        if (is_generated or page.document.anchors.may_have_more) and not (
            before and before.has(link.target[1:])
        ):
            candidate = candidate.exempt("a site generator may supply the target")
        yield candidate


def _missing_here(page: Page, link: Link) -> str:
    if page.document.has_bracket_links:
        return f"links to {quoted(link.target)}, but this page has no such heading"
    return f"refers to {quoted(link.target[1:])}, but this page has no such heading or target"


def _target_keys(document: Document) -> list[str] | None:
    """None if a site generator may add more."""
    return None if document.anchors.may_have_more else Targets(document).keys


def _linked_pages(document: Document) -> list[str]:
    links = (link.target for link in document.links if _OTHER_PAGE.fullmatch(link.target))
    return sorted({unquote(target.partition("#")[0]) for target in links})


_TARGETS, _LINKED = Fact(_target_keys), Fact(_linked_pages)


def _resolved(page: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(page), path))


@query
def _is_dead(index: Index, page: str, target: str) -> bool:
    path, _, fragment = target.partition("#")
    keys = index.fact(_TARGETS, _resolved(page, unquote(path)))
    return keys is not None and not is_among(fragment, keys)


def _links_to_other_pages(page: Page, project: Project) -> Iterator[Candidate]:
    for link in page.document.links:
        if _OTHER_PAGE.fullmatch(link.target) and project.ask(_is_dead, link.target):
            name, _, fragment = link.target.partition("#")
            what = f"links to {quoted('#' + fragment)}, but {quoted(name)} has no such heading"
            yield _at_link(page, link, what)


def linking_to(now: Index, before: Index, changed: frozenset[str]) -> Iterator[str]:
    changed = frozenset(x for x in changed if now.fact(_TARGETS, x) != before.fact(_TARGETS, x))
    for page, paths in now.facts(_LINKED, now.pages() if changed else ()).items():
        if any(_resolved(page, path) in changed for path in paths):
            yield page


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
            candidate = candidate.exempt("it is escaped, or a site generator may define it")
        yield candidate


CHECKS = (Check(_anchors), Check(_undefined), Check(_links_to_other_pages, Scope.PROJECT))
