"""Align two sequences with the patience algorithm, in a time that grows as n log n.

difflib takes quadratic time on pages whose lines or words repeat.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

_DEEPEST = 8


class Gap(NamedTuple):
    """Items that were deleted, and those that took their place. One side may be empty."""

    old: range
    new: range


def gaps(old: Sequence[str], new: Sequence[str]) -> list[Gap]:
    """In order. What lies between them is the same in both."""
    return [*_gaps(old, new, Gap(range(len(old)), range(len(new))), _DEEPEST)]


def _gaps(old: Sequence[str], new: Sequence[str], within: Gap, depth: int) -> Iterator[Gap]:
    a, b = within
    while a and b and old[a[0]] == new[b[0]]:
        a, b = a[1:], b[1:]
    while a and b and old[a[-1]] == new[b[-1]]:
        a, b = a[:-1], b[:-1]
    anchors = _anchors(old, new, Gap(a, b)) if a and b and depth else []
    if not anchors:
        yield from [Gap(a, b)] if a or b else ()
        return
    i, j = a.start, b.start
    for x, y in (*anchors, (a.stop, b.stop)):
        if i < x or j < y:
            yield from _gaps(old, new, Gap(range(i, x), range(j, y)), depth - 1)
        i, j = x + 1, y + 1


def _anchors(old: Sequence[str], new: Sequence[str], within: Gap) -> list[tuple[int, int]]:
    """Items that each side has once. Failing those, items that each has equally often."""
    here, there = Counter(old[i] for i in within.old), Counter(new[j] for j in within.new)
    even = {item for item, count in here.items() if there[item] == count and item.strip()}
    chosen = {item for item in even if here[item] == 1} or even
    places: dict[str, list[int]] = {item: [] for item in chosen}
    for j in reversed(within.new):
        if new[j] in chosen:
            places[new[j]].append(j)
    return _longest_rising([(i, places[old[i]].pop()) for i in within.old if old[i] in chosen])


def _longest_rising(pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The longest subsequence whose second members rise."""
    tops: list[int] = []
    before = []
    for at, (_, j) in enumerate(pairs):
        pile = bisect_left(tops, j, key=lambda top: pairs[top][1])
        before.append(tops[pile - 1] if pile else -1)
        tops[pile : pile + 1] = [at]
    found, at = [], tops[-1] if tops else -1
    while at >= 0:
        found.append(pairs[at])
        at = before[at]
    return found[::-1]
