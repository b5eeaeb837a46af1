"""Decide whether a link is dead, in each site and each larger page that its page is a part of."""

import posixpath
from collections.abc import Sequence
from typing import NamedTuple, cast

from coherlint.document.structure import LinkKind
from coherlint.document.targets import Outline, key
from coherlint.index.project import Index, query
from coherlint.sites.detection import site_of
from coherlint.sites.excerpts import is_excerpt
from coherlint.sites.pages import OUTLINE, Whole, hosts, included, outlines, pages_with, whole
from coherlint.sites.paths import is_page_name, is_within
from coherlint.sites.references import Reference
from coherlint.sites.site import Located, State
from coherlint.sites.suggestions import is_misspelt, nearest, nearest_file, nearest_target, new_home

PART, BARE = "part", "bare"
"""A page whose markup says that it is a part of more, and one that merely may be."""


_PIPED = "stdin.md"
"""The name of a text whose folder is not known."""


class Verdict(NamedTuple):
    state: State
    lacks_file: bool = False
    nearest: str = ""
    """What the link probably meant."""
    or_here: bool = False
    """Whether it also works if the linking page has the target, which is not looked up here."""


class _Question(NamedTuple):
    page: str
    reference: Reference
    standing: str
    includes: Sequence[str]


@query
def generator_of(index: Index, page: str) -> tuple[str, str]:
    """Its name, and its way of making ids."""
    site = site_of(index, page)
    return site.name, site.slugs


@query
def judge(
    index: Index, page: str, kind: str, path: str, fragment: str, standing: str, *includes: str
) -> Verdict:
    """With no path, the page itself is known to lack the target, and `includes` are its own."""
    if path and posixpath.basename(page) == _PIPED and not index.files.is_file(page):
        return Verdict(State.UNKNOWN)
    reference = Reference(cast(LinkKind, kind), path, fragment)
    return index.derived(_judge, _Question(page, reference, standing, includes))


@query
def judge_definition(index: Index, page: str, label: str, *includes: str) -> State:
    """Of the label of a Markdown reference that the page does not define."""
    for parts in (included(index, page, includes), *_wholes(index, hosts(index, page), page)):
        others = (own for name, own in parts.outlines.items() if name != page)
        if any(key(label) in map(key, own.anchors.definitions) for own in others):
            return State.FOUND
        if not parts.is_complete:
            return State.UNSEEN
    return max(site_of(index, name).defined(page, label) for name in (page, *hosts(index, page)))


def _judge(index: Index, question: _Question) -> Verdict:
    verdict, (page, reference, *_) = _in_one_state(index, question), question
    before = index.before
    if verdict.lacks_file and verdict.state is State.DEAD and index.derived(is_excerpt):
        verdict = verdict._replace(state=State.UNSEEN)
    if (
        before
        and State.DEAD < verdict.state <= State.UNSEEN
        and _can_add_no_more(index, before, page)
        and _in_one_state(before, question).state is State.FOUND
    ):
        verdict = verdict._replace(state=State.DEAD)
    if verdict.state > State.UNLIKELY:
        return verdict
    found = _suggestion(index, page, reference, verdict)
    if verdict.state is State.UNLIKELY and not is_misspelt(reference.fragment, found):
        return verdict
    moved = "" if verdict.lacks_file else _moved_to(index, page, reference)
    return verdict._replace(state=State.DEAD, nearest=moved or found)


def _can_add_no_more(now: Index, before: Index, page: str) -> bool:
    """Whether what the edit removed cannot have become something that is generated."""
    same_site = site_of(now, page).additions == site_of(before, page).additions
    return same_site and not now.derived(_gained_generators, before)


def _gained_generators(now: Index, before: Index) -> bool:
    new, old = (
        {
            markup
            for own in index.facts(OUTLINE, now.changed).values()
            if own
            for markup in (*own.anchors.generators, *own.anchors.includes, *own.anchors.objects)
        }
        for index in (now, before)
    )
    return not new <= old


def _in_one_state(index: Index, question: _Question) -> Verdict:
    page, reference, *_ = question
    if not reference.path:
        return Verdict(_without_path(index, question))
    state, names = _located(index, page, reference)
    if state is not State.FOUND or not reference.fragment:
        return Verdict(state, lacks_file=state is not State.FOUND)
    return max(_in_file(index, page, name, reference) for name in names)


