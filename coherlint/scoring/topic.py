"""How far a sentence or a paragraph stands from its page, of which the encoder sees little."""

import math
from collections.abc import Sequence
from itertools import islice

import numpy as np

from coherlint.models.adapters.base import Scores, SectionText, Verdict, sigmoid
from coherlint.models.passages import FOLLOWERS, paragraphs
from coherlint.models.vectors import Matrix, SentenceVectors, unit

# Log odds for each of the columns, from logistic regressions on held-out projects.
_SENTENCE = (-0.3, 0.47, -4.35, -0.71, 3.56, -2.34, 1.95, 1.97, 1.02, -3.34)
_PARAGRAPH = (4.1, 0.7, -2.9, -3.9, -2.5, 0.15, 1.4, 2.6, 0.8, -7.8)
_SKIPS = 1.15
"""For a paragraph, the weight of the encoder's odds that something is skipped before it."""
_PLAIN = 0.75
"""For a paragraph of a page with no code. Such prose keeps closer to its topic than docs do."""
_SHORT, _SHORTEST, _LONG = 1.2, 5, 60
"""For the logarithm of how much shorter a page is than a long one, in sentences.

A long page has many asides that are meant, while a short one has room for a single subject.
In fewer than the shortest, no sentence is the odd one out.
"""
_IN_SCORE = 0.3
"""How much the topic of sentences and paragraphs counts in a score, beside the encoder's own."""
_NEAR, _AROUND, _WORDS_AROUND = 2, 12, 8
"""In sentences."""


class Topics:
    """Indices count the sentences of all the sections, of which there is at least one."""

    def __init__(self, sections: Sequence[SectionText], vectors: SentenceVectors) -> None:
        units = [each for section in sections for each in section.sentences]
        self._sections, self._vectors = sections, vectors
        self._texts = [each.text for each in units]
        self._titles = [section.heading for section in sections for _ in section.sentences]
        self._strangeness = np.array([x for section in sections for x in section.off_topic_bias])
        self._raw = vectors.of(self._texts)
        self._own = unit(self._raw)
        self._totals = np.concatenate([0 * self._own[:1], self._own.cumsum(0)])
        self._cohesion = float(np.median((self._own * np.roll(self._own, 1, 0)).sum(1)))
        with_code = sum("`" in each.text or each.suffix == FOLLOWERS["code"] for each in units)
        self._plain = _PLAIN / (1 + with_code)
        self._paragraph_odds: dict[range, float] = {}
        is_short = _SHORTEST <= len(units) < _LONG
        self._short = _SHORT * math.log(_LONG / len(units)) if is_short else 0.0

    def shifted_sections(self) -> list[SectionText]:
        """Each sentence's shift toward `off-topic` now weighs its vector as well as its words."""
        runs = [range(at, at + 1) for at in range(len(self._texts))]
        shifts = iter((self.columns(runs) @ _SENTENCE + self._short).tolist())
        return [
            section._replace(off_topic_bias=[*islice(shifts, len(section.sentences))])
            for section in self._sections
        ]

    def with_topic_in_scores(self, scored: Sequence[Scores]) -> list[Scores]:
        revised, start = [], 0
        for section, scores in zip(self._sections, scored, strict=True):
            verdicts = scores.sentences
            chances = [sigmoid(-v.reading.off_topic) if v.reading else 1.0 for v in verdicts]
            for run in (run for run in paragraphs(section.sentences)[1:] if run[1:]):
                on_page = range(start + run.start, start + run.stop)
                chances += [self.paragraph_score(on_page, verdicts[run.start])] * len(run)
            mean = sum(math.log(max(chance, 1e-4)) for chance in chances) / len(verdicts)
            revised.append(scores._replace(overall=scores.overall * math.exp(_IN_SCORE * mean)))
            start += len(verdicts)
        return revised

    def paragraph_score(self, run: range, first: Verdict) -> float:
        """How likely a paragraph is to belong, given the verdict on its first sentence."""
        odds = _SKIPS * first.reading.skips if first.reading else 0.0
        if run not in self._paragraph_odds:  # the page's score and `off-topic` both ask
            self._paragraph_odds[run] = float(self.columns([run])[0] @ _PARAGRAPH)
        return sigmoid(-odds - self._paragraph_odds[run] - self._plain)

    def columns(self, runs: Sequence[range]) -> Matrix:
        start, stop = np.array([(run.start, run.stop) for run in runs]).T
        count, totals = len(self._own), self._totals
        raw = np.array([self._raw[run.start : run.stop].sum(0) for run in runs])
        own = unit(raw)

        def sides(reach: int) -> tuple[Matrix, Matrix]:
            before = totals[start] - totals[np.maximum(start - reach, 0)]
            return before, totals[np.minimum(stop + reach, count)] - totals[stop]

        before, after = map(unit, sides(1))
        return np.column_stack([
            np.ones(len(runs)),
            [self._strangeness[run.start : run.stop].mean() for run in runs],
            *((own * unit(np.add(*sides(reach)))).sum(1) for reach in (_NEAR, _AROUND, count)),
            np.maximum((own * before).sum(1), (own * after).sum(1)),
            (before * after).sum(1),  # the neighbours belong together
            np.full(len(runs), self._cohesion),
            np.log1p(np.linalg.norm(raw, axis=1)) - 6,  # it has much to say about its topic
            [*map(self._word_match, runs)],
        ])  # fmt: skip

    def _word_match(self, run: range) -> float:
        texts, reach = self._texts, _WORDS_AROUND
        others = *texts[max(0, run.start - reach) : run.start], *texts[run.stop : run.stop + reach]
        return self._vectors.word_match(
            texts[run.start : run.stop], (self._titles[run.start], *others)
        )
