"""Cheap odds of a fault of topic or order, which choose the few passages that the network reads.

The weights are from logistic regressions on faults planted in projects of the training docs.
"""

from collections.abc import Sequence

import numpy as np

from coherlint.document import Section
from coherlint.models.vectors import Matrix, SentenceVectors, unit

_NEAR_REACH, _AROUND_REACH = 2, 12


def off_topic_odds(
    sections: Sequence[Section], bias: Sequence[float], vectors: SentenceVectors
) -> list[float]:
    """Log odds for each English sentence. `bias` is how strange its words are to the page."""
    texts = [[s.text for b in section.english_blocks for s in b.sentences] for section in sections]
    raw = vectors.of([text for some in texts for text in some])
    own, counts = unit(raw), np.array([*map(len, texts)])
    at, ends = np.arange(len(own)), counts.cumsum().repeat(counts)
    starts = ends - counts.repeat(counts)
    totals = np.vstack([0 * own[:1], own.cumsum(0)])

    def likeness(start: object, stop: object) -> Matrix:
        """The cosine with the other sentences of a stretch."""
        return _dots(own, unit(totals[np.array(stop)] - totals[np.array(start)] - own))

    headings = unit(vectors.of([section.title for section in sections])).repeat(counts, 0)
    before = np.where((at > starts)[:, None], np.roll(own, 1, 0), headings)
    after = np.where((at + 1 < ends)[:, None], np.roll(own, -1, 0), before)
    near = np.maximum(starts, at - _NEAR_REACH), np.minimum(ends, at + _NEAR_REACH + 1)
    around = np.maximum(0, at - _AROUND_REACH), np.minimum(len(own), at + _AROUND_REACH + 1)
    odds = (
        1.4 * np.array(bias)
        - 2.9 * likeness(*near)
        - 4.4 * likeness(*around)
        + 4.6 * likeness(0, len(own))  # it is worse if it suits some other part of the page
        - 3.0 * np.maximum(_dots(own, before), _dots(own, after))
        + 2.2 * _dots(before, after) * (at + 1 < ends)  # it parts two that belong together
        + 1.8 * np.log1p(np.linalg.norm(raw, axis=1))
        - 0.6 * np.log([len(text) for some in texts for text in some])
        - 10.3
    )
    return [*map(float, odds)]


def disorder_odds(
    texts: Sequence[str], heading: str, before: str, after: str, vectors: SentenceVectors
) -> float:
    """Log odds that a paragraph's sentences are shuffled, given the sentences on either side."""
    rows = unit(vectors.of([heading, before or heading, after, *texts]))
    count, own = len(texts), rows[3:]
    opening = np.array([*map(vectors.opening_odds, texts)])
    to_heading, to_before, to_after = ((row * own).sum(1) for row in rows[:3])
    any_two = ((own.sum(0) ** 2).sum() - (own**2).sum()) / (count * (count - 1))
    return float(
        -1.75 * (opening[0] - np.logaddexp.reduce(opening) + np.log(count))
        - 2.4 * (_dots(own[1:], own[:-1]) - any_two).sum()
        - 1.5 * (to_heading[0] - to_heading.mean())
        - 3.4 * (to_before[0] - to_before.mean())
        - 1.5 * (to_after[-1] - to_after.mean())
    )


def _dots(one: Matrix, other: Matrix) -> Matrix:
    dots: Matrix = (one * other).sum(1)
    return dots
