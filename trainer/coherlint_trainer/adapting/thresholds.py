"""Move a threshold with the scores that the same sound pages get before and after a change."""

from collections.abc import Sequence
from statistics import fmean

from coherlint.models.adapters.base import logit, sigmoid

RULE = "off-topic"
"""The one whose scores depend on the vectors."""
_TAIL, _FEWEST_IN_TAIL = 0.02, 5


def odds_shift(before: Sequence[float], after: Sequence[float]) -> float:
    """How far the lowest scores have moved, in log odds. With too few to go by, nothing."""
    count = max(_FEWEST_IN_TAIL, round(_TAIL * len(before)))
    if min(len(before), len(after)) < count:
        return 0.0
    old, new = (fmean(map(logit, sorted(scores)[:count])) for scores in (before, after))
    return round(new - old, 3)


def quiet_threshold(limit: float, before: Sequence[float], after: Sequence[float]) -> float:
    """It follows the lowest scores, and never has more of them below it than `limit` had."""
    shift, raised = odds_shift(before, after), sum(score < limit for score in before)
    moved = sigmoid(logit(limit) + shift) if shift else limit
    return min([moved, *sorted(after)[raised : raised + 1]])
