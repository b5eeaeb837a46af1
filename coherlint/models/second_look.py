"""Read a sentence that looks off topic again, in the middle of a wider passage.

Its tie may be to a sentence that its own passage left out. The mean of the two readings tells
intruders from sound sentences better than either does alone.
"""

from collections.abc import Sequence
from typing import NamedTuple

from coherlint.models.adapters.base import Request, Verdict
from coherlint.models.classes import CLASSES, OFF_TOPIC
from coherlint.models.passages import MarkedSentence, Passage, cores, unit_size

_DOUBTED = 0.1
"""About the threshold of `high`, so that few sentences cost a second call of the network."""
_SIDE_CHARS = 330


class Look(NamedTuple):
    sentence: int
    start: int
    request: Request


def second_looks(
    heading: str, units: Sequence[MarkedSentence], verdicts: Sequence[Verdict]
) -> list[Look]:
    """A doubted sentence gets none when its first passage had all the context within reach."""
    looks = []
    for core in cores(units):
        for at in core:
            if verdicts[at].fault == CLASSES[OFF_TOPIC] and verdicts[at].score < _DOUBTED:
                start, stop = _reach(units, at, -1), _reach(units, at, 1) + 1
                if start < core.start - 1 or stop > core.stop + 1:
                    passage = Passage(heading, tuple(units[start:stop]), start == 0)
                    looks.append(Look(at, start, tuple(passage.lines)))
    return looks


def _reach(units: Sequence[MarkedSentence], at: int, step: int) -> int:
    """The furthest sentence of context on one side."""
    room = _SIDE_CHARS
    while room > 0 and 0 <= at + step < len(units):
        at += step
        room -= unit_size(units[at])
    return at
