"""Try edits on a copy of a page, and find the damage that they do."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate

from coherlint.checks import exact_faults
from coherlint.document import Document, Edit, Span
from coherlint.document.spans import Spans
from coherlint.errors import InputError
from coherlint.readers import read
from coherlint.rules.candidate import Candidate
from coherlint.rules.page import Page
from coherlint.rules.registry import DEFAULT_RULES

_GUARDS = frozenset(DEFAULT_RULES) - {"terminology"}
"""Which spelling is right depends on the project and its settings, which a trial does not see."""


class _Places:
    """Where the edits stand before and after they are made."""

    def __init__(self, edits: Sequence[Edit]) -> None:
        edits = sorted(edits)
        shifts = [0, *accumulate(len(edit.text) - (edit.end - edit.start) for edit in edits)]
        self.old = [Span(edit.start, edit.end) for edit in edits]
        self.new = [
            Span(span.start + shifts[at], span.end + shifts[at + 1])
            for at, span in enumerate(self.old)
        ]

    def to_old(self, offset: int) -> int:
        """An offset in new text goes to the start of its edit."""
        at = bisect_right(self.new, offset, key=lambda span: span.start) - 1
        if at < 0:
            return offset
        past = offset - self.new[at].end
        return self.old[at].start if past < 0 else self.old[at].end + past


class Trial:
    def __init__(self, document: Document, filename: str) -> None:
        self._document, self._filename = document, filename

    def leaves_the_rest(self, edits: Sequence[Edit]) -> bool:
        """Whether every word, link, heading, list item and piece of code outside them survives."""
        edited = self._edited(edits)
        return edited is not None and not self._changed_parts(edited, _Places(edits))

    def damage(self, edits: Sequence[Edit]) -> list[int]:
        """Where the rest of the page reads differently, or an exact check finds a new fault."""
        if (edited := self._edited(edits)) is None:
            return [edit.start for edit in edits]
        places = _Places(edits)
        return [*self._changed_parts(edited, places), *self._new_faults(edited, places)]

    def _edited(self, edits: Sequence[Edit]) -> Document | None:
        try:
            return read(
                self._document.source.edited(edits).original, self._filename, self._document.memo
            )
        except InputError:
            return None

    def _changed_parts(self, edited: Document, places: _Places) -> list[int]:
        after = {(places.to_old(start), part) for start, part in _parts(edited, places.new)}
        return [start for start, _ in after ^ set(_parts(self._document, places.old))]

    def _new_faults(self, edited: Document, places: _Places) -> Iterator[int]:
        """A fault is old if its rule reported the place. Edited words need the same message too."""
        changed = Spans(places.new)
        for fault in exact_faults(Page(edited, self._filename), _GUARDS):
            place = fault.focus or fault.span
            is_edited = fault.focus and changed.overlapping(*place)
            known = self._faults.get((fault.rule, _wording(fault) if is_edited else ""))
            start, last = places.to_old(place.start), places.to_old(place.end - 1)
            if not (known and known.overlapping(start, last + 1)):
                yield start

    @cached_property
    def _faults(self) -> dict[tuple[str, str], Spans]:
        """Their places, under their rule both with their message and without it."""
        places = defaultdict(list)
        for fault in exact_faults(Page(self._document, self._filename), _GUARDS):
            for wording in _wording(fault), "":
                places[fault.rule, wording].append(fault.focus or fault.span)
        return {key: Spans(spans) for key, spans in places.items()}


def _wording(fault: Candidate) -> str:
    """Without the numbers of lines, which an edit moves."""
    return re.sub(r"\d+", "", fault.message).lower()


def _parts(document: Document, changed: Sequence[Span]) -> Iterator[tuple[int, object]]:
    """What the page holds outside the changed spans, each part with its offset."""
    starts, ends = [span.start for span in changed], [span.end for span in changed]

    def overlaps(start: int, end: int) -> bool:
        return bisect_left(starts, end) > bisect_right(ends, start)

    for block in document.blocks:
        for sentence in block.sentences:
            if not overlaps(sentence.start - 1, sentence.end + 1):
                yield sentence.start, (block.kind, sentence.text)
                continue
            for word in sentence.words:
                if not overlaps(word.start, word.end):
                    yield word.start, (block.kind, word.text, word.style)
    text = document.source.text
    others: list[tuple[int, object]] = [
        *((link.start, ("link", link.target)) for link in document.links),
        *((code.start, ("code", text[code.start : code.end].rstrip())) for code in document.code),
        *((heading.start, ("heading", heading.text)) for heading in document.headings),
        *((comment.start, ("comment", comment.text)) for comment in document.comments),
        *((table.start, "table") for table in document.tables),
        *((item.start, "item") for items in document.lists for item in items.items),
    ]
    yield from (part for part in others if not overlaps(part[0], part[0] + 1))
