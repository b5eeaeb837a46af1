"""Find what closes an opener, in linear time however many openers are never closed."""

import re
from bisect import bisect_left
from collections import defaultdict
from functools import cached_property
from itertools import accumulate

from coherlint.regex import regex

_NAMED_CLOSER = regex(r"``*+|\\end\{[\w*]{1,40}\}")
_CLOSING_FENCE = regex(r"\n[ \t>]*+(`{3,}+|~{3,}+)[ \t]*+$", re.M)


class Closers:
    """Each search must start at or after the one before."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.found: dict[str, re.Match[str] | None] = {}

    def find(self, pattern: str, at: int) -> re.Match[str] | None:
        """Search onward, for one of a few patterns."""
        known = self.found.get(pattern)
        if pattern not in self.found or (known and known.start() < at):
            known = self.found[pattern] = re.compile(pattern, re.M).search(self.text, at)
        return known

    def fence(self, fence: str, after: int) -> int | None:
        closers, longest_left = self._closing_fences[fence[0]]
        at = bisect_left(closers, (after + 1, 0))
        if at == len(closers) or longest_left[at] < len(fence):
            return None
        while closers[at][1] < len(fence):
            at += 1
        return closers[at][0]

    @cached_property
    def _named_closers(self) -> dict[str, list[int]]:
        """Where each run of backticks and each end of a math environment stands."""
        places = defaultdict(list)
        for found in _NAMED_CLOSER.finditer(self.text):
            places[found[0]].append(found.start())
        return places

    def named(self, closer: str, at: int) -> int | None:
        places = self._named_closers[closer]
        index = bisect_left(places, at)
        return places[index] + len(closer) if index < len(places) else None

    @cached_property
    def _closing_fences(self) -> dict[str, tuple[list[tuple[int, int]], list[int]]]:
        """For each mark: the end and length of each bare fence, and the longest from there on."""
        fences: dict[str, list[tuple[int, int]]] = {"`": [], "~": []}
        for found in _CLOSING_FENCE.finditer(self.text):
            fences[found[1][0]].append((found.end(), len(found[1])))
        return {
            mark: (some, [*accumulate((length for _, length in reversed(some)), max)][::-1])
            for mark, some in fences.items()
        }
