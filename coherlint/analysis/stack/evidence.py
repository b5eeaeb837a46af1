"""What vectors, shared words and the passage network say of a page's sentences, as arrays."""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from coherlint.analysis.stack.regressions import Table
from coherlint.document.terms import topic_terms
from coherlint.models.adapters.base import FaultOdds, SectionText
from coherlint.models.passages import FOLLOWERS, paragraphs
from coherlint.models.vectors import Matrix, SentenceVectors, unit

Indices = NDArray[np.int64]
_TERMS_REACH = 8
"""In sentences."""
_PARAGRAPH_REACH = 3
_UNREAD = FaultOdds(*[0.0] * len(FaultOdds._fields))


class Evidence:
    """Indices count the sentences of all the sections. A run stays within one section."""

    def __init__(self, sections: Sequence[SectionText], vectors: SentenceVectors) -> None:
        self.units = [unit for section in sections for unit in section.sentences]
        self.texts, self._vectors = [unit.text for unit in self.units], vectors
        counts = np.array([len(section.sentences) for section in sections])
        self.ends = counts.cumsum().repeat(counts)
        self.starts = self.ends - counts.repeat(counts)
        self._titles = [section.heading for section in sections for _ in section.sentences]
        self.headings = unit(vectors.of([s.heading for s in sections])).repeat(counts, 0)
        raw = vectors.of(self.texts)
        self.own = unit(raw)
        self.raw_totals, self.totals = _running(raw), _running(self.own)
        self.opens = np.array([bool(unit.opens) for unit in self.units])
        self.bias = np.array([shift for section in sections for shift in section.off_topic_bias])
        with_code = sum("`" in u.text or u.suffix == FOLLOWERS["code"] for u in self.units)
        self.plainness = 1 / (1 + with_code)
        """1 for a page with no code. Such prose keeps closer to its topic than docs do."""
        self.paragraphs = [
            range(start + run.start, start + run.stop)
            for section, start in zip(sections, accumulate(counts, initial=0), strict=False)
            for run in paragraphs(section.sentences)
        ]
        self.set_readings([None] * len(self.units))

    def set_readings(self, readings: Sequence[FaultOdds | None]) -> None:
        self._is_read = [reading is not None for reading in readings]
        columns = np.array([reading or _UNREAD for reading in readings]).T
        self.read: Table = dict(zip(FaultOdds._fields, columns, strict=True))
        self.break_before = np.logaddexp(self.read["skips"], self.read["goes_back"])
        self.break_after = np.logaddexp(self.read["next_skips"], self.read["next_goes_back"])

    def to_paragraphs(self, own: Matrix, at: Indices) -> Matrix:
        """Cosines with the paragraphs around, a row for each distance. NaN outside the section."""
        start, stop = bounds(self.paragraphs)
        others, rows = self.run_vectors(start, stop), []
        for shift in filter(None, range(-_PARAGRAPH_REACH, _PARAGRAPH_REACH + 1)):
            other = (at + shift).clip(0, len(start) - 1)
            is_near = (other == at + shift) & (self.starts[start[other]] == self.starts[start[at]])
            rows.append(np.where(is_near, dots(own, others[other]), np.nan))
        return np.array(rows)

    def paragraph_of(self, at: Indices) -> Indices:
        return np.searchsorted(bounds(self.paragraphs)[0], at, "right") - 1

    def run_vectors(self, start: Indices, stop: Indices) -> Matrix:
        return unit(self.raw_totals[stop] - self.raw_totals[start])

    def neighbours(self, start: Indices, stop: Indices) -> tuple[Matrix, Matrix]:
        """At a section's start, its heading stands in. At its end, what comes before does."""
        has_before, has_after = start > self.starts[start], stop < self.ends[start]
        before = np.where(has_before[:, None], self.own[start - 1], self.headings[start])
        return before, np.where(has_after[:, None], self.own[stop % len(self.own)], before)

    def around(self, run: range) -> tuple[range, range]:
        end = min(len(self.texts), run.stop + _TERMS_REACH)
        return range(max(0, run.start - _TERMS_REACH), run.start), range(run.stop, end)

    def shared(self, run: range, *others: range) -> float:
        """The share of a run's terms that the others or its heading have too."""
        own = frozenset().union(*(topic_terms(self.texts[at]) for at in run))
        texts = self._titles[run.start], *(self.texts[at] for other in others for at in other)
        return len(frozenset().union(*(own & topic_terms(text) for text in texts))) / (len(own) + 2)

    def match(self, run: range, *others: range) -> float:
        """Like `shared`, by vectors. It is slow, so it is only for runs that have been read."""
        if not self._is_read[run.start]:
            return 0.0
        texts = self._titles[run.start], *(self.texts[at] for other in others for at in other)
        return self._vectors.word_match(self.texts[run.start : run.stop], texts)

    def opening(self, at: int) -> float:
        return self._vectors.opening_odds(self.texts[at])

    @cached_property
    def to_previous(self) -> Matrix:
        at = np.arange(len(self.own))
        return dots(self.own, self.neighbours(at, at + 1)[0])

    @cached_property
    def cohesion(self) -> float:
        """How alike this page's neighbouring sentences usually are."""
        return float(np.median(self.to_previous))

    @cached_property
    def lengths(self) -> Matrix:
        return np.array([*map(len, self.texts)], np.float64)


def bounds(runs: Sequence[range]) -> tuple[Indices, Indices]:
    start, stop = np.array([(run.start, run.stop) for run in runs], np.int64).reshape(-1, 2).T
    return start, stop


def _running(values: Matrix) -> Matrix:
    return np.concatenate([0 * values[:1], values.cumsum(0)])


def means(values: Matrix, start: Indices, stop: Indices) -> Matrix:
    totals = _running(values)
    means: Matrix = (totals[stop] - totals[start]) / (stop - start)
    return means


def dots(one: Matrix, other: Matrix) -> Matrix:
    dots: Matrix = (one * other).sum(1)
    return dots
