"""Fit the page's score, so that a text ranks above its damaged copies."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from scipy.special import logit
from torch.nn.functional import softplus

from coherlint.models.passages import MarkedSentence
from coherlint.models.regressions import Table
from coherlint.scoring.evidence import Evidence
from coherlint.scoring.page import in_groups, lone_section
from coherlint.scoring.place_tables import place_tables
from coherlint.scoring.scorer import Scorer
from coherlint_trainer.figures import percent
from coherlint_trainer.files import Row
from coherlint_trainer.regressions.damage import Pair

_TOPIC = {
    "off_topic": 1, "break_before": 1, "break_after": 1, "strange_words": 1, "around": -1,
    "word_match": -1, "weight": 0,
}  # fmt: skip
_BLOCKS = {"is_item": -1, "after_block": -1}
SIGNS = {
    "words": {"garbled": 1, "truncated": 1},
    "repeat": {"likeness": 1, "same_phrases": 1},
    "sentence topic": _TOPIC,
    "sentence join": {"skips": 1, "goes_back": 1, "disorder": 1, "to_previous": -1, "opening": 1},
    "opening": {"skips": 1, "goes_back": 1, "opening": -1, "lacks_earlier": 1},
    "paragraph join": {"skips": 1, "to_last_paragraph": -1} | _BLOCKS,
    "paragraph order": {"goes_back": 1, "opening": 1} | _BLOCKS,
    "signpost": {"counts_back": 1, "counts_on": -1, "lacks_earlier": 1, "after_closing": 1},
    "paragraph topic": _TOPIC | {"page": -1, "shared_words": -1, "closest_paragraph": -1},
}
"""The columns for each kind of place, and which way each may push its penalty. 0 is either way."""
_STEPS, _RATE = 400, 0.05
_DECAY, _SOUND_COST = 2e-3, 0.01
"""The second holds down what sound text pays, which the ranking alone leaves free."""
_ACROSS, _OTHERS, _ACROSS_SENTENCES = 0.3, 8, 4
"""A damaged text must also rank below other sound texts of its kind, or scores would not compare.

These are how much that counts, how many others it meets, and the length that it is judged at.
"""
_MEDIAN, _LOWEST_TENTH = 0.8, 0.55
"""The scores of sound texts at these ranks."""
_IMPORTANCE = {"paragraphs-shuffled": 2.5, "paragraph-foreign": 4, "sentences-shuffled": 5}
"""By the last word of a kind of pair. All the pairs of any other kind count 1 together."""


class Text(NamedTuple):
    places: dict[str, Table]
    sentences: int


def fit(pairs: Sequence[Pair], scorer: Scorer) -> tuple[Row, Row]:
    """The weights, and how often they rank each kind of these pairs right."""
    texts, numbers = read_pairs(pairs, scorer)
    weights, penalties = fit_weights(texts, numbers, [pair.kind for pair in pairs])
    won = defaultdict(list)
    for pair, (sound, damaged) in zip(pairs, numbers, strict=True):
        won[pair.kind].append(float(penalties[sound] < penalties[damaged]))
    return weights, {kind: percent(some)["value"] for kind, some in sorted(won.items())}


def read_pairs(pairs: Sequence[Pair], scorer: Scorer) -> tuple[list[Text], list[tuple[int, int]]]:
    """Each distinct text, and the numbers of each pair's two."""
    known: dict[tuple[bool, str, tuple[MarkedSentence, ...]], int] = {}

    def number(pair: Pair, units: Sequence[MarkedSentence]) -> int:
        return known.setdefault((pair.is_list, pair.heading, tuple(units)), len(known))

    numbers = [(number(pair, pair.sound), number(pair, pair.damaged)) for pair in pairs]
    sections = [(is_list, lone_section(heading, units)) for is_list, heading, units in known]
    adapter, run = scorer.adapter, in_groups(scorer.run)
    scored = (
        iter(adapter.score_sections([s for is_list, s in sections if not is_list], run)),
        iter(adapter.score_lists([s.sentences for is_list, s in sections if is_list], run)),
    )
    texts = []
    for is_list, section in sections:
        evidence = Evidence([section], scorer.parts.vectors)
        evidence.set_readings([verdict.reading for verdict in next(scored[is_list]).sentences])
        texts.append(Text(place_tables(evidence), len(section.sentences)))
    return texts, numbers


