"""Section 4.3: fine-tuning, in one process or in several that accelerate starts."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from random import Random

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs

from coherlint.models.encoding import Encoder
from coherlint_trainer.checkpoints import load_state, save_state
from coherlint_trainer.files import TrainerError
from coherlint_trainer.hardware import mixed_precision
from coherlint_trainer.paper.classifier import Classifier

Example = tuple[str, bool]
_BATCHES_SORTED_TOGETHER = 50
_WARM_UP = 0.05


@dataclass(frozen=True)
class Tuning:
    base: str
    epochs: int
    batch_size: int
    """Over all processes, so that their number does not change the result's meaning."""
    learning_rate: float
    checkpoint_steps: int = 200
    freeze_words: bool = False
    """Leave the word embeddings as they are. They are half of a small encoder's weights."""

    def __post_init__(self) -> None:
        if not (self.epochs and self.batch_size and self.checkpoint_steps):
            raise TrainerError("recipe: epochs, batch_size and checkpoint_steps must be above 0")


def _batches(
    examples: Sequence[Example], encoder: Encoder, plan: Tuning, seed: int
) -> Iterator[list[Example]]:
    rng, size = Random(seed), plan.batch_size
    for _ in range(plan.epochs):
        order = rng.sample(examples, len(examples))
        for start in range(0, len(order), size * _BATCHES_SORTED_TOGETHER):
            pool = order[start : start + size * _BATCHES_SORTED_TOGETHER]
            pool.sort(key=lambda example: len(encoder.whole(example[0])))
            batches = [pool[at : at + size] for at in range(0, len(pool), size)]
            yield from rng.sample(batches, len(batches))


def fine_tune(examples: Sequence[Example], plan: Tuning, seed: int, out: Path) -> Iterator[float]:
    """Yield the share done after each step, and leave the model in `out/weights`.

    Batches and dropout follow from the seed and the step, so a resumed run ends as an unbroken one.
    """
    if not examples:
        raise TrainerError("there is nothing to train on")
    cuda = torch.cuda.is_available()
    accelerator = Accelerator(
        cpu=not cuda,
        mixed_precision="fp16" if cuda else "no",
        kwargs_handlers=[DistributedDataParallelKwargs(find_unused_parameters=True)],
    )
    torch.manual_seed(seed)
    classifier = Classifier(plan.base).to(accelerator.device)
    classifier.network.get_input_embeddings().requires_grad_(not plan.freeze_words)
    model, optimiser = accelerator.prepare(
        classifier, torch.optim.AdamW(classifier.parameters(), plan.learning_rate, fused=True)
    )
    checkpoint, done = out / "checkpoint.pt", 0
    if checkpoint.exists():
        state = load_state(checkpoint, "train")
        classifier.load_state_dict(state["model"])
        optimiser.load_state_dict(state["optimiser"])
        done = state["steps"]

    rank, processes = accelerator.process_index, accelerator.num_processes
    total = plan.epochs * math.ceil(len(examples) / plan.batch_size)
    model.train()
    batches = _batches(examples, classifier.encoder, plan, seed)
    for step, batch in islice(enumerate(batches), done, None):
        torch.manual_seed((seed * total + step) * processes + rank)
        mine = batch[rank::processes]
        texts, labels = zip(*(mine or batch[:1]), strict=True)  # every process must take each step
        with accelerator.autocast() if cuda else mixed_precision(accelerator.device):
            logits = model(*classifier.batch(texts))
        loss = torch.nn.functional.binary_cross_entropy_with_logits(
            logits, torch.tensor(labels).to(logits), reduction="sum"
        )
        optimiser.zero_grad()
        accelerator.backward(loss * bool(mine) * processes / len(batch))
        accelerator.clip_grad_norm_(model.parameters(), 1.0)
        rate = min((step + 1) / (_WARM_UP * total), 1 - step / total)
        optimiser.param_groups[0]["lr"] = plan.learning_rate * rate
        optimiser.step()
        if rank == 0 and ((step + 1) % plan.checkpoint_steps == 0 or step + 1 == total):
            states = {"model": classifier.state_dict(), "optimiser": optimiser.state_dict()}
            save_state(checkpoint, steps=step + 1, **states)
        yield (step + 1) / total
    if rank == 0:
        classifier.save(out / "weights")
    accelerator.wait_for_everyone()
