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

from coherlint.scoring.encoding import Encoded, Encoder
from coherlint_trainer.checkpoints import load_state, save_state
from coherlint_trainer.hardware import best_device, mixed_precision
from coherlint_trainer.passage.network import encoder_of, load_network, sentence_loss, token_logits
from coherlint_trainer.passage.schedule import Progress, Schedule
from coherlint_trainer.passage.synthesis import Sample

Batch = list[tuple[Encoded, Sample]]
_SORTED_TOGETHER = 400


def batches(
    samples: Sequence[Sample], encoder: Encoder, tokens: int, workers: int, seed: int
) -> Iterator[Batch]:
    """Group passages of like length, up to `tokens` with padding, for as many epochs as asked."""
    rng = Random(seed)
    while True:
        order = rng.sample(samples, len(samples))
        for start in range(0, len(order), _SORTED_TOGETHER):
            pool = order[start : start + _SORTED_TOGETHER]
            rows = [(encoder.passage(sample.lines), sample) for sample in pool]
            groups: list[Batch] = [[]]
            for row in sorted(rows, key=lambda row: len(row[0].ids)):
                if groups[-1] and (len(groups[-1]) + 0.5) * len(row[0].ids) > tokens:
                    groups.append([])
                groups[-1].append(row)
            # The batches of one step are alike in size, so that no worker waits for another.
            groups.sort(key=lambda group: len(group) * len(group[-1][0].ids))
            del groups[: len(groups) % workers if len(groups) > workers else 0]
            steps = [groups[at : at + workers] for at in range(0, len(groups), workers)]
            for step in rng.sample(steps, len(steps)):
                yield from step


def train(
    base: str | Path, samples: Sequence[Sample], schedule: Schedule, out: Path, seed: int
) -> Iterator[float]:
    """Train, yielding the share done after each step, and leave the weights in `out/weights`."""
    torch.manual_seed(seed)
    device = best_device()
    model, tokenizer = load_network(base)
    model.to(device).train()
    model.get_input_embeddings().requires_grad_(False)  # unseen words keep their place among seen
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    head = list(model.classifier.parameters())
    body = [weight for weight in weights if all(weight is not other for other in head)]
    optimiser = torch.optim.AdamW(
        [{"params": body, "boost": 1}, {"params": head, "boost": 10}], betas=(0.9, 0.99), fused=True
    )
    checkpoint = out / "checkpoint.pt"
    progress = _restore(checkpoint, model, optimiser) if checkpoint.exists() else Progress()

    # One batch a core beats all cores on one batch, by far when the machine has other work.
    threads = torch.get_num_threads()
    workers = 1 if device.type == "cuda" else min(threads, 4)
    tokens = schedule.cuda_step_tokens if device.type == "cuda" else schedule.step_tokens // workers
    encoder = encoder_of(tokenizer)
    stream = islice(batches(samples, encoder, tokens, workers, seed), progress.batches, None)

    def gradients(batch: Batch) -> tuple[float, tuple[torch.Tensor, ...]]:
        with mixed_precision(device):
            logits = token_logits(model, [encoded for encoded, _ in batch])
        targets = [
            (label, len(encoder.tokens(" ".join(line.split()[:intact]))))
            for _, sample in batch
            for line, label, intact in zip(
                sample.lines[1:], sample.labels, sample.intact, strict=True
            )
        ]
        losses = [sentence_loss(x, *target) for x, target in zip(logits, targets, strict=True)]
        loss = torch.stack(losses).sum()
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

                progress.seconds += time.monotonic() - began
                progress.steps += 1
                progress.batches += workers
                progress.passages += len(rows)
                progress.tokens += sum(len(encoded.ids) for encoded, _ in rows)
                log.write(json.dumps(asdict(progress) | {"loss": sum(losses) / sentences}) + "\n")
                if progress.seconds - saved_at >= 60 * schedule.checkpoint_minutes:
                    _save(checkpoint, model, optimiser, progress)
                    saved_at = progress.seconds
                yield min(1.0, progress.share(schedule))
    finally:
        torch.set_num_threads(threads)
    _save(checkpoint, model, optimiser, progress)
    tokenizer.save_pretrained(out / "weights")
    model.half().save_pretrained(out / "weights")


def _save(path: Path, model: Any, optimiser: torch.optim.Optimizer, progress: Progress) -> None:
    state = {"model": model.state_dict(), "optimiser": optimiser.state_dict()}
    save_state(path, progress=asdict(progress), **state)


def _restore(path: Path, model: Any, optimiser: torch.optim.Optimizer) -> Progress:
    state = load_state(path, "train")
    model.load_state_dict(state["model"])
    optimiser.load_state_dict(state["optimiser"])
    return Progress(**state["progress"])
