"""The weights that join the evidence about topic and order, as the trainer fitted them."""

import json
from collections.abc import Mapping

import numpy as np

from coherlint.models.adapters.base import sigmoid
from coherlint.models.vectors import Matrix

Table = dict[str, Matrix]
"""Columns by name."""
Weights = Mapping[str, float]
"""By the name of a column, or `bias`."""


class Regressions:
    def __init__(self, described: bytes) -> None:
        table = json.loads(described)
        self.screens = _weights(table["screens"])
        """By fault. A run with log odds above 0 is worth the network's time."""
        self.verdicts = _weights(table["verdicts"])
        """By fault. These weigh what the network says too, and the screen's odds as `screen`."""
        self.places = _weights(table["places"])
        """By kind of place, for the page's score."""
        self.scales = {str(place): float(table["scales"][place]) for place in self.places}
        self.offset = float(table["offset"])

    def score(self, places: Mapping[str, Table]) -> float:
        """Each place pays minus the log chance that it is sound, times its share and its scale."""
        penalty = sum(
            self.scales[place] * float(np.logaddexp(0, log_odds(weights, table)) @ table["share"])
            for place, weights in self.places.items()
            for table in [places[place]]
        )
        return sigmoid(self.offset - penalty)


def log_odds(weights: Weights, table: Table) -> Matrix:
    terms = (weight * table[name] for name, weight in weights.items() if name != "bias")
    return sum(terms, np.full(len(next(iter(table.values()))), weights["bias"]))


def _weights(groups: Mapping[str, Weights]) -> dict[str, Weights]:
    return {key: {name: float(x) for name, x in some.items()} for key, some in groups.items()}
