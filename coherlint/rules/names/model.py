"""The boosted trees that judge a pair of names, and their file."""

import math
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from coherlint.rules.names.spelling import Vocabulary

if TYPE_CHECKING:
    from numpy.typing import NDArray

BUNDLED = Path(__file__).with_name("model.json")


def score_of(log_odds: float) -> float:
    """As with every learned check, a low score is a fault."""
    return 1 / (1 + math.exp(log_odds))


def log_odds_of(score: float) -> float:
    return math.log((1 - score) / score)


class Trees(msgspec.Struct, frozen=True):
    """The nodes of all trees, as columns. A leaf is its own `left`."""

    features: list[str]
    base: float
    depth: int
    roots: list[int]
    feature: list[int]
    left: list[int]
    """Where a row goes if its feature is at most `value`. Any other goes to the node after that."""
    value: list[float]
    """For a leaf, what it adds to the log odds."""


class Calibration(msgspec.Struct, frozen=True):
    thresholds: tuple[float, float, float]
    """At each sensitivity, from low to high."""
    in_project: tuple[float, float, float, float]
    """Log odds to add if other files have neither name, only the rival, only the name, or both."""
    alone: float
    """Log odds to add if there is no project."""

    def shift(self, has_name: bool, has_rival: bool) -> float:
        return self.in_project[2 * has_name + has_rival]


class ModelFile(msgspec.Struct, frozen=True):
    calibration: Calibration
    trees: msgspec.Raw
    """It is decoded only when a page is checked, as are the words."""
    words: msgspec.Raw
    """For each level of a `Vocabulary`, one string of words."""


class Forest:
    def __init__(self, trees: Trees) -> None:
        import numpy as np

        self.trees = trees
        self._roots, self._feature, self._left = (
            np.array(column, np.intp) for column in (trees.roots, trees.feature, trees.left)
        )
        self._value = np.array(trees.value, np.float32)
        self._limit = np.where(self._left == np.arange(len(self._left)), np.inf, self._value)

    def log_odds(self, rows: "Sequence[Sequence[float]] | NDArray[Any]") -> list[float]:
        """That the rival belongs in the place of the name, for each row of features."""
        import numpy as np

        found: list[float] = []
        for first in range(0, len(rows), 500):
            table = np.array(rows[first : first + 500], np.float32)
            starts, node = np.arange(0, table.size, table.shape[1])[:, None], self._roots
            for _ in range(self.trees.depth):
                values = table.take(starts + self._feature.take(node))
                node = self._left.take(node) + (values > self._limit.take(node))
            found += (self._value.take(node).sum(1, np.float64) + self.trees.base).tolist()
        return found


class NameModel:
    def __init__(self, path: Path) -> None:
        self._file = msgspec.json.decode(path.read_bytes(), type=ModelFile)
        self.calibration = self._file.calibration

    @cached_property
    def forest(self) -> Forest:
        return Forest(msgspec.json.decode(self._file.trees, type=Trees))

    @cached_property
    def vocabulary(self) -> Vocabulary:
        levels = msgspec.json.decode(self._file.words, type=list[str])
        return {word: level for level, words in enumerate(levels, 1) for word in words.split()}


@cache
def bundled() -> NameModel:
    return NameModel(BUNDLED)
