"""How far a sentence or a paragraph stands from its page, of which the encoder sees little.

Each gets a row of columns, which the model's `topic` weights turn into log odds. Most columns look
only a few sentences to either side, so an edit leaves them as they were in the other sections.
"""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, chain
from typing import Self

import numpy as np

from coherlint.analysis.vocabulary import (
    AROUND,
    NEAR,
    code_after,
    heading_path,
    novelty_shift,
    opening_shifts,
    shared_shifts,
)
from coherlint.document import Section
from coherlint.document.memo import Memo
from coherlint.document.terms import topic_terms
from coherlint.models.adapters.base import Scores, mean_windows, sigmoid
from coherlint.models.adapters.encoder import shifted
from coherlint.models.folder import TopicWeights
from coherlint.models.passages import FOLLOWERS, MarkedSentence, paragraphs, section_units
from coherlint.models.vectors import Matrix, SentenceVectors, unit

SKIPS = 1.15
"""For a paragraph, the weight of the encoder's odds that something is skipped before it."""
_PLAIN = 0.75
"""For a paragraph of a page with no code. Such prose keeps closer to its topic than docs do."""
_SHORT, _SHORTEST, _LONG = 1.2, 4, 60
"""For the logarithm of how much shorter a page is than a long one, in sentences.

A long page has many asides that are meant, while a short one has room for a single subject.
In fewer than the shortest, no sentence is the odd one out.
"""
_IN_SCORE = 0.3
"""How much the topic of sentences and paragraphs counts in a score, beside the encoder's own."""
_WORDS_AROUND = 8
"""In sentences."""
_STEP = 1 / 16
"""Log odds are rounded to this, so that an edit far away seldom changes them."""


class SectionTopic:
    """The terms and vectors of a section. Its rows are its sentences, then its later paragraphs."""

    def __init__(
        self,
        units: Sequence[MarkedSentence],
        vectors: SentenceVectors,
        headings: tuple[str, str] = ("", ""),
        code: Sequence[str] = (),
    ) -> None:
        """`headings` has its title, and all that it stands under. `code` follows each sentence."""
        self.units, self.heading = units, topic_terms(headings[1])
        self.texts = [each.text for each in units]
        self.title, *self.pieces = vectors.piece_sets([headings[0], *self.texts])
        self.terms = [*map(topic_terms, self.texts)]
        self.own_terms = [terms - self.heading for terms in self.terms]
        self.code = [*map(topic_terms, code or [""] * len(units))]
        self.code_terms = frozenset().union(*self.code)
        self.with_code = sum("`" in u.text or u.suffix == FOLLOWERS["code"] for u in units)
        self.paragraphs = [run for run in paragraphs(units)[1:] if run[1:]]
        self.runs = [*(range(at, at + 1) for at in range(len(units))), *self.paragraphs]
        raw = vectors.of(self.texts).astype(np.float32)
        self.sentences = unit(raw)
        sums = self.summed(raw)
        self.rows, self.parts = unit(sums), self.summed(self.sentences)
        self.sizes = np.log1p(np.linalg.norm(sums, axis=1)) - 6

    @classmethod
    def of(cls, section: Section, vectors: SentenceVectors) -> Self:
        headings = section.title, heading_path(section)
        return cls(section_units(section), vectors, headings, code_after(section))

    def summed(self, by_sentence: Matrix) -> Matrix:
        """A row for each of `runs`."""
        sums = [by_sentence[run.start : run.stop].sum(0, keepdims=True) for run in self.paragraphs]
        return np.concatenate([by_sentence, *sums])


