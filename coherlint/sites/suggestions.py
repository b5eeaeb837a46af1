"""Name what a dead link probably meant, where one candidate is clearly the nearest."""

import posixpath
import re
from collections.abc import Collection, Iterable, Sequence

from coherlint.document.slugs import SLUGS, asciidoctor_slug, github_slug, key
from coherlint.document.structure import LinkKind
from coherlint.document.targets import Outline, Title
from coherlint.index.project import Index
from coherlint.sites.pages import pages_with
from coherlint.sites.paths import folder_of, is_page_name, is_there, is_within, named, stem_of

_ALIKE, _LEAD = 0.75, 0.1
_MOST_CHOICES = 3000


def nearest(wanted: str, choices: Iterable[str]) -> str:
    from difflib import SequenceMatcher

    own = key(wanted)[:100]
    matcher, scores = SequenceMatcher(b=own), [(0.0, ""), (0.0, "")]
    for choice in sorted(set(choices) - {wanted})[:_MOST_CHOICES]:
        matcher.set_seq1(other := key(choice)[:100])
        if matcher.real_quick_ratio() >= _ALIKE - _LEAD <= matcher.quick_ratio():
            scores.append((matcher.ratio() + (other == own), choice))
    (second, _), (best, choice) = sorted(scores)[-2:]
    return choice if best >= max(_ALIKE, second + _LEAD) else ""


def nearest_target(
    wanted: str, kind: LinkKind, now: Sequence[Outline], before: Sequence[Outline], slugs: str
) -> str:
    """If an edit replaced just the wanted heading with another, that one is meant."""

    def written(title: Title) -> str:
        if title.anchor or kind == "name":
            return title.anchor or title.text
        return (asciidoctor_slug if kind == "xref" else SLUGS.get(slugs, github_slug))(title.text)

    new, old = ({written(t) for own in some for t in own.titles} for some in (now, before))
    if len(new - old) == 1 and [*map(key, old - new)] == [key(wanted)]:
        return (new - old).pop()
    ids = {x for own in now for x in (*own.anchors.names, *own.anchors.labels) if "{" not in x}
    ids = {x for x in ids if kind == "name" or " " not in x}
    return nearest(wanted, {key(own): own for own in (*sorted(new), *sorted(ids))}.values())


def is_misspelt(wanted: str, found: str) -> bool:
    """An id that a generator makes from a heading mostly holds all of it."""
    return bool(found) and key(found) not in key(wanted)


def new_home(index: Index, wanted: str, besides: Collection[str], root: str) -> str:
    """The one other page that has a target whose name is too long to be there by chance."""
    pages = [x for x in pages_with(index, wanted, "") if x not in besides and is_within(x, root)]
    is_distinct = len(re.findall(r"[^\W_]+", wanted)) > 2
    return pages[0] if is_distinct and len(pages) == 1 else ""


def nearest_file(index: Index, name: str) -> str:
    """The one file of that name in another folder, or with a like name in the same folder."""
    own = posixpath.basename(name).lower()
    if index.before and index.before.files.is_file(name):
        new = [x for x in index.changed if not index.before.files.is_file(x)]
        if len(same := [x for x in new if index.text(x) == index.before.text(name)]) == 1:
            return same[0]
    alike = [x for x in named(index, stem_of(name)) if is_there(index, x)]
    beside = [x for x in alike if folder_of(x) == folder_of(name) and is_page_name(x)]
    moved = [x for x in alike if posixpath.basename(x).lower() == own]
    if len(found := beside or moved) == 1 and (beside or stem_of(own) not in ("index", "readme")):
        return found[0]
    siblings = {stem_of(x): x for x in index.pages() if folder_of(x) == folder_of(name)}
    found_name = siblings.get(nearest(stem_of(name), siblings), "") if is_page_name(name) else ""
    return found_name if found_name and is_there(index, found_name) else ""
