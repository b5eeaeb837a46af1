"""Train a vector for each word piece, so that a sentence's sum is near that of its neighbours.

They start from the encoder's word embeddings. The tagger's layers add little to those for topic.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression
from torch.nn.functional import cross_entropy, embedding_bag, normalize

from coherlint.models.tagger_text import CLOSERS, GOES_ON, unmarked
from coherlint.models.vectors import OPENING_COLUMNS, OPENING_STEP, opening_cells
from coherlint_trainer.tagger.network import Tagger
from coherlint_trainer.tagger.recipe import Vectors

_RUNS, _RUN_SENTENCES, _REACH = 48, 16, 2
_TEMPERATURE = 0.1
_OPENING_SCALES = (1.0, 1.0, 0.4)
"""The first two pieces say the most, so the weights of the others are held back more."""
_COMMON = 1e-3
"""A piece with this share of the text starts at half weight, as in SIF (Arora et al., 2017)."""


def train_vectors(
    tagger: Tagger, sentences: Sequence[list[str]], plan: Vectors, seed: int
) -> NDArray[np.int8]:
    """`sentences` are in the order of their pages. The result has a row for each piece."""
    torch.manual_seed(seed)
    encoded = tagger.tokenizer.encode_batch_fast([*map(_plain, sentences)], False, False)
    pieces = [torch.tensor(row.ids, dtype=torch.int64) for row in encoded]
    pretrained = tagger.encoder.get_input_embeddings().weight
    pretrained = normalize(pretrained - pretrained.mean(0))
    shares = torch.cat(pieces).bincount(minlength=len(pretrained)) / sum(map(len, pieces))
    axes = torch.linalg.svd(pretrained.T @ pretrained).U[:, : plan.size]

    # The projection learns from every piece, and so also serves those that the corpus lacks.
    projection = axes.contiguous().requires_grad_()
    offsets = torch.zeros(len(pretrained), axes.shape[1], requires_grad=True)
    log_weights = (_COMMON / (_COMMON + shares)).log()[:, None].requires_grad_()
    rates = (projection, 2e-3), (offsets, 2e-3), (log_weights, 1e-2)
    optimiser = torch.optim.Adam([{"params": x, "lr": rate} for x, rate in rates], fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, plan.steps)

    def rows(chosen: Any) -> Any:
        return (pretrained[chosen] @ projection + offsets[chosen]) * log_weights[chosen].exp()

    length = min(_RUN_SENTENCES, len(pieces))
    for _ in range(plan.steps):
        starts = torch.randint(len(pieces) - length + 1, (_RUNS,)).tolist()
        batch = [some for start in starts for some in pieces[start : start + length]]
        used, places = torch.unique(torch.cat(batch), return_inverse=True)
        bounds = torch.tensor([0, *accumulate(map(len, batch[:-1]))])
        vectors = normalize(embedding_bag(places, rows(used), bounds, mode="sum"))
        optimiser.zero_grad()
        _contrast(vectors.unflatten(0, (_RUNS, length))).backward()  # type: ignore[no-untyped-call]
        optimiser.step()
        schedule.step()
    table = rows(slice(None)).detach()
    steps = table * 127 / table.abs().amax(1).quantile(0.99)
    opening = _opening_odds(sentences, [row.ids for row in encoded], len(table)) / OPENING_STEP
    return np.hstack([steps.numpy(), opening]).round().clip(-127, 127).astype(np.int8)


def _opening_odds(
    sentences: Sequence[list[str]], pieces: Sequence[list[int]], rows: int
) -> NDArray[np.float64]:
    """Learn which sentence of a longer paragraph is its first, by logistic regression."""
    cells, labels = [], []
    for words, some in zip(sentences, pieces, strict=True):
        if words[0] == GOES_ON or words[-1] == CLOSERS["sentence"]:
            cells.append(
                np.ravel_multi_index(np.array(opening_cells(some), int), (rows, OPENING_COLUMNS))
            )
            labels.append(words[0] != GOES_ON)
    scale, columns = np.tile(_OPENING_SCALES, rows), np.concatenate(cells)
    bounds = [0, *accumulate(map(len, cells))]
    table = csr_matrix((scale[columns], columns, bounds), (len(cells), len(scale)))
    fitted = LogisticRegression(C=0.3, max_iter=300).fit(table, labels)
    return np.reshape(fitted.coef_[0] * scale, (rows, OPENING_COLUMNS))


def _contrast(runs: torch.Tensor) -> torch.Tensor:
    """Each sentence must be picked out by its neighbours from those that they do not include."""
    places = torch.arange(runs.shape[1])
    distance = (places[:, None] - places).abs()
    is_near = ((distance > 0) & (distance <= _REACH)).float()
    contexts = normalize(is_near @ runs, dim=2).flatten(0, 1)
    logits = contexts @ runs.flatten(0, 1).T / _TEMPERATURE
    included = torch.block_diag(*[is_near] * len(runs))  # type: ignore[no-untyped-call]
    return cross_entropy(logits - 1e4 * included, torch.arange(len(logits)))


def _plain(words: Sequence[str]) -> str:
    return " ".join(word for word in map(unmarked, words) if not word.startswith("<"))
