"""Fine-tune the passage model for a set time. A stopped run goes on from its checkpoint."""

import json
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

import torch

from coherlint.models.classes import FOLLOWS, SOUND
from coherlint.models.encoding import Encoded, Encoder
from coherlint.models.passages import MID_SECTION
from coherlint_trainer.checkpoints import load_state, save_state
from coherlint_trainer.hardware import best_device, mixed_precision, prefers_int8
from coherlint_trainer.passage import network
from coherlint_trainer.passage.joins import UNKNOWN
from coherlint_trainer.passage.synthesis import Sample
from coherlint_trainer.training.int8 import use_int8
from coherlint_trainer.training.schedule import Progress, Schedule

Batch = list[tuple[Encoded, Sample]]
_SORTED_TOGETHER = 400
_CONTRAST_WEIGHT = 1.5
_PROBES = 8


def batches(
    samples: Sequence[Sample], encoder: Encoder, tokens: int, workers: int, seed: int
) -> Iterator[Batch]:
    """Group passages of like length, up to `tokens` with padding, for as many epochs as asked.

    A sample's clean original is the next row of its batch.
    """
    rng = Random(seed)
    while True:
        order = rng.sample(samples, len(samples))
        for start in range(0, len(order), _SORTED_TOGETHER):
            pool = order[start : start + _SORTED_TOGETHER]
            sets = [
                [(encoder.passage(s.lines), s) for s in _with_original(sample)] for sample in pool
            ]
            groups: list[Batch] = [[]]
            for rows in sorted(sets, key=_width):
                if groups[-1] and (len(groups[-1]) + len(rows) / 2) * _width(rows) > tokens:
                    groups.append([])
                groups[-1] += rows
            # The batches of one step are alike in size, so that no worker waits for another.
            groups.sort(key=lambda group: len(group) * _width(group))
            del groups[: len(groups) % workers if len(groups) > workers else 0]
            steps = [groups[at : at + workers] for at in range(0, len(groups), workers)]
            for step in rng.sample(steps, len(steps)):
                yield from step


def _width(batch: Batch) -> int:
    return max(len(encoded.ids) for encoded, _ in batch)


def _with_original(sample: Sample) -> list[Sample]:
    if not sample.clean_original:
        return [sample]
    lines, count = list(sample.clean_original), len(sample.clean_original) - 1
    joins = [UNKNOWN if lines[0].endswith(MID_SECTION) else FOLLOWS, *[FOLLOWS] * (count - 1)]
    return [sample, Sample(lines, [SOUND] * count, [0] * count, sample.source, [], (), joins)]


def batch_loss(batch: Batch, logits: list[torch.Tensor], encoder: Encoder) -> torch.Tensor:
    """The sum of all losses, from the logits of each sentence's tokens."""
    sentences = iter(logits)
    passages = [list(islice(sentences, len(sample.labels))) for _, sample in batch]
    losses = []
    for at, (_, sample) in enumerate(batch):
        rows = zip(passages[at], sample.lines[1:], sample.labels, sample.intact, strict=True)
        for tokens, line, label, intact in rows:
            seam = len(encoder.tokens(" ".join(line.split()[:intact])))
            if label != UNKNOWN:
                losses.append(network.sentence_loss(tokens, label, seam))
        joins = zip(passages[at], sample.joins, strict=False)
        losses += (network.join_loss(tokens, join) for tokens, join in joins if join != UNKNOWN)
        if sample.clean_original:
            faulty, sound = (network.doubt(passages[n], batch[n][1].joins) for n in (at, at + 1))
            losses.append(_CONTRAST_WEIGHT * network.contrast_loss(faulty, sound))
    return torch.stack(losses).sum()


