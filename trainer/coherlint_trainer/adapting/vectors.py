"""Tune the sentence vectors on one project's pages, with numpy alone.

The task is the one that `encoder/vectors.py` trains them on. Words that the whole project uses come
to count for less, and the words of one subject move together.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from coherlint.models.vectors import OPENING_COLUMNS, Matrix

_EPOCHS, _RATE = 3, 1.0
"""The rate is in steps of the int8 table. With more, the vectors learn these pages by heart."""
_RUNS, _RUN_SENTENCES, _REACH = 32, 8, 2
_TEMPERATURE = 0.1
_COMMON = 0.1
"""A piece that is in this share of the sentences starts at half its length."""


def tuned_table(table: NDArray[np.int8], sentences: Sequence[list[int]]) -> NDArray[np.int8]:
    """`sentences` are lists of pieces, in the order of their pages. The steps are Adagrad's."""
    shares, squares = np.zeros((2, len(table)))
    for pieces in sentences:
        shares[pieces] += 1 / len(sentences)
    rows = table[:, :-OPENING_COLUMNS] * (_COMMON / (_COMMON + shares))[:, None]
    rng, places = np.random.default_rng(0), np.arange(_RUN_SENTENCES)
    distance = np.abs(places[:, None] - places)
    is_near = np.kron(np.eye(_RUNS), (distance > 0) & (distance <= _REACH))
    for _ in range(_EPOCHS * len(sentences) // len(is_near)):
        starts = rng.integers(len(sentences) - _RUN_SENTENCES, size=_RUNS)
        batch = [sentences[at] for at in (starts[:, None] + places).ravel()]
        used, columns = np.unique(np.concatenate(batch).astype(int), return_inverse=True)
        counts = np.zeros((len(batch), len(used)))
        np.add.at(counts, (np.arange(len(batch)).repeat([*map(len, batch)]), columns), 1)
        gradient = counts.T @ contrast(counts @ rows[used], is_near)[1]
        squares[used] += (gradient**2).mean(1)
        rows[used] -= _RATE * gradient / np.sqrt(squares[used, None] + 1e-9)
    return np.hstack([rows.round().clip(-127, 127), table[:, -OPENING_COLUMNS:]]).astype(np.int8)


def contrast(vectors: Matrix, is_near: Matrix) -> tuple[float, Matrix]:
    """The loss of picking out each sentence by its neighbours, and its gradient."""
    own, own_lengths = _scaled(vectors)
    contexts, context_lengths = _scaled(is_near @ own)
    odds = np.exp(contexts @ own.T / _TEMPERATURE) * (1 - is_near)
    chances = odds / odds.sum(1, keepdims=True)
    errors = (chances - np.eye(len(own))) / _TEMPERATURE
    to_contexts = _across(errors @ own, contexts) / context_lengths
    gradient = _across(errors.T @ contexts + is_near @ to_contexts, own) / own_lengths
    return float(-np.log(chances.diagonal()).sum()), gradient


def _scaled(rows: Matrix) -> tuple[Matrix, Matrix]:
    lengths = np.linalg.norm(rows, axis=1, keepdims=True) + 1e-6
    return rows / lengths, lengths


def _across(gradients: Matrix, units: Matrix) -> Matrix:
    """The part of each gradient that turns its unit vector."""
    across: Matrix = gradients - units * (gradients * units).sum(1, keepdims=True)
    return across
