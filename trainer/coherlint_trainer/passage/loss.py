"""The passage network's loss, computed for all the sentences of a batch at once."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch.nn.functional import nll_loss, softplus

from coherlint.models.classes import CLASSES, FOLLOWS, GARBLED, SOUND, TRUNCATED
from coherlint.models.encoding import Encoded, Encoder
from coherlint_trainer.passage.joins import UNKNOWN
from coherlint_trainer.passage.network import padded_logits
from coherlint_trainer.passage.synthesis import Sample

Rows = list[tuple[Encoded, Sample]]
_CONTRAST_WEIGHT = 1.5
_SEAM_REACH = 2


class Batch(NamedTuple):
    passages: list[Encoded]
    sentences: torch.Tensor
    """A row each: its passage, its first token and the one past its last, label, join and seam."""
    faulty: list[int]
    """The passages that have their clean original right after them."""
    samples: Sequence[Sample] = ()

    @classmethod
    def of(cls, rows: Rows, encoder: Encoder) -> "Batch":
        sentences = []
        for number, (encoded, sample) in enumerate(rows):
            joins = sample.joins or [UNKNOWN] * len(sample.labels)
            columns = encoded.spans, sample.lines[1:], sample.labels, joins, sample.intact
            for span, line, label, join, intact in zip(*columns, strict=True):
                head = " ".join(line.split()[:intact])
                seam = len(encoder.tokens(head)) if label == GARBLED else UNKNOWN
                sentences.append((number, *span, label, join, seam))
        faulty = [at for at, (_, sample) in enumerate(rows) if sample.clean_original]
        return cls(
            [encoded for encoded, _ in rows], torch.tensor(sentences), faulty, [s for _, s in rows]
        )

    @property
    def texts(self) -> int:
        return len(self.passages)

    @property
    def tokens(self) -> int:
        return sum(len(passage.ids) for passage in self.passages)

    @property
    def terms(self) -> int:
        return len(self.sentences)


class Reading(NamedTuple):
    """Log probabilities, with a row for each sentence."""

    classes: torch.Tensor
    joins: torch.Tensor
    seams: torch.Tensor
    """That each of its tokens is where it is garbled."""


def read(model: Any, batch: Batch) -> Reading:
    """This is `network.pooled`, without a loop over the sentences."""
    row, start, end = batch.sentences[:, :3].to(model.device).T[..., None]
    places = start + torch.arange(int(batch.sentences[:, 1:3].diff().max()), device=model.device)
    tokens = padded_logits(model, batch.passages)[row, places.minimum(end - 1)].float()
    inside, lengths = places < end, end - start
    pooled = (tokens * inside[..., None]).sum(1) / lengths
    seams = tokens[..., GARBLED].masked_fill(~inside, -1e9)
    pooled[:, GARBLED] = seams.logsumexp(1) - lengths[:, 0].log()
    last = inside & (places >= end - 2)
    pooled[:, TRUNCATED] = (tokens[..., TRUNCATED] * last).sum(1) / last.sum(1)
    classes, joins = pooled.tensor_split([len(CLASSES)], 1)
    return Reading(classes.log_softmax(1), joins.log_softmax(1), seams.log_softmax(1))


def total_loss(reading: Reading, batch: Batch) -> torch.Tensor:
    """Cross-entropy. A garbled sentence must also be caught at its seam, which teaches far more."""
    row, start, end, label, join, seam = batch.sentences.to(reading.classes.device).T
    loss = nll_loss(reading.classes, label, ignore_index=UNKNOWN, reduction="sum")
    loss = loss + nll_loss(reading.joins, join, ignore_index=UNKNOWN, reduction="sum")
    distance = torch.arange(reading.seams.shape[1], device=seam.device) - seam[:, None]
    is_near = (distance >= -_SEAM_REACH) & (distance < _SEAM_REACH)
    near = reading.seams.masked_fill(~is_near, -1e9).logsumexp(1)
    loss = loss - torch.where((seam >= 0) & (seam < end - start), near, 0).sum()
    return loss + _CONTRAST_WEIGHT * _contrast(reading, row, join != UNKNOWN, batch)


def _contrast(
    reading: Reading, row: torch.Tensor, has_join: torch.Tensor, batch: Batch
) -> torch.Tensor:
    """A passage must score below its clean original, however slight its fault looks."""
    losses = -reading.classes[:, SOUND] - reading.joins[:, FOLLOWS] * has_join
    zeros = losses.new_zeros(batch.texts)
    means = zeros.index_add(0, row, losses) / zeros.index_add(0, row, 1.0 + has_join)
    doubt, faulty = (1e-4 + means).log(), row.new_tensor(batch.faulty)
    return softplus(2 * (doubt[faulty + 1] - doubt[faulty])).sum()


def caught(
    readings: Sequence[Reading], batches: Sequence[Batch], alarms: float
) -> dict[str, float]:
    """The shares of faults and of broken joins found, when this share of sound ones is flagged."""
    labels = torch.cat([batch.sentences[:, 3:5] for batch in batches]).T
    scores = (
        torch.cat([reading.classes[:, SOUND] for reading in readings]).cpu(),
        torch.cat([reading.joins[:, FOLLOWS] for reading in readings]).cpu(),
    )
    shares = {}
    for name, score, label in zip(("faults", "joins"), scores, labels, strict=True):
        sound, faulty = score[label == 0], score[label > 0]
        is_found = faulty < sound.quantile(alarms) if len(sound) else faulty.new_zeros(1)
        shares[f"{name}_caught"] = round(float(is_found.float().mean().nan_to_num()), 3)
    return shares
