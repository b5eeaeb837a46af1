"""Fine-tune the passage model for a set time."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from random import Random

import torch

from coherlint.models.classes import FOLLOWS, SOUND
from coherlint.models.encoding import Encoder
from coherlint.models.passages import MID_SECTION
from coherlint_trainer.files import Row
from coherlint_trainer.hardware import (
    batches_at_once,
    best_device,
    mixed_precision,
    prefers_int8,
    processes,
)
from coherlint_trainer.passage import network
from coherlint_trainer.passage.joins import UNKNOWN
from coherlint_trainer.passage.loss import Batch, Reading, Rows, caught, read, total_loss
from coherlint_trainer.passage.synthesis import Sample
from coherlint_trainer.training.int8 import use_int8
from coherlint_trainer.training.loop import Task, fit
from coherlint_trainer.training.schedule import Progress, Schedule
from coherlint_trainer.training.teacher import imitation_loss

_SORTED_TOGETHER = 400
_PROBES = 8
_CPU_VALIDATION_SAMPLES = 150
_FALSE_ALARMS = 0.02


def batches(
    samples: Sequence[Sample], encoder: Encoder, tokens: int, lanes: int, seed: int
) -> Iterator[Rows]:
    """One epoch: passages of like length, up to `tokens` with padding, `lanes` to a step.

    A sample's clean original is the next row of its batch.
    """
    rng, together = Random(seed), max(_SORTED_TOGETHER, tokens * lanes // 4)
    order = rng.sample(samples, len(samples))
    for start in range(0, len(order), together):
        pool = order[start : start + together]
        sets = [[(encoder.passage(s.lines), s) for s in _with_original(sample)] for sample in pool]
        groups: list[Rows] = [[]]
        for rows in sorted(sets, key=_width):
            if groups[-1] and (len(groups[-1]) + len(rows) / 2) * _width(rows) > tokens:
                groups.append([])
            groups[-1] += rows
        # The batches of one step are alike in size, so that no lane waits for another.
        groups.sort(key=lambda group: len(group) * _width(group))
        del groups[: len(groups) % lanes if len(groups) > lanes else 0]
        steps = [groups[at : at + lanes] for at in range(0, len(groups), lanes)]
        for step in rng.sample(steps, len(steps)):
            yield from step


def _width(rows: Rows) -> int:
    return max(len(encoded.ids) for encoded, _ in rows)


def _with_original(sample: Sample) -> list[Sample]:
    if not sample.clean_original:
        return [sample]
    lines, count = list(sample.clean_original), len(sample.clean_original) - 1
    joins = [UNKNOWN if lines[0].endswith(MID_SECTION) else FOLLOWS, *[FOLLOWS] * (count - 1)]
    return [sample, Sample(lines, [SOUND] * count, [0] * count, sample.source, [], (), joins)]


def train(
    base: str | Path,
    samples: Sequence[Sample],
    schedule: Schedule,
    out: Path,
    seed: int,
    held_out: Sequence[Sample] = (),
    fresh: Callable[[int], Sequence[Sample]] | None = None,
    dropout: float = 0.0,
    teacher: Path | None = None,
) -> Iterator[float]:
    """Train, yielding the share done after each step, and leave the weights in `out/weights`.

    `fresh` gives the samples of each later epoch. Without it, `samples` come again.
    """
    torch.manual_seed(seed)
    device = best_device()
    model, tokenizer = network.load_network(base, dropout)
    model.to(device).get_input_embeddings().requires_grad_(False)  # unseen words keep their place
    head = [*model.classifier.parameters()]
    body = [w for w in model.parameters() if w.requires_grad and all(w is not h for h in head)]
    optimiser = torch.optim.AdamW(
        [{"params": body, "boost": 1}, {"params": head, "boost": 10}], betas=(0.9, 0.99), fused=True
    )
    on_cuda, lanes, encoder = (
        device.type == "cuda",
        batches_at_once(),
        network.encoder_of(tokenizer),
    )
    tokens = (schedule.cuda_step_tokens if on_cuda else schedule.step_tokens) // lanes
    stream: Iterator[Rows] | None = None

    def epochs(progress: Progress) -> Iterator[Rows]:
        done = progress.batches
        while True:
            some = fresh(progress.epoch) if fresh and progress.epoch else samples
            epoch = batches(some, encoder, tokens, lanes, seed + progress.epoch)
            for count, rows in enumerate(epoch, progress.epoch_start + 1):
                if count > done:
                    yield rows
            progress.epoch, progress.epoch_start = progress.epoch + 1, count

    def next_step(progress: Progress) -> list[Batch]:
        nonlocal stream
        stream = stream or epochs(progress)
        for layer in int8_layers:
            layer.refresh()
        return [Batch.of(rows, encoder) for rows in islice(stream, lanes)]

    def reading_of(batch: Batch) -> Reading:
        with mixed_precision(device):
            return read(model, batch)

    def loss_of(batch: Batch) -> torch.Tensor:
        loss = total_loss(reading := reading_of(batch), batch)
        if teacher_reading:
            wanted = teacher_reading(batch)
            loss = loss + imitation_loss(reading.classes, wanted.classes)
            loss = loss + imitation_loss(reading.joins, wanted.joins)
        return loss

    teacher_reading = _reader(teacher, device) if teacher else None
    probes = [encoder.passage(sample.lines) for sample in samples[:_PROBES]]
    is_int8 = prefers_int8(device)
    int8_layers = (
        use_int8(model.base_model, lambda: network.token_logits(model, probes)) if is_int8 else []
    )
    chosen = held_out if on_cuda else held_out[:_CPU_VALIDATION_SAMPLES]
    checks = [Batch.of(rows, encoder) for rows in batches(chosen, encoder, tokens, 1, 0)]
    task = Task(
        model,
        optimiser,
        next_step,
        loss_of,
        (lambda: caught([*map(reading_of, checks)], checks, _FALSE_ALARMS)) if checks else None,
        seed,
        migrate=_migrate,
    )
    for progress in fit(task, schedule, out):
        yield min(1.0, schedule.share(progress))
    if processes()[0] == 0:
        tokenizer.save_pretrained(out / "weights")
        model.half().save_pretrained(out / "weights")


def _reader(weights: Path, device: torch.device) -> Callable[[Batch], Reading]:
    """It may have another tokenizer, so it encodes a batch's samples anew."""
    model, tokenizer = network.load_network(weights)
    model.to(device).eval()
    encoder = network.encoder_of(tokenizer)

    @torch.no_grad()
    def reading_of(batch: Batch) -> Reading:
        rows = [(encoder.passage(sample.lines), sample) for sample in batch.samples]
        with mixed_precision(device):
            return read(model, Batch.of(rows, encoder))

    return reading_of


def _migrate(state: Row) -> None:
    # A stored run may have heads on inner layers too. They are the optimiser's last weights.
    stored, head = state["optimiser"], state["optimiser"]["param_groups"][-1]["params"]
    for _ in state.get("exits", ()):
        stored["state"].pop(head.pop(), None)
    for name in ("classifier.weight", "classifier.bias"):
        state["model"][name] = network.widened(state["model"][name])
    for moments in filter(None, map(stored["state"].get, head)):
        moments |= {name: network.widened(x) for name, x in moments.items() if x.ndim}
