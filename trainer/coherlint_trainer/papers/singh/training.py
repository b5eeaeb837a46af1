"""Section 4.3: fine-tuning, in one process or in several that accelerate starts."""

import math
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from coherlint_trainer.evaluation.figures import percent
from coherlint_trainer.export.outliers import PROBES
from coherlint_trainer.papers.singh.classifier import DROPOUT, BaseClassifier, Classifier
from coherlint_trainer.papers.singh.lean import LeanClassifier, can_be_lean
from coherlint_trainer.runs.files import Row, TrainerError
from coherlint_trainer.training.curves import read_log
from coherlint_trainer.training.hardware import (
    batches_at_once,
    best_device,
    mixed_precision,
    processes,
)
from coherlint_trainer.training.loop import LOG, Task, fit
from coherlint_trainer.training.schedule import Pace, Progress, Schedule, Steps

Example = tuple[str, bool]
_Encoded = tuple[Sequence[int], bool]
_BATCHES_SORTED_TOGETHER = 50
_WARM_UP = 0.05
_MOST_DROPOUT = 0.9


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
    frozen_layers: int = 0
    """How many of the lowest layers stay as they are, and the embeddings with them."""
    dropout: float = DROPOUT
    lean: bool = False
    """Run a DeBERTa-v3 on the trainer's own layers, which suits a CPU. Other bases ignore it."""
    layers: int = 0
    """When set, a lean classifier has only so many of the base's lowest layers."""
    minutes: float = 0
    """When set, training lasts so long, and not for `epochs`. It lets bases be compared."""
    validations: int = 10
    part_tokens: int = 4096
    """The most that a GPU or a thread reads at once. A larger batch is read in parts."""

    def __post_init__(self) -> None:
        if not (self.epochs and self.batch_size and self.checkpoint_steps and self.part_tokens):
            raise TrainerError(
                "recipe: epochs, batch_size, checkpoint_steps and part_tokens must be above 0"
            )
        if self.dropout > _MOST_DROPOUT:
            raise TrainerError(f"recipe: dropout must be at most {_MOST_DROPOUT}")


def _batches(examples: Sequence[_Encoded], size: int, seed: int) -> Iterator[list[_Encoded]]:
    """Epoch after epoch, without end."""
    rng = Random(seed)
    while True:
        order = rng.sample(examples, len(examples))
        for start in range(0, len(order), size * _BATCHES_SORTED_TOGETHER):
            pool = order[start : start + size * _BATCHES_SORTED_TOGETHER]
            pool.sort(key=lambda example: len(example[0]))
            batches = [pool[at : at + size] for at in range(0, len(pool), size)]
            yield from rng.sample(batches, len(batches))


class _Part(NamedTuple):
    rows: tuple[Sequence[int], ...]
    labels: tuple[bool, ...]

    @property
    def texts(self) -> int:
        return len(self.labels)

    @property
    def tokens(self) -> int:
        return sum(map(len, self.rows))

    @property
    def terms(self) -> int:
        return self.texts


def _parts(batch: Sequence[_Encoded], plan: Tuning) -> list[_Part]:
    # Threads share the random numbers, so with dropout a run on several would not repeat.
    at_once = processes()[1] if plan.dropout else batches_at_once()
    rows = max(1, plan.part_tokens // max(len(ids) for ids, _ in batch))
    count = min(len(batch), at_once * math.ceil(len(batch) / rows / at_once))
    return [_Part(*zip(*batch[at::count], strict=True)) for at in range(count)]


def _pace(plan: Tuning, examples: int) -> Pace:
    if plan.minutes:
        return Schedule(plan.minutes, plan.learning_rate, 0, validations=plan.validations)
    total = plan.epochs * math.ceil(examples / plan.batch_size)

    def rate_at(step: int) -> float:
        return plan.learning_rate * min((step + 1) / (_WARM_UP * total), 1 - step / total)

    return Steps(total, rate_at, plan.validations, plan.checkpoint_steps)


def _classifier(plan: Tuning, examples: Sequence[Example]) -> BaseClassifier:
    classifier = (
        LeanClassifier(plan.base, plan.dropout, plan.layers)
        if plan.lean and can_be_lean(plan.base)
        else Classifier(plan.base, plan.dropout)
    )
    classifier.freeze(plan.freeze_words, plan.frozen_layers)
    if (
        isinstance(classifier, LeanClassifier)
        and plan.frozen_layers
        and best_device().type == "cpu"
    ):
        probes = Random(0).sample(examples, min(PROBES, len(examples)))
        classifier.run_in_int8(plan.frozen_layers, [text for text, _ in probes])
    return classifier


def fine_tune(
    examples: Sequence[Example], plan: Tuning, seed: int, out: Path, dev: Sequence[Example] = ()
) -> Iterator[float]:
    """Yield the share done after each step, and leave the model in `out/weights`."""
    if not examples:
        raise TrainerError("there is nothing to train on")
    torch.manual_seed(seed)
    classifier = _classifier(plan, examples).to(device := best_device())
    optimiser = torch.optim.AdamW(classifier.parameters(), plan.learning_rate, fused=True)
    # Once and beforehand, so that no step waits for the tokenizer.
    encoded = [(array("i", classifier.encoder.whole(text)), label) for text, label in examples]
    numbered = enumerate(_batches(encoded, plan.batch_size, seed))

    def next_step(progress: Progress) -> list[_Part]:
        return _parts(next(batch for step, batch in numbered if step == progress.steps), plan)

    def loss_of(part: _Part) -> torch.Tensor:
        with mixed_precision(device):
            logits = classifier(*classifier.padded(part.rows))
        labels = torch.tensor(part.labels).to(logits)
        return binary_cross_entropy_with_logits(logits, labels, reduction="sum")

    def validate() -> Row:
        texts, labels = zip(*dev, strict=True)
        right = percent(
            [(x > 0) == y for x, y in zip(classifier.logits(texts), labels, strict=True)]
        )
        return {"accuracy": right["value"], "margins": {"accuracy": right["margin"]}}

    def migrate(state: Row) -> None:
        state.setdefault("progress", {"steps": state.get("steps")})

    task = Task(
        classifier, optimiser, next_step, loss_of, validate if dev else None, seed, migrate=migrate
    )
    pace = _pace(plan, len(examples))
    yield from (min(1.0, pace.share(progress)) for progress in fit(task, pace, out))
    if processes()[0] == 0:
        classifier.save(out / "weights")


def learning_curve(out: Path) -> Row:
    """How many windows were seen, and the dev accuracy at each validation."""
    rows = {row["steps"]: row for row in read_log(out / LOG)} if (out / LOG).exists() else {}
    curve = [
        {"windows_seen": row.get("passages"), "accuracy": figures["accuracy"]}
        | {"margin": figures.get("margins", {}).get("accuracy")}
        for row in rows.values()
        if (figures := row.get("validation"))
    ]
    seen = max((row.get("passages", 0) for row in rows.values()), default=0)
    return {"windows_seen": seen, "curve": curve}
