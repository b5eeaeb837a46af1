"""Names that an edit replaced in one place and left in another."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from coherlint.rules.candidate import Candidate
from coherlint.rules.layout import Kind, Layout, Mention, Place
from coherlint.rules.leftovers import (
    MOST_MENTIONS,
    at_change,
    at_leftover,
    code_beside,
    once_each,
    rewriting,
)
from coherlint.rules.page import Page
from coherlint.rules.revision import Change, Revision

_LOOKS_LIKE_CODE = re.compile(r"^--\w|[^\W_]_[^\W_]|^[a-z]+[A-Z]|\.")
_COMPOUND = re.compile(r"^-|\w[_.-]\w|[a-z][A-Z]")
_QUALIFIER = re.compile(r"\w++(?=(?:\.|::|/|#)\Z)")
_PLAIN_USE = re.compile(
    r"[^\w\0]*+\0(?:\(.*+|/\d|\s?[=:].*+)?\W*+"
    r"|[^\w\0]*+[\w.:]++\0(?:\(.*+|/\d\W*+)"
    r"|:[\w:]++`[~!\w.]*+\0`"
)
"""Inline code that is about one name, with NUL for that name."""
_NAMES_THE_LANGUAGE = re.compile(r"(?:```|~~~|\.\. [\w-]++::)[ {.]*+\Z")
_LONGEST_CODE = 200
_WORD = re.compile(r"\w++")


def names_left_in_prose(page: Page, previous: Page | None) -> Iterator[Candidate]:
    """Changed in code, a table or a heading."""
    if revision := Revision.of(page, previous):
        yield from once_each(
            candidate
            for rename in _renames(revision)
            if rename.kind != "sentence"
            for candidate in rename.findings(rename.left_in_prose())
        )


def names_left_in_code(page: Page, previous: Page | None) -> Iterator[Candidate]:
    if revision := Revision.of(page, previous):
        for rename in _renames(revision):
            if rename.kind != "code" and (left := rename.left_in_code()):
                yield at_change(revision.new, left, rename.change, (rename.old, rename.new))


def names_left_in_other_sentences(page: Page, previous: Page | None) -> Iterator[Candidate]:
    if revision := Revision.of(page, previous):
        yield from once_each(
            candidate
            for rename in _renames(revision)
            if rename.kind == "sentence"
            for candidate in rename.findings(rename.left_in_other_sentences())
        )


class _Rename:
    """The replacements of one name by another, in one kind of place in one section."""

    def __init__(self, revision: Revision, change: Change, is_first: bool) -> None:
        self._revision, self._layout, self.change = revision, revision.new, change
        self.old, self.new, self._place = change.old.text, change.new.text, change.new.place
        self.kind, self._section = self._place.kind, self._place.section
        self._is_first = is_first
        """Whether no earlier one has the same old name. Only that one looks at the whole page."""

    def left_in_prose(self) -> Iterator[Mention]:
        is_a_choice = self._was_described_already()
        is_gone = not self._in(self.old, self._section, self.kind, "code")
        for mention in self._left(None if self._reaches_the_page() else self._section):
            if (
                mention.place.kind not in (self.kind, "code")
                and (is_gone or self._describes_only_the_change(mention.place))
                and (not is_a_choice or _leads_in(self._layout, mention.place, self._place))
            ):
                yield mention

    def left_in_code(self) -> Mention | None:
        layout, section = self._layout, self._section
        is_known = bool(self._revision.old.named(self.new))
        is_gone = not self._in(self.old, None, "sentence", "table", "heading")
        if self._in(self.old, section, self.kind):
            return None
        beside = code_beside(layout, self._place)
        if is_known and not (is_gone and any(_leads_in(layout, self._place, b) for b in beside)):
            return None
        with_new = {mention.place for mention in self._in(self.new, section, "code")}
        if not with_new.isdisjoint(beside):
            return None
        scopes = section, *([None] if is_gone and not is_known and self._is_first else ())
        left = (m for scope in scopes for m in self._left(scope) if m.place.kind == "code")
        return next((m for m in left if m.place in beside or self._is_unique()), None)

    def left_in_other_sentences(self) -> Iterator[Mention]:
        if self._revision.old.named(self.new) or self._in(self.old, self._section, "code"):
            return
        yield from (m for m in self._left(self._section) if m.place.kind != "code")

    def findings(self, left: Iterable[Mention]) -> Iterator[Candidate]:
        by_place = defaultdict(list)
        for mention in left:
            by_place[mention.place].append(mention)
        for mentions in by_place.values():
            candidate = at_leftover(self._layout, mentions[0], self.change, (self.old, self.new))
            yield replace(candidate, fix=rewriting(self._layout, mentions, self.new))

    def _in(self, name: str, section: int | None, *kinds: Kind) -> list[Mention]:
        """Those in use. Old code counts within a section, whose prose may compare it with new."""
        return [
            mention
            for mention in self._layout.named(name, section)[:MOST_MENTIONS]
            if mention.place.kind in kinds
            and _is_a_name(self._layout, mention)
            and (
                (mention.place.kind == "code" and section is not None)
                or not self._layout.tells_of_the_past(mention.place)
            )
        ]

    def _is_unique(self) -> bool:
        """Whether the old name is unlikely to stand for two things on one page."""
        return bool(_COMPOUND.search(self.old))

    def _was_described_already(self) -> bool:
        """Then the prose speaks of both names, and the edit chose between them."""
        before = self._revision.old
        return any(
            m.place.kind == "sentence" and _is_a_name(before, m)
            for m in before.named(self.new, self.change.old.place.section)[:MOST_MENTIONS]
        )

    def _reaches_the_page(self) -> bool:
        return (
            self._is_first
            and not self._revision.old.named(self.new)
            and not self._in(self.old, None, self.kind, "code")
        )

    def _describes_only_the_change(self, place: Place) -> bool:
        beside = code_beside(self._layout, place)
        return self._place in beside and not any(
            mention.place in beside for mention in self._in(self.old, self._section, "code")
        )

    def _left(self, section: int | None) -> Iterator[Mention]:
        layout = self._layout
        with_both = {m.place for m in layout.named(self.new, section)[:MOST_MENTIONS]}
        for mention in layout.named(self.old, section)[:MOST_MENTIONS]:
            if not (
                mention.place in with_both
                or self._revision.is_written(mention)
                or layout.tells_of_the_past(mention.place)
                or layout.is_in_address(mention)
                or layout.is_in_comment(mention)
                or layout.is_contrasted(mention)
            ) and self._is_the_same_thing(mention):
                yield mention

    def _is_the_same_thing(self, mention: Mention) -> bool:
        layout, before, old = self._layout, self._revision.old, self.change.old
        if not _is_a_name(layout, mention):
            return False
        is_marked = _is_marked_as_code(layout, mention) or _is_marked_as_code(before, old)
        if self.old.isalnum() and not is_marked:
            return False  # a brand, such as macOS
        own, other = _qualifier(layout, mention), _qualifier(before, old)
        if own and other:
            return own == other or own == _qualifier(layout, self.change.new)
        if self._is_unique() or (_stands_alone(layout, mention) and _stands_alone(before, old)):
            return True
        return not _neighbours(layout, mention).isdisjoint(_neighbours(before, old))


def _renames(revision: Revision) -> list[_Rename]:
    first: dict[tuple[str, int, str], _Rename] = {}
    seen: set[str] = set()
    for change in revision.changes:
        old, new = change
        key = old.text, new.place.section, new.place.kind
        if (
            key not in first
            and not (old.is_figure or new.is_figure)
            and len(old.text) > 1
            and old.text.rpartition(".")[0] != new.text
            and (_is_a_name(revision.old, old) or _is_a_label(revision.old, old))
            and not revision.new.is_in_address(new)
            and not revision.new.tells_of_the_past(new.place)
            and not revision.new.is_in_comment(new)
            and not (
                new.place.kind == "code" and _NAMES_THE_LANGUAGE.search(revision.new.before(new))
            )
        ):
            first[key] = _Rename(revision, change, old.text not in seen)
            seen.add(old.text)
    return [*first.values()]


def _leads_in(layout: Layout, place: Place, following: Place) -> bool:
    return layout.index_at(place.start) + 1 == layout.index_at(following.start)


def _is_marked_as_code(layout: Layout, mention: Mention) -> bool:
    return mention.place.kind == "code" or bool(layout.inline_code(mention))


def _is_a_name(layout: Layout, mention: Mention) -> bool:
    """As opposed to a word of the prose."""
    return _is_marked_as_code(layout, mention) or bool(_LOOKS_LIKE_CODE.search(mention.text))


def _is_a_label(layout: Layout, mention: Mention) -> bool:
    """The only word of a heading or a cell, which needs no markup to be a name."""
    before, after = layout.before(mention).rpartition("|")[2], layout.after(mention)
    others = before.rpartition("::")[2] + re.split(r"[|(\n]", after)[0]
    return mention.place.kind != "sentence" and not any(map(str.isalpha, others))


def _stands_alone(layout: Layout, mention: Mention) -> bool:
    """Not so a word within a longer piece of inline code, such as a path or a command."""
    if not (code := layout.inline_code(mention)):
        return True
    if code.end - code.start > _LONGEST_CODE:
        return False
    before, after = layout.text[code.start : mention.start], layout.text[mention.end : code.end]
    return bool(_PLAIN_USE.fullmatch(f"{before}\0{after}"))


def _neighbours(layout: Layout, mention: Mention) -> set[tuple[int, str]]:
    """The word on each side, within its line of code or its inline code."""
    before, after = layout.before(mention), layout.after(mention)
    if code := layout.inline_code(mention):
        before = before[max(0, len(before) - mention.start + code.start) :]
        after = after[: code.end - mention.end]
    sides = _WORD.findall(before)[-1:], _WORD.findall(after)[:1]
    return {(side, word) for side, words in enumerate(sides) for word in words}


def _qualifier(layout: Layout, mention: Mention) -> str:
    found = _QUALIFIER.search(layout.before(mention)[-60:])
    return found[0].lower() if found else ""
