"""Findings about a name or figure that an edit replaced in one place and left in another."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import replace

from coherlint.document import Edit
from coherlint.results import Fix
from coherlint.rules.candidate import PLACE, Candidate
from coherlint.rules.edits.layout import Layout, Mention, Place
from coherlint.rules.edits.revision import Change
from coherlint.rules.word_edits import quoted

MOST_MENTIONS = 200
"""Of one name, no more are read."""
_NEAREST = 10
_PLACES_APART = 12


def nearest(mentions: Sequence[Mention], to: Mention) -> Sequence[Mention]:
    """A bounded number on either side, so that many changes in one section take linear time."""
    at = bisect_left(mentions, to.start, key=lambda mention: mention.start)
    return mentions[max(0, at - _NEAREST) : at + _NEAREST]


def code_beside(layout: Layout, place: Place, between: int = 1) -> list[Place]:
    """The code blocks before and after a place, with at most so many other paragraphs between."""
    at, found = layout.index_at(place.start), []
    earlier = layout.places[max(0, at - _PLACES_APART) : at]
    for side in reversed(earlier), layout.places[at + 1 : at + _PLACES_APART]:
        blocks = {_paragraph(place)}
        for other in side:
            if other.section != place.section or len(blocks) > between + 1:
                break
            if other.kind == "code":
                found.append(other)
                break
            blocks.add(_paragraph(other))
    return found


def _paragraph(place: Place) -> object:
    """List items count as one, as do the rows of a table."""
    block = place.block
    return place.kind if block is None else "item" if block.kind == "item" else id(block)


def at_leftover(layout: Layout, left: Mention, change: Change, shown: Sequence[str]) -> Candidate:
    """`shown` has the words for what is left, and for what the edit wrote."""
    message = (
        f"This still says {quoted(shown[0])}, but the edit changed that to {quoted(shown[1])} "
        f"in the {change.new.place.kind} {PLACE}."
    )
    return replace(layout.candidate(left, message), related=change.new.span)


def at_change(layout: Layout, left: Mention, change: Change, shown: Sequence[str]) -> Candidate:
    """For what is left in code, where no comment could suppress a finding."""
    message = (
        f"The edit changed this to {quoted(shown[1])}, but the code {PLACE} "
        f"still has {quoted(shown[0])}."
    )
    return replace(layout.candidate(change.new, message), related=left.span)


def rewriting(layout: Layout, mentions: Iterable[Mention], new: str) -> Fix | None:
    """For mentions in one place. Inline code is replaced whole."""
    edits: dict[int, Edit] = {}
    renames = False
    for mention in sorted(mentions, key=lambda each: -each.start):
        if mention.place.kind != "sentence":
            return None
        code = layout.inline_code(mention)
        start, end = (code.start, code.end) if code else mention.span
        text = edits[start].text if start in edits else layout.text[start:end]
        text = text[: mention.start - start] + new + text[mention.end - start :]
        edits[start], renames = Edit(start, end, text), renames or bool(code)
    return Fix(f'Write "{new}"', tuple(sorted(edits.values())), renames=renames)


def once_each(candidates: Iterable[Candidate]) -> list[Candidate]:
    """Several changes may leave the same words behind."""
    return [*{c.focus: c for c in reversed([*candidates])}.values()][::-1]
