"""Distillation: a larger network is trained first, and the small one learns its answers too."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from coherlint_trainer.training.schedule import Schedule

if TYPE_CHECKING:
    import torch

TEACHER = "teacher"
"""Its folder within a run."""


@dataclass(frozen=True)
class Teacher:
    base: str = ""
    """Empty: there is none."""
    minutes: float = 60
    learning_rate: float = 1e-5

    def schedule(self, student: Schedule) -> Schedule:
        return replace(student, minutes=self.minutes, learning_rate=self.learning_rate)


def imitation_loss(student: "torch.Tensor", teacher: "torch.Tensor") -> "torch.Tensor":
    """The sum of the rows' Kullback-Leibler divergences, from logits or log probabilities."""
    own, wanted = student.log_softmax(1), teacher.log_softmax(1)
    return (wanted.exp() * (wanted - own)).sum()