class Topics:
    """Of a page, which has at least one section."""

    def __init__(self, sections: Sequence[SectionTopic], vectors: SentenceVectors, memo: Memo):
        self._sections, self._vectors, self._memo = sections, vectors, memo
        self._starts = [*accumulate((len(own.texts) for own in sections), initial=0)]

    def weigh(
        self, scored: Sequence[Scores], weights: TopicWeights
    ) -> tuple[list[Scores], dict[range, float]]:
        """The scores with the topic in them, and the chance that each paragraph belongs."""
        sentence, paragraph = ((self.columns * own).sum(1) for own in weights)
        odds = np.where(self.is_sentence, sentence + self.short_shift, paragraph + self.plain_shift)
        rounded = (np.round(odds / _STEP) * _STEP).tolist()
        revised, chances, row = [], {}, 0
        for own, scores, first in zip(self._sections, scored, self._starts, strict=False):
            shifts = tuple(rounded[row : (row := row + len(own.runs))])
            # One `SectionTopic` always comes with the same scores.
            weighed, belong = self._memo.get((own, shifts), _weighed, own, scores, shifts)
            revised.append(weighed)
            for run, chance in zip(own.paragraphs, belong, strict=True):
                chances[range(first + run.start, first + run.stop)] = chance
        return revised, chances

    @property
    def runs(self) -> list[range]:
        """The sentences of each row, counted in the page."""
        placed = zip(self._sections, self._starts, strict=False)
        return [range(at + r.start, at + r.stop) for own, at in placed for r in own.runs]

    @property
    def is_sentence(self) -> list[bool]:
        return [len(run) == 1 for own in self._sections for run in own.runs]

    @property
    def short_shift(self) -> float:
        count = self._starts[-1]
        return _SHORT * math.log(_LONG / max(5, count)) if _SHORTEST <= count < _LONG else 0.0

    @property
    def plain_shift(self) -> float:
        return _PLAIN / (1 + sum(own.with_code for own in self._sections))

    @cached_property
    def columns(self) -> Matrix:
        sections = self._sections
        nearby = np.concatenate([self._nearby(at) for at in range(len(sections))])
        strangeness, near, around, closest, together, size, words, before = nearby.T
        parts = np.concatenate([own.parts for own in sections])
        is_sentence = np.array(self.is_sentence)
        rest = parts[is_sentence].sum(0) - parts
        rows = np.concatenate([own.rows for own in sections])
        whole = np.einsum("ij,ij->i", rows, rest) / np.sqrt(
            np.einsum("ij,ij->i", rest, rest) + 1e-9
        )
        cohesion = np.median(before[is_sentence][1:]) if self._starts[-1] > 1 else 1.0
        return np.column_stack([
            np.ones(len(rows)),
            strangeness + self._novelty(),
            near,
            around,
            whole,
            closest,
            together,  # its neighbours belong together
            np.full(len(rows), cohesion),
            size,  # it has much to say about its topic
            words,
        ])  # fmt: skip

    def _novelty(self) -> list[float]:
        sections = self._sections
        counts = Counter(chain.from_iterable([terms for own in sections for terms in own.terms]))
        novel = {term for term, count in counts.items() if count == 1}
        novel.difference_update(*(own.code_terms for own in sections))
        shifts: list[float] = []
        for own in sections:
            each = [
                novelty_shift(len(novel & some), terms)
                for some, terms in zip(own.own_terms, own.terms, strict=True)
            ]
            shifts += each
            shifts += [sum(each[run.start : run.stop]) / len(run) for run in own.paragraphs]
        return shifts

    def _nearby(self, at: int) -> Matrix:
        starts, first, stop = self._starts, at, at + 1
        while first and starts[at] - starts[first] <= AROUND:
            first -= 1
        while stop < len(self._sections) and starts[stop] - starts[at + 1] < AROUND:
            stop += 1
        around = tuple(self._sections[first:stop])
        return self._memo.get((around, at - first), _nearby, around, at - first, self._vectors)


def _nearby(around: Sequence[SectionTopic], at: int, vectors: SentenceVectors) -> Matrix:
    """The columns of one section that its neighbours decide."""
    own, first = around[at], sum(len(other.texts) for other in around[:at])
    shown = slice(max(0, first - AROUND - 1), first + len(own.texts) + AROUND)
    first -= shown.start
    pieces = [some for other in around for some in other.pieces][shown]
    terms = [terms for other in around for terms in other.terms][shown]
    code = [terms for other in around for terms in other.code][shown]
    sentences = np.concatenate([other.sentences for other in around])[shown]
    totals = np.concatenate([0 * sentences[:1], sentences.cumsum(0)])
    start, stop = np.array([(first + run.start, first + run.stop) for run in own.runs]).T

    def sides(reach: int) -> tuple[Matrix, Matrix]:
        before = totals[start] - totals[np.maximum(start - reach, 0)]
        return before, totals[np.minimum(stop + reach, len(pieces))] - totals[stop]

    def word_match(a: int, b: int) -> float:
        others = own.title, *pieces[max(0, a - _WORDS_AROUND) : a], *pieces[b : b + _WORDS_AROUND]
        return vectors.piece_match(tuple(pieces[a:b]), others)

    shared = shared_shifts(terms, code, range(first, first + len(own.texts)), own.heading)
    strangeness = np.add(shared, opening_shifts(own.units))
    before, after = map(unit, sides(1))
    return np.column_stack([
        own.summed(strangeness) / (stop - start),
        *((own.rows * unit(np.add(*sides(reach)))).sum(1) for reach in (NEAR, AROUND)),
        np.maximum((own.rows * before).sum(1), (own.rows * after).sum(1)),
        (before * after).sum(1),
        own.sizes,
        [*map(word_match, start.tolist(), stop.tolist())],
        (own.rows * before).sum(1),
    ])  # fmt: skip


def _weighed(
    own: SectionTopic, scores: Scores, shifts: Sequence[float]
) -> tuple[Scores, list[float]]:
    verdicts = [*map(shifted, scores.sentences, shifts)]
    chances = [sigmoid(-verdict.odds[0]) for verdict in verdicts]
    belong = []
    for run, shift in zip(own.paragraphs, shifts[len(verdicts) :], strict=True):
        reading = verdicts[run.start].fault_odds
        belong.append(sigmoid(-shift - (SKIPS * reading.skips if reading else 0)))
        chances += [belong[-1]] * len(run)
    mean = sum(math.log(max(chance, 1e-4)) for chance in chances) / len(verdicts)
    overall = scores.overall * math.exp(_IN_SCORE * mean)
    return Scores(verdicts, mean_windows(verdicts), overall, scores.heading), belong
