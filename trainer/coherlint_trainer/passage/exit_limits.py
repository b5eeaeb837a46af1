"""Choose how sure an exit must be before a passage stops there."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from coherlint.models.adapters.passage import PassageAdapter
from coherlint.models.classes import CLASSES
from coherlint.models.exits import FAULTS, fault_log_odds
from coherlint.models.runtime import Logits, Runtime
from coherlint.scoring.scorer import default_threads
from coherlint_trainer.passage.synthesis import Sample

_NEVER_REPORTED = (-0.3, -1.0, -0.3, -0.5)
"""For each fault, log odds that no threshold reaches. An exit must never be what reports."""
_SOUND_BELOW = 0.985
"""A case matters when the last layer doubts it more than this share of the sound ones."""
_MISSED = 0.04
"""Of those, the share that an exit may take for sound. Most of them are too faint to report."""


def choose_limits(
    runtime: Runtime, layers: Sequence[int], samples: Sequence[Sample]
) -> list[tuple[int, list[float]]]:
    """Pairs of an exit's layer and its limit for each fault, from held-out samples."""

    def by_head(sample: Sample) -> list[list[list[float]]]:
        ids, types, spans = runtime.encoder.passage(sample.lines)
        heads: list[Logits] = [*runtime.stages(ids, types, layers)]
        rows = [PassageAdapter.rows(PassageAdapter.pool(logits, spans)) for logits in heads]
        truth = np.eye(len(CLASSES))[sample.labels].tolist()
        return [fault_log_odds(some, sample.lines[1:]) for some in (*rows, truth)]

    with ThreadPoolExecutor(default_threads()) as pool:
        seen = list(pool.map(by_head, samples))
    limits = []
    for at, floor in zip(range(len(FAULTS)), _NEVER_REPORTED, strict=True):
        *early, last, truth = np.hstack([[head[at] for head in heads] for heads in seen])
        sound = last[truth == -1]
        matters = last > max(floor, np.quantile(sound, _SOUND_BELOW) if len(sound) else floor)
        found = [np.quantile(odds[matters], _MISSED) if matters.any() else floor for odds in early]
        limits.append([round(min(floor, float(limit)), 2) for limit in found])
    return [(layer, [some[at] for some in limits]) for at, layer in enumerate(layers)]
