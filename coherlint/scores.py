"""The one scale of every score that users see.

With the default rules, a sentence scores below a half exactly when a finding covers it at normal
sensitivity.
"""

import math
from bisect import bisect_left
from collections.abc import Mapping, Sequence

from coherlint.pipeline import CheckedPage, Options
from coherlint.rules.candidate import Candidate
from coherlint.selection import Outcome

_FINDING_COST = 1.5
"""A page with a finding on every sentence loses this much of the logarithm of its score."""


class Scale:
    def __init__(self, options: Options) -> None:
        normal = options.thresholds("normal")
        self._halves = {
            name: normal.get(name) or high for name, high in options.thresholds("high").items()
        }
        self._thresholds = options.thresholds()

    def score(self, threshold: str, raw: float) -> float:
        """Its odds are divided by those of the check's threshold at normal sensitivity."""
        half = min(self._halves.get(threshold) or 0.5, 0.999)
        return raw * (1 - half) / (raw * (1 - half) + (1 - raw) * half)

    def threshold(self, name: str) -> float:
        return self.score(name, self._thresholds.get(name, 0.0))

    def of(self, candidate: Candidate) -> float:
        return 0.0 if candidate.exact else self.score(candidate.threshold, candidate.score)


def sentence_scores(checked: CheckedPage) -> dict[int, float]:
    """The lowest score of a sentence's findings, or else of the model's other doubts about it."""
    scale = Scale(checked.options)
    doubts: dict[int, float] = {}
    findings: dict[int, float] = {}
    for candidate, outcome in checked.decisions:
        is_doubt = (
            outcome in (Outcome.ABOVE_THRESHOLD, Outcome.NOT_SELECTED) and not candidate.exact
        )
        if is_doubt or outcome is Outcome.REPORTED:
            scores = doubts if is_doubt else findings
            for at in candidate.sentences:
                scores[at] = min(scores.get(at, 1.0), scale.of(candidate))
    return doubts | findings


def finding_score(candidate: Candidate, scale: Scale, sentences: Mapping[int, float]) -> float:
    """For a candidate that is reported: that of its sentence, or of the best of several."""
    return max((sentences[at] for at in candidate.sentences), default=scale.of(candidate))


def with_findings(
    score: float | None, reported: Sequence[Candidate], sentences: range
) -> float | None:
    """The model's score for some sentences, lowered by the findings on them."""
    if score is None:
        return None
    faults = {c.sentences.start for c in reported if c.sentences and c.sentences.start in sentences}
    return score * math.exp(-_FINDING_COST * len(faults) / len(sentences))


def percentile(score: float | None, published: Sequence[float]) -> int | None:
    """How many published pages in a hundred score lower, from evenly spaced quantiles."""
    if score is None or len(published) < 2:
        return None
    at = min(max(1, bisect_left(published, score)), len(published) - 1)
    low, high = published[at - 1], published[at]
    between = min(1.0, max(0.0, (score - low) / (high - low))) if high > low else 0.5
    return round(100 * (at - 1 + between) / (len(published) - 1))
