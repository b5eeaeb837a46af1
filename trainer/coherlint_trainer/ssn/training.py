"""Train one similarity network."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random

import torch

from coherlint_trainer.ssn.metrics import score_pairs
from coherlint_trainer.ssn.networks import Ids, Similarity, contrastive_loss, padded
from coherlint_trainer.ssn.scorers import Words, by_similarity, siamese
from coherlint_trainer.ssn.stories import Splits

_STORIES_A_BATCH = 16  # 64 consecutive pairs, the paper's batch
_SORTED_TOGETHER = 50 * _STORIES_A_BATCH
_LONGEST = 40


@dataclass(frozen=True)
class Variant:
    layers: int
    attention: bool = False
    skeleton: bool = False
    margin: float = 0.2
    loss_as_printed: bool = False
    vist_share: float = 1.0
    roc_share: float = 1.0
    times_longer: int = 1


@dataclass(frozen=True)
class Training:
    epochs: int
    stories_an_epoch: int
    """Half are drawn from VIST and half from ROCStories, so every variant takes the same steps."""
    learning_rate: float


def train(
    variant: Variant, plan: Training, splits: Splits, words: Words, seed: int
) -> tuple[Similarity, float]:
    """Return the network of the best epoch on the dev stories, and its sentence order there."""
    torch.manual_seed(seed)
    rng, sources = Random(seed), []
    for stories, share in (splits["vist"], variant.vist_share), (splits["roc"], variant.roc_share):
        if len(chosen := stories[: round(share * len(stories))]) > 1:
            rows = iter(words.ids([text for story in chosen for text in story], variant.skeleton))
            sources.append([[ids[:_LONGEST] for ids in islice(rows, len(s))] for s in chosen])
    arm = Similarity(words.table.shape[1], variant.layers, variant.attention)
    optimiser = torch.optim.Adam(arm.parameters(), plan.learning_rate, fused=True)
    score = by_similarity(siamese(arm, words, variant.skeleton))
    best = copy.deepcopy(arm), -1.0
    epochs = plan.epochs * variant.times_longer
    for epoch in range(epochs):
        optimiser.param_groups[0]["lr"] = plan.learning_rate * (1 - epoch / epochs)
        count = plan.stories_an_epoch // max(1, len(sources))
        batches = [batch for source in sources for batch in _batches(source, count, rng)]
        for batch in rng.sample(batches, len(batches)):
            optimiser.zero_grad()
            energies = _energies(arm, words.table, batch)
            torch.autograd.backward(
                contrastive_loss(*energies, variant.margin, variant.loss_as_printed)
            )
            optimiser.step()
        if (accuracy := score_pairs(score, splits["dev"]).order()["value"]) > best[1]:
            best = copy.deepcopy(arm), accuracy
    return best


def _batches(stories: Sequence[list[Ids]], count: int, rng: Random) -> list[list[list[Ids]]]:
    """Batches of different stories whose longest sentences are alike, to spare padding."""
    batches: list[list[list[Ids]]] = []
    while len(batches) * _STORIES_A_BATCH < count:
        pool = rng.sample(stories, min(_SORTED_TOGETHER, len(stories)))
        pool.sort(key=lambda story: max(map(len, story)))
        starts = range(0, len(pool) - 1, _STORIES_A_BATCH)
        batches += [pool[start : start + _STORIES_A_BATCH] for start in starts]
    return batches


def _energies(
    arm: Similarity, table: torch.Tensor, batch: Sequence[list[Ids]]
) -> tuple[torch.Tensor, torch.Tensor]:
    """Equation 1 for consecutive sentences, and for every pair from two different stories."""
    ids, mask = padded([sentence for story in batch for sentence in story])
    embeddings = arm(table[ids], mask)
    story = torch.tensor([number for number, story in enumerate(batch) for _ in story])
    cosines = embeddings @ embeddings.T
    return cosines.diagonal(1)[story[1:] == story[:-1]], cosines[story[:, None] != story]
