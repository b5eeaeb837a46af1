"""Names that an edit replaced in one place and left in another."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from functools import cached_property

from coherlint.regex import regex
from coherlint.rules.candidate import Candidate
from coherlint.rules.edits.layout import Kind, Layout, Mention, Place
from coherlint.rules.edits.left_behind import (
    MOST_MENTIONS,
    at_change,
    at_leftover,
    code_beside,
    once_each,
    rewriting,
)
from coherlint.rules.edits.name_mentions import (
    is_a_label,
    is_a_name,
    is_marked_as_code,
    neighbours,
    qualifier,
    stands_alone,
)
from coherlint.rules.edits.revision import Change, Revision
from coherlint.rules.page import Page

_COMPOUND = regex(r"^-|\w[_.-]\w|[a-z][A-Z]")
_NAMES_THE_LANGUAGE = regex(r"(?:```|~~~|\.\. [\w-]++::)[ {.]*+\Z")
_KEY_OR_CALL = regex(r"[\"']?\s?[:=(]")
_ALIKE = 0.75


def names_left_in_prose(page: Page, previous: Page | None) -> list[Candidate]:
    """Changed in code, a table or a heading."""
    return _left_in_prose(page, previous, is_sure=True)


def names_left_in_distant_prose(page: Page, previous: Page | None) -> list[Candidate]:
    """An example that turns to another name often leaves the old one in use."""
    finds = names_left_in_prose, names_left_in_other_sentences
    known = {candidate.focus for find in finds for candidate in find(page, previous)}
    return [c for c in _left_in_prose(page, previous, is_sure=False) if c.focus not in known]


def _left_in_prose(page: Page, previous: Page | None, is_sure: bool) -> list[Candidate]:
    return once_each(
        candidate
        for rename in _renames(page, previous)
        if rename.kind != "sentence"
        for candidate in rename.findings(
            mention for mention in rename.left_in_prose if rename.is_sure(mention) == is_sure
        )
    )


def names_left_in_code(page: Page, previous: Page | None) -> Iterator[Candidate]:
    for rename in _renames(page, previous):
        if rename.kind != "code" and (found := rename.finding_in_code()):
            yield found


def names_left_in_other_sentences(page: Page, previous: Page | None) -> list[Candidate]:
    known = {candidate.focus for candidate in names_left_in_prose(page, previous)}
    return once_each(
        candidate
        for rename in _renames(page, previous)
        if rename.kind == "sentence"
        for candidate in rename.findings(rename.left_in_other_sentences())
        if candidate.focus not in known
    )


class _Rename:
    """The replacements of one name by another, in one kind of place in one section."""

    def __init__(self, revision: Revision, change: Change, is_first: bool) -> None:
        self._revision, self._layout, self.change = revision, revision.new, change
        self.old, self.new, self._place = change.old.text, change.new.text, change.new.place
        self.kind, self._section = self._place.kind, self._place.section
        self._is_first = is_first
        """Whether no earlier one has the same old name. Only that one looks at the whole page."""

    @cached_property
    def left_in_prose(self) -> list[Mention]:
        is_a_choice = self._was_described_already()
        is_gone = not self._in(self.old, self._section, self.kind, "code")
        return [
            mention
            for mention in self._left(None if self._reaches_the_page() else self._section)
            if mention.place.kind not in (self.kind, "code")
            and (is_gone or self._describes_only_the_change(mention.place))
            and (not is_a_choice or _leads_in(self._layout, mention.place, self._place))
        ]

    def is_sure(self, mention: Mention) -> bool:
        """Whether it is plainly about what changed, or the change is plainly a renaming."""
        layout, place = self._layout, mention.place
        if place.section == self._section and (self.kind != "code" or place.kind == "heading"):
            return True
        return self._place in code_beside(layout, place, between=0) or self._is_plainly_a_renaming

    @cached_property
    def _is_plainly_a_renaming(self) -> bool:
        is_a_subtype = self.new.endswith(self.old)
        alike = SequenceMatcher(None, self.old[:80].lower(), self.new[:80].lower()).ratio()
        is_declared = self.old[0] == "-" or _KEY_OR_CALL.match(self._layout.after(self.change.new))
        is_fresh = not self._revision.old.named(self.new)
        return bool(
            (alike >= _ALIKE and not is_a_subtype)
            or (is_fresh and (is_declared or self.kind != "code"))
        )

    def finding_in_code(self) -> Candidate | None:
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
        found = next((m for m in left if m.place in beside or self._is_unique()), None)
        return found and at_change(layout, found, self.change, (self.old, self.new))

    def left_in_other_sentences(self) -> Iterator[Mention]:
        if self._revision.old.named(self.new) or self._in(self.old, self._section, "code"):
            return
        written = self._revision.old.statement(self.change.old)
        for mention in self._left(self._section):
            is_the_same = self._is_unique() or self._layout.statement(mention) == written
            if mention.place.kind != "code" and is_the_same:
                yield mention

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
            and is_a_name(self._layout, mention)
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
            m.place.kind == "sentence" and is_a_name(before, m)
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
        if not is_a_name(layout, mention):
            return False
        is_marked = is_marked_as_code(layout, mention) or is_marked_as_code(before, old)
        if self.old.isalnum() and not is_marked:
            return False  # a brand, such as macOS
        own, other = qualifier(layout, mention), qualifier(before, old)
        if own and other:
            return own == other or own == qualifier(layout, self.change.new)
        if self._is_unique() or (stands_alone(layout, mention) and stands_alone(before, old)):
            return True
        if self.new.endswith(self.old) and not stands_alone(layout, mention):
            return False  # the code has gained a prefix, and still holds these words
        return not neighbours(layout, mention).isdisjoint(neighbours(before, old))


def _renames(page: Page, previous: Page | None) -> list[_Rename]:
    revision = Revision.of(page, previous)
    return page.document.derived.get((_Rename, revision), _renames_of, revision) if revision else []


def _renames_of(revision: Revision) -> list[_Rename]:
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
            and (
                is_a_name(revision.old, old)
                or (is_a_label(revision.old, old) and old.text.lower() != new.text.lower())
            )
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
