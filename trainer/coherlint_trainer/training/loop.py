"""Train for a set time. A stopped run goes on from its checkpoint."""

import json
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path
from typing import Protocol, TypeVar

import torch

from coherlint_trainer.checkpoints import load_state, save_state
from coherlint_trainer.files import Row
from coherlint_trainer.training.schedule import Progress, Schedule

CHECKPOINT, LOG = "checkpoint.pt", "log.jsonl"
_VALIDATIONS = 10


class Batch(Protocol):
    @property
    def texts(self) -> int: ...
    @property
    def tokens(self) -> int: ...


B = TypeVar("B", bound=Batch)


def fit(
    model: torch.nn.Module,
    optimiser: torch.optim.Optimizer,
    next_step: Callable[[Progress], Sequence[B]],
    loss_of: Callable[[B], torch.Tensor],
    validate: Callable[[], Row],
    schedule: Schedule,
    out: Path,
) -> Iterator[Progress]:
    """Yield after each step, whose batches `next_step` gives. `loss_of` sums over a batch.

    Each of the optimiser's groups has a `boost`, its multiple of the schedule's rate.
    """
    weights = [weight for group in optimiser.param_groups for weight in group["params"]]
    progress = Progress()
    if (out / CHECKPOINT).exists():
        state = load_state(out / CHECKPOINT, "train")
        model.load_state_dict(state["model"])
        optimiser.load_state_dict(state["optimiser"])
        progress = Progress(**state["progress"])

    def save() -> None:
        states = {"model": model.state_dict(), "optimiser": optimiser.state_dict()}
        save_state(out / CHECKPOINT, progress=asdict(progress), **states)

    def gradients(batch: B) -> tuple[float, tuple[torch.Tensor, ...]]:
        loss = loss_of(batch)
        return loss.item(), torch.autograd.grad(loss, weights)

    # One batch a core beats all cores on one batch, by far when the machine has other work.
    threads = torch.get_num_threads()
    workers = 1 if weights[0].is_cuda else min(threads, 4)
    torch.set_num_threads(threads // workers)
    try:
        with ThreadPoolExecutor(workers) as pool, (out / LOG).open("a", 1) as log:
            saved_at = progress.seconds
            while (share := progress.share(schedule)) < 1:
                began, step = time.monotonic(), next_step(progress)
                losses, parts = zip(*pool.map(gradients, step), strict=True)
                tokens = sum(batch.tokens for batch in step)
                for weight, first, *rest in zip(weights, *parts, strict=True):
                    for part in rest:
                        first += part
                    weight.grad = first.div_(tokens)
                torch.nn.utils.clip_grad_norm_(weights, 1.0)
                for group in optimiser.param_groups:
                    group["lr"] = schedule.rate(share) * group["boost"]
                optimiser.step()

                progress.seconds += time.monotonic() - began
                progress.steps += 1
                progress.batches += len(step)
                progress.passages += sum(batch.texts for batch in step)
                progress.tokens += tokens
                row = asdict(progress) | {"loss": sum(losses) / tokens}
                if int(_VALIDATIONS * progress.share(schedule)) > int(_VALIDATIONS * share):
                    row["validation"] = validate()
                log.write(json.dumps(row) + "\n")
                if progress.seconds - saved_at >= 60 * schedule.checkpoint_minutes:
                    save()
                    saved_at = progress.seconds
                yield progress
    finally:
        torch.set_num_threads(threads)
    save()
