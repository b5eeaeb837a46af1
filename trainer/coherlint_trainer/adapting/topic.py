"""Fit the `topic` weights to a project and its tuned vectors, with no more false alarms."""

from collections.abc import Sequence

import numpy as np

from coherlint.models.vectors import Matrix
from coherlint_trainer.encoder.topic import TopicExamples, fitted_weights

_FEWEST_FAULTS = 20
_TAIL, _FEWEST_IN_TAIL = 0.01, 5


def adapted_weights(
    known: Sequence[float], before: TopicExamples, after: TopicExamples, limit: float
) -> list[float]:
    """`before` and `after` come from the same pages, with the bundled and the tuned vectors.

    `limit` is the log odds above which a fault is reported.
    """
    weights = [*known]
    if after.is_fault.sum() >= _FEWEST_FAULTS:
        weights = fitted_weights(after.is_fault, after.shifted_inputs, known)
    offset = quiet_offset(before.sound_odds(known), after.sound_odds(weights), limit)
    return [round(weights[0] + offset, 3), *weights[1:]]


def quiet_offset(before: Matrix, after: Matrix, limit: float) -> float:
    """What to add to the log odds `after`, so that the highest are as high as they were `before`.

    It never leaves more of them above `limit` than there were.
    """
    if not len(before):
        return 0.0
    count = max(_FEWEST_IN_TAIL, round(_TAIL * len(before)))
    old, new = (np.sort(odds)[::-1] for odds in (before, after))
    raised = int((old > limit).sum())
    return float(min([old[:count].mean() - new[:count].mean(), *limit - new[raised : raised + 1]]))
