"""Tables of evidence about topic and order, with a row for each run of a page's sentences.

Vectors and shared words give the columns that are cheap. The passage network gives the others.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from coherlint.document.terms import topic_terms
from coherlint.models.adapters.base import Reading, SectionText
from coherlint.models.passages import FOLLOWERS, ITEM, paragraphs
from coherlint.models.regressions import Table
from coherlint.models.vectors import Matrix, SentenceVectors, unit

Indices = NDArray[np.int64]
_NEAR_REACH, _AROUND_REACH, _TERMS_REACH, _REPEAT_REACH = 2, 12, 8, 6
"""In sentences."""
_PARAGRAPH_REACH = 3
_UNREAD = Reading(*[0.0] * len(Reading._fields))


class Evidence:
    """Indices count the sentences of all the sections. A run stays within one section."""

    def __init__(self, sections: Sequence[SectionText], vectors: SentenceVectors) -> None:
        self._units = [unit for section in sections for unit in section.sentences]
        self._texts, self._vectors = [unit.text for unit in self._units], vectors
        counts = np.array([len(section.sentences) for section in sections])
        self._ends = counts.cumsum().repeat(counts)
        self._starts = self._ends - counts.repeat(counts)
        self._titles = [section.heading for section in sections for _ in section.sentences]
        self._headings = unit(vectors.of([s.heading for s in sections])).repeat(counts, 0)
        raw = vectors.of(self._texts)
        self._own = unit(raw)
        self._raw_totals, self._totals = _running(raw), _running(self._own)
        self._opens = np.array([bool(unit.opens) for unit in self._units])
        self._bias = np.array([shift for section in sections for shift in section.off_topic_bias])
        with_code = sum("`" in u.text or u.suffix == FOLLOWERS["code"] for u in self._units)
        self.plainness = 1 / (1 + with_code)
        """1 for a page with no code. Such prose keeps closer to its topic than docs do."""
        self.paragraphs = [
            range(start + run.start, start + run.stop)
            for section, start in zip(sections, accumulate(counts, initial=0), strict=False)
            for run in paragraphs(section.sentences)
        ]
        self.set_readings([None] * len(self._units))

    def set_readings(self, readings: Sequence[Reading | None]) -> None:
        self._is_read = [reading is not None for reading in readings]
        columns = np.array([reading or _UNREAD for reading in readings]).T
        self._read: Table = dict(zip(Reading._fields, columns, strict=True))
        self._break_before = np.logaddexp(self._read["skips"], self._read["goes_back"])
        self._break_after = np.logaddexp(self._read["next_skips"], self._read["next_goes_back"])

    def of_sentences(self, runs: Sequence[range]) -> Table:
        """Whether each belongs where it stands."""
        start, stop = _bounds(runs)
        first, end = self._starts[start], self._ends[start]
        raw = self._raw_totals[stop] - self._raw_totals[start]
        own, inside = unit(raw), self._totals[stop] - self._totals[start]

        def likeness(low: Indices | int, high: Indices | int) -> Matrix:
            return _dots(own, unit(self._totals[high] - self._totals[low] - inside))

        before, after = self._neighbours(start, stop)
        return {
            "strange_words": _means(self._bias, start, stop),
            "near": likeness(
                np.maximum(first, start - _NEAR_REACH), np.minimum(end, stop + _NEAR_REACH)
            ),
            "around": likeness(
                np.maximum(0, start - _AROUND_REACH),
                np.minimum(len(self._own), stop + _AROUND_REACH),
            ),
            "page": likeness(0, len(self._own)),
            "closest": np.maximum(_dots(own, before), _dots(own, after)),
            "parted": _dots(before, after) * (stop < end),
            "cohesion": np.full(len(start), self._cohesion),
            "weight": np.log1p(np.linalg.norm(raw, axis=1)) - 6,
            "length": np.log(_means(self._lengths, start, stop) * (stop - start)) - 4.5,
            "plain": np.full(len(start), self.plainness),
            "word_match": np.array([self._match(run, *self._around(run)) for run in runs]),
            "off_topic": _means(self._read["off_topic"], start, stop),
            "break_before": self._break_before[start],
            "break_after": self._break_after[stop - 1] * (stop < end),
            "opens_paragraph": 1.0 * self._opens[start],
            "closes_paragraph": 1.0 * self._opens[stop % len(self._opens)],
            "is_first": 1.0 * (start == first),
            "is_last": 1.0 * (stop == end),
        }

    def of_paragraphs(self, runs: Sequence[range]) -> Table:
        start, stop = _bounds(runs)
        own, at = self._run_vectors(start, stop), self._paragraph_of(start)
        return self.of_sentences(runs) | {
            "shared_words": np.array([self._shared(run, *self._around(run)) for run in runs]),
            "closest_paragraph": np.nan_to_num(np.fmax.reduce(self._to_paragraphs(own, at))),
        }

    def of_order(self, runs: Sequence[range]) -> Table:
        """Whether the sentences of each are in their order. A run has at least two."""
        start, stop = _bounds(runs)
        count, own = stop - start, self._own
        inside = self._totals[stop] - self._totals[start]
        mean, (before, after) = inside / count[:, None], self._neighbours(start, stop)
        any_two = (_dots(inside, inside) - count) / (count * (count - 1))
        opening = [np.array([*map(self._opening, run)]) for run in runs]
        return {
            "opens_well": np.array([x[0] - np.logaddexp.reduce(x) for x in opening])
            + np.log(count),
            "chained": (_means(self._to_previous, start + 1, stop) - any_two) * (count - 1),
            "first_to_heading": _dots(own[start] - mean, self._headings[start]),
            "first_to_before": _dots(own[start] - mean, before),
            "last_to_after": _dots(own[stop - 1] - mean, after) * (stop < self._ends[start]),
            "count": np.log(count),
            "plain": np.full(len(start), self.plainness),
            "disorder": _means(self._read["disorder"], start, stop),
            "skips": _means(self._read["skips"], start + 1, stop),
            "goes_back": _means(self._read["goes_back"], start + 1, stop),
            "break_before": self._break_before[start],
        }

    def of_places(self) -> dict[str, Table]:
        """Every place where the page can fail, by kind. The network must have read all of it."""
        at = np.arange(len(self._own))
        is_first, read = at == self._starts, self._read
        sentences = {
            # A join at the edge of a passage is read twice.
            name: np.where(
                is_first, read[name], (read[name] + np.roll(read[f"next_{name}"], 1)) / 2
            )
            for name in ("skips", "goes_back")
        } | {
            "disorder": read["disorder"],
            "to_previous": self._to_previous,
            "opening": np.array([*map(self._opening, range(len(at)))]),
        }
        starts = _bounds(self.paragraphs)[0]
        joins = _rows(sentences, starts) | self._of_joins()
        earlier = [
            _dots(self._own, np.roll(self._own, n, 0)) * (at - n >= self._starts)
            for n in range(1, _REPEAT_REACH + 1)
        ]
        has_others = np.array(
            [len(p) < self._ends[p[0]] - self._starts[p[0]] for p in self.paragraphs]
        )
        return {
            "words": {name: read[name] for name in ("garbled", "truncated")},
            "repeat": {"likeness": 10 * (np.max(earlier, 0) - 0.9)},
            "sentence topic": self.of_sentences([range(n, n + 1) for n in range(len(at))]),
            "sentence join": _rows(sentences, ~self._opens),
            "opening": _rows(joins, is_first[starts]),
            **dict.fromkeys(("paragraph join", "paragraph order"), _rows(joins, ~is_first[starts])),
            "paragraph topic": _rows(self.of_paragraphs(self.paragraphs), has_others),
        }

    def _of_joins(self) -> Table:
        """How each paragraph is tied to the one before it."""
        start, stop = _bounds(self.paragraphs)
        own, at = self._run_vectors(start, stop), np.arange(len(start))
        likeness = self._to_paragraphs(own, at)
        usual = np.nansum(likeness, 0) / np.maximum(1, np.isfinite(likeness).sum(0))
        before = [range(0), *self.paragraphs]
        return {
            "to_last_paragraph": np.nan_to_num(likeness[_PARAGRAPH_REACH - 1]),
            "to_other_paragraphs": usual,
            "to_heading": _dots(own, self._headings[start]),
            "takes_up_words": np.array(
                [*map(self._shared, (p[:1] for p in self.paragraphs), before)]
            ),
            "takes_up_subject": np.array(
                [*map(self._match, (p[:1] for p in self.paragraphs), before)]
            ),
            "is_item": np.array([1.0 * (self._units[n].opens == ITEM) for n in start]),
            "after_block": np.array([1.0 * bool(self._units[n - 1].suffix) for n in start]),
        }

    def _to_paragraphs(self, own: Matrix, at: Indices) -> Matrix:
        """Cosines with the paragraphs around, a row for each distance. NaN outside the section."""
        start, stop = _bounds(self.paragraphs)
        others, rows = self._run_vectors(start, stop), []
        for shift in filter(None, range(-_PARAGRAPH_REACH, _PARAGRAPH_REACH + 1)):
            other = (at + shift).clip(0, len(start) - 1)
            is_near = (other == at + shift) & (
                self._starts[start[other]] == self._starts[start[at]]
            )
            rows.append(np.where(is_near, _dots(own, others[other]), np.nan))
        return np.array(rows)

    def _paragraph_of(self, at: Indices) -> Indices:
        return np.searchsorted(_bounds(self.paragraphs)[0], at, "right") - 1

    def _run_vectors(self, start: Indices, stop: Indices) -> Matrix:
        return unit(self._raw_totals[stop] - self._raw_totals[start])

    def _neighbours(self, start: Indices, stop: Indices) -> tuple[Matrix, Matrix]:
        """At a section's start, its heading stands in. At its end, what comes before does."""
        has_before, has_after = start > self._starts[start], stop < self._ends[start]
        before = np.where(has_before[:, None], self._own[start - 1], self._headings[start])
        return before, np.where(has_after[:, None], self._own[stop % len(self._own)], before)

    def _around(self, run: range) -> tuple[range, range]:
        end = min(len(self._texts), run.stop + _TERMS_REACH)
        return range(max(0, run.start - _TERMS_REACH), run.start), range(run.stop, end)

    def _shared(self, run: range, *others: range) -> float:
        """The share of a run's terms that the others or its heading have too."""
        own = frozenset().union(*(topic_terms(self._texts[at]) for at in run))
        texts = self._titles[run.start], *(self._texts[at] for other in others for at in other)
        return len(frozenset().union(*(own & topic_terms(text) for text in texts))) / (len(own) + 2)

    def _match(self, run: range, *others: range) -> float:
        """Like `_shared`, by vectors. It is slow, so it is only for runs that have been read."""
        if not self._is_read[run.start]:
            return 0.0
        texts = self._titles[run.start], *(self._texts[at] for other in others for at in other)
        return self._vectors.word_match(self._texts[run.start : run.stop], texts)

    def _opening(self, at: int) -> float:
        return self._vectors.opening_odds(self._texts[at])

    @cached_property
    def _to_previous(self) -> Matrix:
        at = np.arange(len(self._own))
        return _dots(self._own, self._neighbours(at, at + 1)[0])

    @cached_property
    def _cohesion(self) -> float:
        """How alike this page's neighbouring sentences usually are."""
        return float(np.median(self._to_previous))

    @cached_property
    def _lengths(self) -> Matrix:
        return np.array([*map(len, self._texts)], np.float64)


def _bounds(runs: Sequence[range]) -> tuple[Indices, Indices]:
    start, stop = np.array([(run.start, run.stop) for run in runs], np.int64).reshape(-1, 2).T
    return start, stop


def _running(values: Matrix) -> Matrix:
    return np.concatenate([0 * values[:1], values.cumsum(0)])


def _means(values: Matrix, start: Indices, stop: Indices) -> Matrix:
    totals = _running(values)
    means: Matrix = (totals[stop] - totals[start]) / (stop - start)
    return means


def _rows(table: Table, chosen: Indices | NDArray[np.bool]) -> Table:
    return {name: column[chosen] for name, column in table.items()}


def _dots(one: Matrix, other: Matrix) -> Matrix:
    dots: Matrix = (one * other).sum(1)
    return dots
