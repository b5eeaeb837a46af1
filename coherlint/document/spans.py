"""Look up which of many spans overlap a stretch of the source."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import accumulate

from coherlint.document.source import Span


class Spans:
    """They may overlap each other."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self._spans = sorted(spans)
        self._reach = list(accumulate((span.end for span in self._spans), max))

    def overlapping(self, start: int, end: int) -> list[Span]:
        """With an empty stretch, those that have it strictly inside."""
        near = self._spans[bisect_right(self._reach, start) : bisect_left(self._spans, (end,))]
        return [span for span in near if start < span.end]