def _located(index: Index, page: str, reference: Reference) -> Located:
    """A path in an included file counts from that file, or from the page that includes it."""
    own = site_of(index, page).locate(page, reference)
    if own.state >= State.UNKNOWN:
        return own
    others = (site_of(index, host).locate(host, reference) for host in hosts(index, page))
    return max([own, *others], key=lambda located: located.state)


def _in_file(index: Index, page: str, name: str, reference: Reference) -> Verdict:
    if name == page:
        return Verdict(site_of(index, page).added(page, reference), or_here=True)
    if not is_page_name(name):
        return Verdict(State.UNKNOWN)
    site, parts = site_of(index, page), whole(index, name, page)
    is_same_site = site is site_of(index, name)
    state = _among(index, parts, page, reference, site.slugs if is_same_site else "")
    if state is State.FOUND:
        return Verdict(state)
    state = max(state, site_of(index, name).added(name, reference))
    larger = _wholes(index, hosts(index, name), page) if reference.kind == "xref" else []
    state = max([state, *(_among(index, own, page, reference) for own in larger)])
    return Verdict(state, or_here=any(page in own.outlines for own in (parts, *larger)))


def _without_path(index: Index, question: _Question) -> State:
    page, reference, standing, includes = question
    site = site_of(index, page)
    if reference.kind == "label":
        return site.shared(page, reference)
    state = _among(index, included(index, page, includes), page, reference)
    if state is State.FOUND or not index.files.holds(page):
        return state
    for name in (page, *(larger := hosts(index, page))):
        own = site_of(index, name)
        state = max(state, own.shared(name, reference), own.added(name, reference))
    state = max(
        [state, *(_among(index, own, page, reference) for own in _wholes(index, larger, page))]
    )
    if standing == PART and not larger and not site.builds_alone(page):
        return max(state, State.UNSEEN)
    if standing == BARE and not larger and pages_with(index, reference.fragment, page):
        return max(state, State.UNKNOWN)
    return state


def _wholes(index: Index, pages: Sequence[str], without: str) -> list[Whole]:
    return [whole(index, name, without) for name in pages]


def _among(index: Index, parts: Whole, page: str, reference: Reference, slugs: str = "") -> State:
    """The index may have an older text of the linking page, so that is left out."""
    others = [own for name, own in parts.outlines.items() if name != page]
    if others and parts.ids(index, page).has(reference.fragment, slugs):
        return State.FOUND
    may_add = any(makes_id(own, reference) for own in others)
    return State.UNSEEN if may_add or not parts.is_complete else State.DEAD


def makes_id(outline: Outline, reference: Reference) -> bool:
    """Whether markup in a page, or a layout that is given its front matter, may make the id."""
    if reference.kind == "name":
        return False
    return bool(outline.anchors.objects) or (
        bool(outline.front_matter) and key(reference.fragment) in key(outline.front_matter)
    )


def _moved_to(index: Index, page: str, reference: Reference) -> str:
    if reference.kind not in ("address", "xref") or page.endswith(".rst"):
        return ""
    site = site_of(index, page)
    sought = _located(index, page, reference).names if reference.path else ()
    name = new_home(index, reference.fragment, (page, *sought), site.root)
    path = name and site.written(page, name, reference)
    return path and f"{path}#{reference.fragment}"


def _suggestion(index: Index, page: str, reference: Reference, verdict: Verdict) -> str:
    site = site_of(index, page)
    if reference.kind == "label":
        others = (x for name, x in outlines(index).items() if is_within(name, site.root))
        return nearest(reference.fragment, (x for own in others for x in own.anchors.labels))
    if not reference.path or verdict.or_here:
        return ""
    name = _located(index, page, reference).names[0]
    if not verdict.lacks_file:
        now, old = (
            [*whole(own, name, page).outlines.values()] if own else []
            for own in (index, index.before)
        )
        return nearest_target(reference.fragment, reference.kind, now, old, site.slugs)
    found = nearest_file(index, name)
    return site.written(page, found, reference) if found and found != page else ""
