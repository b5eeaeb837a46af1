"""What an edit did to a page: the words that it replaced, and those that it left."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from coherlint.rules.edits.alignment import Gap, gaps
from coherlint.rules.edits.layout import TOKEN, Layout, Mention
from coherlint.rules.page import Page

_MOST_REPLACED = 3
_FULL_CONTEXT, _LEAST_CONTEXT = 4, 5
"""Counts of unchanged tokens beside a replacement: the most on one side, and the least on both."""


class Change(NamedTuple):
    """One token in the place of another, amid text that stayed."""

    old: Mention
    new: Mention


class _Hunk(NamedTuple):
    old: list[re.Match[str]]
    new: list[re.Match[str]]
    gaps: list[Gap]
    new_end: int


class Revision:
    def __init__(self, page: Page, previous: Page) -> None:
        self.new, self.old = Layout(page), Layout(previous)

    @staticmethod
    def of(page: Page, previous: Page | None) -> "Revision | None":
        """The checks of one edit share it. None if there is no edit."""
        if previous is None or previous.document.source.text == page.document.source.text:
            return None
        return page.document.derived.get((Revision, previous), Revision, page, previous)

    @cached_property
    def _hunks(self) -> list[_Hunk]:
        """Lines are aligned first, so that only those that differ are split into tokens."""
        texts = self.old.text, self.new.text
        lines = [text.split("\n") for text in texts]
        starts = [[0, *accumulate(len(line) + 1 for line in side)] for side in lines]
        found = []
        for gap in gaps(*lines):
            old, new = (
                [*TOKEN.finditer(text, at[run.start], at[run.stop])]
                for text, at, run in zip(texts, starts, gap, strict=True)
            )
            within = gaps(_compared(old), _compared(new))
            found.append(_Hunk(old, new, within, starts[1][gap.new.stop]))
        return found

    @cached_property
    def changes(self) -> list[Change]:
        found = []
        for hunk in self._hunks:
            for gap in _replacements(hunk):
                for i, j in zip(*gap, strict=True):
                    old, new = self.old.mention(hunk.old[i]), self.new.mention(hunk.new[j])
                    if old and new and old.text != new.text and old.place.kind == new.place.kind:
                        found.append(Change(old, new))
        return found

    @cached_property
    def _written(self) -> set[int]:
        return {hunk.new[j].start() for hunk in self._hunks for gap in hunk.gaps for j in gap.new}

    def is_written(self, mention: Mention) -> bool:
        """Whether the edit put it in the new page."""
        return mention.start in self._written

    def deleted_from_code(self) -> Iterator[tuple[Mention, int]]:
        """Names in the old page's code, each with the offset at which the new page lacks it."""
        for hunk in self._hunks:
            for old, new in hunk.gaps:
                at = hunk.new[new.start].start() if new.start < len(hunk.new) else hunk.new_end
                for token in hunk.old[old.start : old.stop]:
                    is_code = token["name"] and self.old.document.is_code(token.start())
                    if mention := is_code and self.old.mention(token):
                        yield mention, min(at, len(self.new.text))


def _compared(tokens: list[re.Match[str]]) -> list[str]:
    """The line under a heading, or in a table, grows with the words."""
    return [token[0][:3] if token["mark"] else token[0] for token in tokens]


def _replacements(hunk: _Hunk) -> Iterator[Gap]:
    ends = [-_FULL_CONTEXT, *(gap.old.stop for gap in hunk.gaps)]
    starts = [*(gap.old.start for gap in hunk.gaps), len(hunk.old) + _FULL_CONTEXT]
    kept = [min(start - end, _FULL_CONTEXT) for start, end in zip(starts, ends, strict=True)]
    for gap, before, after in zip(hunk.gaps, kept, kept[1:], strict=False):
        if len(gap.old) == len(gap.new) <= _MOST_REPLACED and before + after >= _LEAST_CONTEXT:
            yield gap
