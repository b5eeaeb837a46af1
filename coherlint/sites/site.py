"""What all sites share. With no generator, a page is shown by a forge such as GitHub."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from enum import IntEnum
from typing import Any, NamedTuple

from coherlint.document.targets import key
from coherlint.index.project import Index
from coherlint.regex import regex
from coherlint.sites.pages import outlines, pages_with
from coherlint.sites.paths import (
    PAGE_SUFFIXES,
    folder_of,
    folders_above,
    is_asciidoc,
    is_gone,
    is_page_name,
    is_there,
    is_within,
    joined,
    named,
    scripts,
    stem_of,
)
from coherlint.sites.references import Reference

_LANGUAGE = regex(r"(?<![^/.])[a-z]{2}(?:[-_][a-zA-Z]{2,4})?[/.]")
_FOR_THE_FORGE = regex(r"(?:^|/)(?:README|CONTRIBUTING|SECURITY|SUPPORT)\.\w+$", re.I)
_COPIED_ELSEWHERE = regex(r"(?i)template|\{\{|(?:^|/)(?:fixtures?|testdata|skeleton|tests?/[^/]+)/")
_SERVED = regex(r"(?i)\.(?:x?html?|php|aspx?|pdf)$")


class State(IntEnum):
    """What is known of a target. Of two ways to read a link, the higher one counts."""

    DEAD = 0
    UNLIKELY = 1
    """The generator may make it, though no markup asks for it. It is dead if one is like it."""
    UNSEEN = 2
    """No file has it, but the generator may make it. It is dead if an edit has just removed it."""
    UNKNOWN = 3
    FOUND = 4


class Located(NamedTuple):
    state: State
    names: tuple[str, ...] = ()
    """The files that were found, or else those that were sought."""


class Site:
    name = "forge"
    slugs = ""
    """How it makes the id of a heading, if that is known exactly."""

    def __init__(self, index: Index, root: str = "") -> None:
        """`root` is the folder of its pages."""
        self.index, self.root = index, root

    @property
    def additions(self) -> object:
        """Its settings that decide what it can add to the files."""
        return None

    def has_page(self, page: str) -> bool:
        return is_within(page, self.root) and not is_asciidoc(page)

    def locate(self, page: str, reference: Reference) -> Located:
        """The file that a link's path means."""
        path = reference.path
        if reference.kind != "address" or _COPIED_ELSEWHERE.search(page):
            return Located(State.UNKNOWN)
        # Any folder above may be the root of a site that is built elsewhere.
        folders = [*folders_above(page)] if path.startswith("/") else [folder_of(page)]
        names = [joined(folder, path) for folder in reversed(folders)]
        if found := self.existing(names):
            return found
        if path.startswith("/") and not is_there(self.index, names[0].partition("/")[0]):
            return Located(State.UNKNOWN)
        if is_page_name(path):
            is_overlaid = self.is_overlaid(page, names[0])
            return Located(State.UNKNOWN) if is_overlaid else self.missing(names[:1])
        if found := self.existing(source for name in names for source in sources_of(name)):
            return found
        if _FOR_THE_FORGE.search(page) and not _SERVED.search(path) and path[0] != "/":
            return self.missing(names)
        return Located(State.UNKNOWN)

    def shared(self, page: str, reference: Reference) -> State:
        """Of a target that no file is named for, and that the page lacks."""
        if reference.kind in ("label", "crossref"):
            return State.UNKNOWN
        is_joined = pages_with(self.index, reference.fragment, page) and re.search(
            r"\bpandoc\b", scripts(self.index)
        )
        return State.UNKNOWN if is_joined else State.DEAD

    def added(self, page: str, reference: Reference) -> State:
        """Of a target that the source of a page lacks."""
        return State.DEAD

    def defined(self, page: str, label: str) -> State:
        """Of the label of a Markdown reference. A file of definitions alone is added to others."""
        for name, outline in outlines(self.index).items():
            is_shared = name != page and not (outline.has_prose or outline.titles)
            if is_shared and key(label) in map(key, outline.anchors.definitions):
                return State.FOUND
        return State.DEAD

    def builds_alone(self, page: str) -> bool:
        """Whether it is sure to make a page of its own from a file that looks like a part."""
        return False

    def written(self, page: str, name: str, reference: Reference) -> str:
        """The path by which such a link would lead to a file."""
        path = posixpath.relpath(f"/{name}", f"/{folder_of(page)}")
        return posixpath.splitext(path)[0] if reference.kind == "page" else path

    def existing(self, names: Iterable[str]) -> Located | None:
        found = tuple(name for name in dict.fromkeys(names) if is_there(self.index, name))
        return Located(State.FOUND, found) if found else None

    def missing(self, names: Iterable[str], may_be_made: object = False) -> Located:
        sought = tuple(names)
        if not all(is_gone(self.index, name) for name in sought):
            return Located(State.UNKNOWN)
        return Located(State.UNSEEN if may_be_made else State.DEAD, sought)

    def is_overlaid(self, page: str, name: str) -> bool:
        """A translation is mostly laid over the English pages when it is built."""
        others = self.translations(name) if _LANGUAGE.search(page) else None
        return bool(others and any("/en/" in f"/{other}" for other in others.names))

    def translations(self, name: str) -> Located | None:
        """A generator shows a page in another language where it has no translation."""
        plain, others = _LANGUAGE.sub("", name), named(self.index, stem_of(name))
        return self.existing(other for other in others if _LANGUAGE.sub("", other) == plain)


def sources_of(address: str) -> Iterator[str]:
    """The pages that may be served at an address such as `guide/setup.html` or `guide/setup/`."""
    stem = address.removesuffix(".html")
    stems = [stem, *(joined(stem, own) for own in ("index", "_index", "README"))]
    if posixpath.basename(stem) == "index":
        stems.append(joined(folder_of(stem), "README"))
    return (own + suffix for own in stems for suffix in PAGE_SUFFIXES)


def read_yaml(index: Index, name: str) -> dict[str, Any] | None:
    """Each scalar is a string, and tags are passed over. None if it is no mapping."""
    import yaml

    with suppress(yaml.YAMLError, RecursionError, ValueError):
        settings = yaml.load(index.text(name) or "", yaml.BaseLoader)
        return settings if isinstance(settings, dict) else None
    return None
