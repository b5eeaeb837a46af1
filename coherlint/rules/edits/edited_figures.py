"""Figures that an edit changed in one place and left in another."""

from collections import defaultdict
from dataclasses import replace
from functools import cached_property

from coherlint.english.figure_context import DEFINITE
from coherlint.english.numbers import FREQUENCIES, NUMBER_WORDS
from coherlint.regex import regex
from coherlint.results import Fix
from coherlint.rules.candidate import Candidate
from coherlint.rules.edits.layout import Mention
from coherlint.rules.edits.left_behind import (
    at_change,
    at_leftover,
    code_beside,
    nearest,
    once_each,
    rewriting,
)
from coherlint.rules.edits.quantities import Quantity
from coherlint.rules.edits.revision import Change, Revision
from coherlint.rules.page import Page

_MOST_VALUES = 12
"""An edit that changes more has refreshed data, in which figures are equal by chance."""
_CONDITION = regex(r"(?i)\b(?:if|when|unless|otherwise|either|or)\b")


def figures_left_in_prose(page: Page, previous: Page | None) -> list[Candidate]:
    """Changed in code."""
    return once_each(
        edit.finding(left)
        for edit in _edits(page, previous)
        if edit.new.is_code
        for left in edit.left
        if not left.is_code and edit.describes(left, edit.new, edit.old)
    )


def figures_left_in_code(page: Page, previous: Page | None) -> list[Candidate]:
    return once_each(
        at_change(edit.new.layout, left.mention, edit.change, (left.shown, edit.new.shown))
        for edit in _edits(page, previous)
        if not edit.new.is_code
        for left in edit.left
        if left.is_code and edit.describes(edit.new, left, left)
    )


def figures_left_in_other_sentences(page: Page, previous: Page | None) -> list[Candidate]:
    """Changed in a sentence, a table or a heading."""
    edits = [edit for edit in _edits(page, previous) if not edit.new.is_code]
    if len({(edit.old.value, edit.new.value) for edit in edits}) > _MOST_VALUES:
        return []
    return once_each(
        edit.finding(left)
        for edit in edits
        for left in edit.left
        if not left.is_code and _state_the_same(edit.new, edit.old, left)
    )


class _Figures:
    """Those of the new page, by each number that they may stand for."""

    def __init__(self, revision: Revision) -> None:
        self.revision = revision
        self._mentions: dict[object, list[Mention]] = defaultdict(list)
        self._quantities = {
            m.start: Quantity(revision.new, m) for m in revision.new.mentions if m.is_figure
        }
        for quantity in self._quantities.values():
            for reading in quantity.readings:
                self._mentions[reading].append(quantity.mention)

    def equal_to(self, quantity: Quantity, near: Mention) -> list[Quantity]:
        starts = {
            mention.start
            for reading in quantity.readings
            for mention in nearest(self._mentions.get(reading, ()), near)
        }
        found = (self._quantities[start] for start in sorted(starts))
        return [other for other in found if other.equals(quantity)]


class _Edit:
    """One figure in the place of another."""

    def __init__(self, figures: _Figures, change: Change) -> None:
        self._figures, self._revision, self.change = figures, figures.revision, change
        self.old = Quantity(self._revision.old, change.old)
        self.new = Quantity(self._revision.new, change.new)

    @cached_property
    def _with_old_value(self) -> list[Quantity]:
        return self._figures.equal_to(self.old, self.change.new)

    @cached_property
    def _with_new_value(self) -> list[Quantity]:
        return self._figures.equal_to(self.new, self.change.new)

    @cached_property
    def left(self) -> list[Quantity]:
        """The figures that still have the old value, whatever they measure."""
        layout = self._revision.new
        with_both = {other.place for other in self._with_new_value}
        return [
            other
            for other in self._with_old_value
            if other.place not in with_both
            and other.measures_something
            and not self._revision.is_written(other.mention)
            and not layout.tells_of_the_past(other.place)
            and not layout.is_contrasted(other.mention)
        ]

    def describes(self, prose: Quantity, code: Quantity, was: Quantity) -> bool:
        """Whether a figure of the prose is about one in code. `was` is that before the edit."""
        beside = code_beside(prose.layout, prose.place)
        is_beside, is_near = code.place in beside, code.place.section == prose.place.section
        is_named = code.key in prose.names or (is_near and code.key in prose.topic)
        is_implied = not code.subject.isdisjoint(prose.subject)
        if self._agrees_with_other_code(prose, code, is_named or is_implied):
            return False
        if was.is_truth_value:
            return is_beside and code.key in prose.names and not _CONDITION.search(prose.place.text)
        if was.is_commonplace or prose.is_commonplace:
            return is_beside and (is_named or not code.subject.isdisjoint(prose.neighbours))
        is_tied = is_named or is_implied or was.is_distinctive or bool(prose.neighbours & code.lead)
        if is_beside:
            layout = prose.layout
            touches = (
                abs(layout.index_at(prose.place.start) - layout.index_at(code.place.start)) == 1
            )
            return is_tied or prose.is_literal or bool(code.key and touches)
        if is_near:
            return is_tied or bool(prose.unit and code.key)
        if not self.new.is_code:
            return (is_named or is_implied) and was.is_distinctive
        return is_named or (is_implied and bool(was.is_distinctive or prose.unit))

    def _agrees_with_other_code(self, prose: Quantity, code: Quantity, is_tied: bool) -> bool:
        """Then the prose may be about that code, unless its words point at this one alone."""
        same = self._with_old_value if self.new.is_code else self._with_new_value
        section = prose.place.section
        for other in (other for other in same if other.is_code):
            is_same_key = other.key == code.key
            if code.place.section == section != other.place.section:
                if is_same_key and other.place.section == section - 1 and prose.points_back:
                    return True
            elif not is_tied or is_same_key or other.subject & prose.subject:
                return True
        return False

    def finding(self, left: Quantity) -> Candidate:
        shown = left.shown, self.new.shown
        candidate = at_leftover(left.layout, left.mention, self.change, shown)
        return replace(candidate, fix=self._fix(left))

    def _fix(self, left: Quantity) -> Fix | None:
        """None where the unit or its plural would have to change too."""
        written = self.old.unit == self.new.unit and _rewritten(left, self.old, self.new)
        return rewriting(left.layout, [left.mention], written) if written else None


