"""Draw and label pairs of sentences, and train the head for pairs on them."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch

from coherlint.models.classes import RELATIONS
from coherlint.models.tagger_text import EncodedWords, WordEncoder
from coherlint.readers import read
from coherlint_trainer.data import (
    general_file,
    general_sentences,
    general_split,
    readable_name,
    split_docs,
)
from coherlint_trainer.files import Row, TrainerError, read_rows
from coherlint_trainer.hardware import best_device, mixed_precision
from coherlint_trainer.tagger.corpus import DOCS
from coherlint_trainer.tagger.network import Tagger
from coherlint_trainer.tagger.pairs import LabelledPair, Pair, labelled, pairs_of
from coherlint_trainer.tagger.recipe import Recipe

_DOCS_SHARE, _HELD_OUT_SHARE = 0.6, 0.04
_FROM_A_PAGE, _FROM_A_TEXT = 4, 1
"""The most pairs of each family."""
_WEIGHT = 10
"""A pair has one loss, where a sentence of its length has one for each word."""


class PairBatch(NamedTuple):
    pairs: list[EncodedWords]
    relations: list[list[float]]

    @property
    def texts(self) -> int:
        return len(self.pairs)

    @property
    def tokens(self) -> int:
        return sum(len(pair.ids) for pair in self.pairs)

    @property
    def terms(self) -> int:
        return self.tokens


def draw_pairs(data: Path, recipe: Recipe) -> tuple[list[Pair], list[Pair]]:
    """Those to train on, and those of the held-out projects."""
    rng, count = Random(recipe.seed), recipe.pairs.count
    pages = split_docs(data, recipe.calibration.held_out_share)
    rng.shuffle(pages)

    def from_docs(held_out: bool) -> Iterator[Pair]:
        for row in (row for row, is_held_out in pages if is_held_out == held_out):
            blocks = read(row["markdown"], readable_name(row["id"])).blocks
            sentences = [s.text for block in blocks if block.english for s in block.sentences]
            yield from pairs_of(sentences, _FROM_A_PAGE, rng)

    def from_general(source: str) -> Iterator[Pair]:
        path = general_file(data, source)
        rows = [row for row in read_rows(path, id=str) if not general_split(row["id"])]
        for row in rng.sample(rows, len(rows)):
            yield from pairs_of(general_sentences(row, path), _FROM_A_TEXT, rng)

    pairs = [*islice(from_docs(False), int(count * _DOCS_SHARE))]
    others = sorted(recipe.synthesis.used_sources.keys() - {DOCS})
    for source in others:
        pairs += islice(from_general(source), int(count * (1 - _DOCS_SHARE) / len(others)))
    return pairs, [*islice(from_docs(True), int(count * _HELD_OUT_SHARE))]


def label(teacher: Tagger, pairs: Sequence[Pair]) -> list[LabelledPair]:
    answers = _relations(teacher.to(best_device()).eval(), pairs).tolist()
    return [*map(labelled, pairs, answers)]


def pair_batches(
    pairs: Sequence[LabelledPair], encoder: WordEncoder, tokens: int, count: int, rng: Random
) -> list[PairBatch]:
    """`count` batches, each with pairs of like length and about `tokens` in all."""
    if not pairs:
        raise TrainerError("there are no pairs of sentences: run the `corpus` stage again")
    drawn, total = [], 0
    while total < count * tokens:
        pair = rng.choice(pairs)
        drawn.append((encoder.encode_pair(pair.first, pair.second), pair.relations))
        total += len(drawn[-1][0].ids)
    batches: list[PairBatch] = []
    for encoded, relations in sorted(drawn, key=lambda each: len(each[0].ids)):
        if not batches or (batches[-1].texts + 0.5) * len(encoded.ids) > tokens:
            batches.append(PairBatch([], []))
        batches[-1].pairs.append(encoded)
        batches[-1].relations.append(relations)
    return batches


def pair_loss(tagger: Tagger, batch: PairBatch) -> torch.Tensor:
    device = tagger.offset_rows.device
    with mixed_precision(device):
        logits = tagger.relations(batch.pairs)
    wanted = torch.tensor(batch.relations, device=device)
    return _WEIGHT * torch.nn.functional.kl_div(logits.log_softmax(1), wanted, reduction="sum")


def agreement(tagger: Tagger, pairs: Sequence[LabelledPair]) -> Row:
    """Of the pairs with each label, the share for which the tagger gives the same."""
    given = _relations(tagger, pairs).argmax(1)
    wanted = torch.tensor([pair.relations for pair in pairs]).view(-1, len(RELATIONS)).argmax(1)
    shares = (
        (given[wanted == at] == at).float().mean().nan_to_num() for at in range(len(RELATIONS))
    )
    return {name: round(float(share), 3) for name, share in zip(RELATIONS, shares, strict=True)}


@torch.no_grad()
def _relations(tagger: Tagger, pairs: Sequence[Pair | LabelledPair]) -> torch.Tensor:
    encoder = WordEncoder(tagger.tokenizer)
    encoded = [encoder.encode_pair(pair.first, pair.second) for pair in pairs]
    order = sorted(range(len(encoded)), key=lambda at: len(encoded[at].ids))
    shares = torch.zeros(len(encoded), len(RELATIONS))
    for start in range(0, len(order), 32):
        chosen = order[start : start + 32]
        with mixed_precision(tagger.offset_rows.device):
            shares[chosen] = tagger.relations([encoded[at] for at in chosen]).softmax(1).cpu()
    return shares
