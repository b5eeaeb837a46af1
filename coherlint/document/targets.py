"""Look up a link's fragment on a page, whichever site generator makes its ids."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from coherlint.document.memo import Memo, memoised
from coherlint.document.sections import CachedSection, cached_sections
from coherlint.document.slugs import SLUGS, fills, fits, is_plain, key, key_of_spelling, spellings
from coherlint.document.structure import Anchors, Document, Heading
from coherlint.regex import regex

__all__ = ["Ids", "Outline", "Targets", "Title", "is_always_there", "key", "names_of", "outline_of"]

_ALWAYS_THERE = regex(
    r"(?i)\W*|_?top|readme|(?:markdown-)?toc(?:_[\d.]+)?|l\d+(?:c\d+)?(?:-l?\d+(?:c\d+)?)?"
    r"|(?:user-content-)?fn(?:ref)?(?:[:_-].+|\d.*)|_?footnote(?:s|def|ref)?(?:[-_].+)?"
    r"|__(?:tabbed|code|span|comments|consent).*|(?:_|-+|id|section-|index-)\d+|[/!:^?].*"
    r"|.*[=\ue000-\ue004$].*|.*\{(?!\d++\}).*"
)
"""What forges and generators add to any page, routes of scripts, and templates."""
_PREFIX = regex(r"\A(?:user-content|markdown-header|markdown-toc)-")
_COPY = regex(r"(.+[_-]|.*\D)(\d{1,4})", re.S)
_FRONT_MATTER_TITLE = regex(r"(?m)^(?:title|id|slug) ?[:=](.*)")


class Title(NamedTuple):
    text: str
    anchor: str | None
    spellings: tuple[str, ...]
    is_plain: bool


class Outline(NamedTuple):
    """All that a page has for links to point at."""

    format: str
    titles: list[Title]
    anchors: Anchors
    front_matter: str
    has_prose: bool


def outline_of(document: Document) -> Outline:
    return document.derived.get(_outline, _outline, document)


def is_always_there(fragment: str) -> bool:
    return bool(_ALWAYS_THERE.fullmatch(fragment))


class Ids:
    """The ids of a page, or of several that are built into one."""

    def __init__(self, outlines: Sequence[Outline], id_prefixes: Iterable[str] = ()) -> None:
        self.titles = [title for outline in outlines for title in outline.titles]
        self._outlines = outlines
        self._prefixes = [*id_prefixes, *(x for own in outlines for x in own.anchors.id_prefixes)]
        self._is_asciidoc = any(outline.format == "AsciiDoc" for outline in outlines)
        self._by_key = _table(title.spellings for title in self.titles)
        self.memo = Memo()
        """For what follows from these ids alone."""

    def has(self, fragment: str, slugs: str = "") -> bool:
        """`slugs` names the way in which the site makes ids, if that is known."""
        return self.memo.get((fragment, slugs), self._has, fragment, slugs)

    def _has(self, fragment: str, slugs: str) -> bool:
        name = _name(fragment)
        for title in (self.titles[at] for at in self.numbers(fragment)):
            if title.anchor and not self._names_title(name, title.anchor):
                continue
            if not (slugs and title.is_plain):
                return True
            if re.fullmatch(r"(?:[_-]\d+)?", name.removeprefix(SLUGS[slugs](title.text))):
                return True
        return (
            any(fits(name, own, False) for _, own in self._names.get(_key(name), ()))
            or is_always_there(fragment)
            or any(fills(_key(name), spelling) for spelling in self._with_variables)
            or any(self.numbers(name.removeprefix(prefix)) for prefix in self._prefixes)
        )

    def numbers(self, fragment: str) -> list[int]:
        """Of the titles that it may mean."""
        if found := self._fitting(name := _name(fragment)):
            return found
        # GitHub counts the second copy of a heading as 1, and some generators as 2.
        copies = self._fitting(copy[1]) if (copy := _COPY.fullmatch(name)) else []
        return copies[max(1, int(copy[2]) - 1) : int(copy[2]) + 1] if copy else []

    def _names_title(self, name: str, anchor: str) -> bool:
        """An id of its own replaces the made one. A forge that shows it as text adds it."""
        is_title = self._is_asciidoc and (" " in name or not name.islower())
        return is_title or _key(anchor) in _key(name)

    def _fitting(self, name: str) -> list[int]:
        spelled = self._by_key.get(_key(name), ())
        # AsciiDoc may be set to join the words of an id with nothing.
        return sorted({at for at, own in spelled if fits(name, own, not self._is_asciidoc)})

    @cached_property
    def _names(self) -> dict[str, list[tuple[int, str]]]:
        return _table(_spellings(name) for own in self._outlines for name in names_of(own))

    @cached_property
    def _with_variables(self) -> list[str]:
        return [spelling for spelling in (*self._by_key, *self._names) if "*" in spelling]


class Targets:
    """The ids of a page that has been read."""

    def __init__(self, document: Document) -> None:
        self._document = document

    @property
    def ids(self) -> Ids:
        return self._document.derived.get(_ids, _ids, self._document)

    @property
    def keys(self) -> list[str]:
        """The letters and digits of each id that a heading may have."""
        spelled = (own for title in outline_of(self._document).titles for own in title.spellings)
        return sorted({key_of_spelling(own) for own in spelled if "*" not in own})

    def headings(self, fragment: str) -> list[Heading]:
        return [self._document.headings[at] for at in self.ids.numbers(fragment)]


def names_of(outline: Outline) -> Iterator[str]:
    yield from outline.anchors.names
    yield from outline.anchors.labels
    yield from _FRONT_MATTER_TITLE.findall(outline.front_matter)


def _ids(document: Document) -> Ids:
    """Most edits leave them as they are."""
    outline = outline_of(document)
    anchors = outline.anchors
    parts = outline.titles, anchors.names, anchors.labels, anchors.id_prefixes
    content = Ids, outline.format, outline.front_matter, *map(tuple, parts)
    return document.memo.get(content, Ids, [outline])


def _outline(document: Document) -> Outline:
    titles: list[Title] = []
    for own in cached_sections(document):
        titles += own.memo.get(_titles, _titles, document, own)
    front_matter = document.source.text[: document.body_start * document.has_bracket_links]
    has_prose = any(section.blocks for section in document.sections)
    return Outline(document.format, titles, document.anchors, front_matter[:20_000], has_prose)


def _titles(document: Document, own: CachedSection) -> list[Title]:
    titles, headings = [], document.headings
    first, stop = (
        bisect_left(headings, at, key=lambda heading: heading.start)
        for at in (own.section.start, own.section.end)
    )
    for text, _, start, end, anchor in headings[first:stop]:
        written = document.source.text[start:end]
        spelled = *spellings(text, written), *spellings(anchor or "")
        titles.append(Title(text[:200], anchor, spelled, len(text) < 200 and is_plain(written)))
    return titles


def _table(spelled: Iterable[Sequence[str]]) -> dict[str, list[tuple[int, str]]]:
    table = defaultdict(list)
    for at, own in enumerate(spelled):
        for spelling in own:
            table[key_of_spelling(spelling)].append((at, spelling))
    return table


@memoised
def _name(fragment: str) -> str:
    return _PREFIX.sub("", unquote(fragment).partition(":~:")[0].partition("?")[0] or fragment)


_key, _spellings = memoised(key), memoised(spellings)