def _rewritten(left: Quantity, old: Quantity, new: Quantity) -> str | None:
    """The new value in the unit and style of the figure that was left."""
    text = left.mention.text
    if isinstance(left.value, str) or isinstance(old.value, str) or isinstance(new.value, str):
        return new.mention.text if text == old.mention.text else None
    value = new.value * left.value / old.value if old.value else new.value
    if text in FREQUENCIES or (
        1 in (value, left.value) and not left.layout.inline_code(left.mention)
    ):
        return None
    if text == old.mention.text and text[0].isdigit() == new.mention.text[0].isdigit():
        return new.mention.text
    if value != int(value):
        return None
    if text[0].isalpha() and (word := NUMBER_WORDS.get(int(value))):
        return word.capitalize() if text[0].isupper() else word
    return f"{int(value):,}" if "," in text else str(int(value))


def _edits(page: Page, previous: Page | None) -> list[_Edit]:
    revision = Revision.of(page, previous)
    return page.document.derived.get(revision, _edits_of, revision) if revision else []


def _edits_of(revision: Revision) -> list[_Edit]:
    if not (changes := [c for c in revision.changes if c.old.is_figure and c.new.is_figure]):
        return []
    figures = _Figures(revision)
    return [
        edit
        for edit in (_Edit(figures, change) for change in changes)
        if edit.new.measures_something
        and not edit.new.equals(edit.old)
        and not revision.new.tells_of_the_past(edit.new.place)
    ]


def _state_the_same(new: Quantity, old: Quantity, left: Quantity) -> bool:
    """Whether two figures outside code measure the same thing."""
    if new.place.kind == left.place.kind == "table":
        return False
    names = new.names & left.names
    if new.names and left.names and not names:
        return False
    is_near = new.place.section == left.place.section
    if old.is_truth_value:
        return bool(is_near and names and new.is_default and left.is_default)
    is_commonplace = old.is_commonplace or left.is_commonplace
    is_alike = is_near or _have_one_measure(old, left) or (new.is_default and left.is_default)
    if names and is_alike and not is_commonplace:
        return True
    if not _have_one_measure(old, left) or _are_siblings(old, left):
        return False
    shared = (new.subject & left.subject) - (old.neighbours & left.neighbours)
    if is_commonplace:
        return is_near and bool(shared) and bool(old.neighbours & left.neighbours)
    if is_near:
        refers_back = left.word_before in DEFINITE or not left.lead
        return bool(shared or old.is_distinctive or refers_back)
    return old.is_distinctive or len(shared) > (0 if old.unit else 1)


def _have_one_measure(one: Quantity, other: Quantity) -> bool:
    return bool((one.unit and other.unit) or one.neighbours & other.neighbours)


def _are_items(one: Quantity, other: Quantity) -> bool:
    """Whether they stand in different list items or definitions."""
    items = {each.place.block and each.place.block.item for each in (one, other)}
    return len(items) == 2 and None not in items


def _are_siblings(one: Quantity, other: Quantity) -> bool:
    """Like statements about two things, such as access tokens and refresh tokens."""
    if one.is_entry and other.is_entry and one.topic != other.topic:
        return True
    if one.is_distinctive and not one.unit:
        return False
    own, others = one.lead - other.subject, other.lead - one.subject
    if one.word_before == other.word_before and ((own and others) or _are_items(one, other)):
        return True
    return any(
        word not in other.subject and other.modifiers[stem] not in one.subject
        for stem, word in one.modifiers.items()
        if stem in other.modifiers and stem not in one.neighbours
    )