def train(
    base: str | Path, samples: Sequence[Sample], schedule: Schedule, out: Path, seed: int
) -> Iterator[float]:
    """Train, yielding the share done after each step, and leave the weights in `out/weights`."""
    torch.manual_seed(seed)
    device = best_device()
    model, tokenizer = network.load_network(base)
    model.to(device).train()
    model.get_input_embeddings().requires_grad_(False)  # unseen words keep their place among seen
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    head = [*model.classifier.parameters()]
    body = [weight for weight in weights if all(weight is not other for other in head)]
    optimiser = torch.optim.AdamW(
        [{"params": body, "boost": 1}, {"params": head, "boost": 10}], betas=(0.9, 0.99), fused=True
    )
    checkpoint = out / "checkpoint.pt"
    learners = {"model": model, "optimiser": optimiser}
    progress = _restore(checkpoint, learners) if checkpoint.exists() else Progress()

    # One batch a core beats all cores on one batch, by far when the machine has other work.
    threads = torch.get_num_threads()
    workers = 1 if device.type == "cuda" else min(threads, 4)
    tokens = schedule.cuda_step_tokens if device.type == "cuda" else schedule.step_tokens // workers
    encoder = network.encoder_of(tokenizer)
    stream = islice(batches(samples, encoder, tokens, workers, seed), progress.batches, None)

    probes = [encoder.passage(sample.lines) for sample in samples[:_PROBES]]
    int8_layers = (
        use_int8(model.base_model, lambda: network.token_logits(model, probes))
        if prefers_int8(device)
        else []
    )

    def gradients(batch: Batch) -> tuple[float, tuple[torch.Tensor, ...]]:
        with mixed_precision(device):
            logits = network.token_logits(model, [encoded for encoded, _ in batch])
        loss = batch_loss(batch, logits, encoder)
        return loss.item(), torch.autograd.grad(loss, weights)

    torch.set_num_threads(threads // workers)
    try:
        with ThreadPoolExecutor(workers) as pool, (out / "log.jsonl").open("a", 1) as log:
            saved_at = progress.seconds
            while (share := progress.share(schedule)) < 1:
                step = list(islice(stream, workers))
                began = time.monotonic()
                losses, parts = zip(*pool.map(gradients, step), strict=True)
                rows = [row for batch in step for row in batch]
                sentences = sum(len(sample.labels) for _, sample in rows)
                for weight, *grads in zip(weights, *parts, strict=True):
                    weight.grad = sum(grads) / sentences
                torch.nn.utils.clip_grad_norm_(weights, 1.0)
                for group in optimiser.param_groups:
                    group["lr"] = schedule.rate(share) * group["boost"]
                optimiser.step()
                for layer in int8_layers:
                    layer.refresh()

                progress.seconds += time.monotonic() - began
                progress.steps += 1
                progress.batches += workers
                progress.passages += len(rows)
                progress.tokens += sum(len(encoded.ids) for encoded, _ in rows)
                log.write(json.dumps(asdict(progress) | {"loss": sum(losses) / sentences}) + "\n")
                if progress.seconds - saved_at >= 60 * schedule.checkpoint_minutes:
                    _save(checkpoint, learners, progress)
                    saved_at = progress.seconds
                yield min(1.0, progress.share(schedule))
    finally:
        torch.set_num_threads(threads)
    _save(checkpoint, learners, progress)
    tokenizer.save_pretrained(out / "weights")
    model.half().save_pretrained(out / "weights")


def _save(path: Path, learners: dict[str, Any], progress: Progress) -> None:
    state = {name: learner.state_dict() for name, learner in learners.items()}
    save_state(path, progress=asdict(progress), **state)


def _restore(path: Path, learners: dict[str, Any]) -> Progress:
    state = load_state(path, "train")
    # A stored run may have heads on inner layers too. They are the optimiser's last weights.
    stored, head = state["optimiser"], state["optimiser"]["param_groups"][-1]["params"]
    for _ in state.get("exits", ()):
        stored["state"].pop(head.pop(), None)
    for name in ("classifier.weight", "classifier.bias"):
        state["model"][name] = network.widened(state["model"][name])
    for moments in filter(None, map(stored["state"].get, head)):
        moments |= {name: network.widened(x) for name, x in moments.items() if x.ndim}
    for name, learner in learners.items():
        learner.load_state_dict(state[name])
    return Progress(**state["progress"])