class _Penalty(torch.nn.Module):
    """`Regressions.penalty` with gradients, for one kind of place in all the texts."""

    def __init__(self, place: str, texts: Sequence[Text]) -> None:
        super().__init__()
        self.names, self.signs = [*SIGNS[place]], torch.tensor([*SIGNS[place].values()])
        tables = [np.column_stack([t.places[place][name] for name in self.names]) for t in texts]
        columns = torch.tensor(np.concatenate(tables), dtype=torch.float32)
        shares = np.concatenate([text.places[place]["share"] for text in texts])
        self.shares = torch.tensor(shares, dtype=torch.float32)
        self.owners = torch.arange(len(texts)).repeat_interleave(torch.tensor([*map(len, tables)]))
        self.count, self.means, self.spreads = len(texts), columns.mean(0), columns.std(0) + 1e-3
        self.columns = (columns - self.means) / self.spreads
        self.weights = torch.nn.Parameter(0.3 * self.signs)
        self.bias, self.log_scale = (torch.nn.Parameter(torch.tensor(x)) for x in (-2.0, 0.0))

    def forward(self) -> torch.Tensor:
        each = self.log_scale.exp() * softplus(self.columns @ self.weights + self.bias)
        return torch.zeros(self.count).index_add(0, self.owners, each * self.shares)

    @torch.no_grad()
    def keep_signs(self) -> None:
        self.weights.masked_fill_(self.weights * self.signs < 0, 0)

    @torch.no_grad()
    def described(self) -> Row:
        weights = self.weights / self.spreads
        values = self.bias - weights @ self.means, *weights
        return {
            name: round(float(x), 4) for name, x in zip(("bias", *self.names), values, strict=True)
        }


def fit_weights(
    texts: Sequence[Text], numbers: Sequence[tuple[int, int]], kinds: Sequence[str]
) -> tuple[Row, list[float]]:
    """The weights, and each text's penalty."""
    places = torch.nn.ModuleDict(penalties := {place: _Penalty(place, texts) for place in SIGNS})
    sizes, (sound, damaged) = torch.tensor([t.sentences for t in texts]), torch.tensor(numbers).T
    counts = Counter(kinds)
    shares = torch.tensor([_IMPORTANCE.get(kind.split()[-1], 1) / counts[kind] for kind in kinds])
    shares /= shares.sum()
    others, rng = torch.empty(_OTHERS, len(kinds), dtype=torch.long), np.random.default_rng(0)
    for kind in counts:
        members = np.flatnonzero(np.array(kinds) == kind)
        others[:, members] = sound[rng.choice(members, (_OTHERS, len(members)))]
    optimiser = torch.optim.Adam(places.parameters(), _RATE)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, _STEPS)
    for _ in range(_STEPS):
        total = torch.stack([penalty() for penalty in penalties.values()]).sum(0)
        # One fault lowers a long text's score less, and that is no reason to doubt the ranking.
        margins = (total[damaged] - total[sound]) * sizes[sound].sqrt()
        across = softplus((total[others] - total[damaged]) * _ACROSS_SENTENCES).mean(0)
        loss = shares @ (softplus(-margins) + _ACROSS * across + _SOUND_COST * total[sound])
        loss = loss + _DECAY * sum(
            p.weights.square().sum() + p.log_scale**2 for p in penalties.values()
        )
        optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        optimiser.step()
        schedule.step()
        for penalty in penalties.values():
            penalty.keep_signs()
    median, high = total[sound.unique()].quantile(torch.tensor([0.5, 0.9])).tolist()
    factor = float(logit(_MEDIAN) - logit(_LOWEST_TENTH)) / (high - median)
    return {
        "offset": round(float(logit(_MEDIAN)) + factor * median, 4),
        "places": {place: penalty.described() for place, penalty in penalties.items()},
        "scales": {k: round(factor * p.log_scale.exp().item(), 5) for k, p in penalties.items()},
    }, total.tolist()
