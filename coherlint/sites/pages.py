"""What each page offers to links, and which pages are built into one."""

import os
import posixpath
import stat
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from coherlint.document import Document
from coherlint.document.memo import Memo
from coherlint.document.targets import Ids, Outline, Targets, key, names_of, outline_of
from coherlint.errors import InputError
from coherlint.index.facts import Fact
from coherlint.index.project import Index
from coherlint.readers import read
from coherlint.regex import regex
from coherlint.sites.paths import folder_of, is_page_name, joined, named, stem_of
from coherlint.sites.references import FORMATS, Reference, references

_MOST_PARTS = 2000
_START_OF_PATH = regex(r".*[$}]|(?:\.\.?/|[@~]\w*/|/)*")
"""What stands for a folder that only the generator knows."""
_PART_OF_FILE = regex(r"(?<=\.\w\w)(\w*)[:#].*")


def _outline(document: Document) -> Outline | None:
    return outline_of(document) if document.format in FORMATS else None


def _outward(document: Document) -> list[Reference]:
    """Those that the page alone does not answer."""
    ids, every = Targets(document).ids, {own for own, _, _ in references(document)}
    return sorted(own for own in every if own.path or not ids.has(own.fragment))


OUTLINE, REFERENCES = Fact(_outline), Fact(_outward)


class Whole(NamedTuple):
    """Some pages with all that they include."""

    outlines: dict[str, Outline]
    is_complete: bool
    """Whether each file was found, and has no text that a generator adds."""

    def ids(self, index: Index, besides: str) -> Ids:
        others = {name: own for name, own in self.outlines.items() if name != besides}
        content = tuple((name, own.format) for name, own in others.items())
        return index.derived(_memo).get(content, Ids, [*others.values()])


def whole(index: Index, page: str, without: str = "") -> Whole:
    """The includes of the page `without` are not followed."""
    return index.derived(_whole, (page,), page, without if _has_includes(index, page) else "")


def included(index: Index, page: str, includes: Sequence[str]) -> Whole:
    """What a page takes in, without the page."""
    found = [_included_files(index, page, path) for path in includes]
    parts = index.derived(_whole, tuple(name for some in found for name in some), page, page)
    outlines = {name: own for name, own in parts.outlines.items() if name != page}
    return Whole(outlines, parts.is_complete and all(found))


def hosts(index: Index, page: str) -> list[str]:
    """The pages that include this one, at any depth, and the symbolic links to it."""
    found, table = [page], index.derived(_includers)
    for name in found:
        found += [host for host in table.get(name, ()) if host not in found][:_MOST_PARTS]
    return found[1:]


def outlines(index: Index) -> dict[str, Outline]:
    return index.derived(_outlines)


def pages_with(index: Index, name: str, besides: str) -> list[str]:
    """The pages that have a heading, an id or a label with these letters and digits."""
    return [page for page in index.derived(_by_key).get(key(name), ()) if page != besides]


def keys_of(outline: Outline) -> Iterator[str]:
    yield from (key(spelling) for title in outline.titles for spelling in title.spellings)
    yield from map(key, names_of(outline))


def _memo(index: Index) -> Memo:
    return Memo()


def _has_includes(index: Index, page: str) -> bool:
    outline = index.fact(OUTLINE, page)
    return bool(outline and outline.anchors.includes)


def _whole(index: Index, names: Iterable[str], top: str, without: str) -> Whole:
    pending, found, is_complete = [*dict.fromkeys(names)], {}, True
    for name in pending:
        outline = index.derived(_outline_as, name, posixpath.splitext(top)[1])
        if outline is None or len(pending) > _MOST_PARTS:
            is_complete = False
            continue
        found[name] = outline
        if name == without:
            continue
        is_complete &= not outline.anchors.generators
        for path in outline.anchors.includes:
            parts = _included_files(index, name, path)
            is_complete &= bool(parts)
            pending += [part for part in parts if part not in pending]
    return Whole(found, is_complete)


def _outline_as(index: Index, name: str, suffix: str) -> Outline | None:
    """A file such as `links.inc` has the format of the page that includes it."""
    if is_page_name(name):
        return index.fact(OUTLINE, name)
    if name.endswith((".txt", ".inc", ".in", ".ad")) and (text := index.text(name)) is not None:
        with suppress(InputError):
            return _outline(read(text, f"part{suffix}"))
    return None


def _included_files(index: Index, page: str, path: str) -> list[str]:
    """Generators look in folders of their own, so any file whose path ends alike may be meant."""
    path = _PART_OF_FILE.sub(r"\1", path[:500])
    if index.files.is_file(beside := joined(folder_of(page), path)):
        return [beside]
    start = _START_OF_PATH.match(path)
    tail = "/" + path[start.end() if start else 0 :].rpartition(":")[2].lstrip("/")
    return [name for name in named(index, stem_of(tail)) if f"/{name}".endswith(tail)]


def _outlines(index: Index) -> dict[str, Outline]:
    return {name: own for name, own in index.facts(OUTLINE, index.pages()).items() if own}


def _includers(index: Index) -> dict[str, list[str]]:
    table, root = defaultdict(list), index.files.root
    for page, outline in outlines(index).items():
        for path in outline.anchors.includes:
            for name in _included_files(index, page, path):
                table[name].append(page)
        if (status := index.files.status(page)) and stat.S_ISLNK(status.st_mode):
            real = os.path.relpath(os.path.realpath(root / page), root)
            table[real.replace(os.sep, "/")].append(page)
    return table


def _by_key(index: Index) -> dict[str, list[str]]:
    table = defaultdict(list)
    for page, outline in outlines(index).items():
        for own in set(keys_of(outline)):
            table[own].append(page)
    return table
