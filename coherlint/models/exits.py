"""What decides, at one of the network's exits, whether a passage needs the layers that are left."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean

from coherlint.models.classes import CLASSES, OUT_OF_ORDER, SOUND
from coherlint.models.passages import ITEM, PARAGRAPH

Rows = Sequence[Sequence[float]]
FAULTS = range(SOUND + 1, len(CLASSES))


def fault_log_odds(rows: Rows, lines: Sequence[str]) -> list[list[float]]:
    """For each fault, its log odds in each sentence; for order, in each paragraph of several."""
    starts = [at for at, line in enumerate(lines) if not at or line.startswith((PARAGRAPH, ITEM))]
    runs = [slice(a, b) for a, b in pairwise([*starts, len(lines)]) if b - a > 1]
    odds = {fault: [row[fault] - row[SOUND] for row in rows] for fault in FAULTS}
    odds[OUT_OF_ORDER] = [fmean(odds[OUT_OF_ORDER][run]) for run in runs]
    return list(odds.values())


def is_settled(rows: Rows, lines: Sequence[str], limits: Sequence[float]) -> bool:
    cases = zip(fault_log_odds(rows, lines), limits, strict=True)
    return all(doubt < limit for some, limit in cases for doubt in some)
