"""How long and how fast a run learns, and how far it has come."""

from dataclasses import dataclass

from coherlint_trainer.files import TrainerError

_WARM_UP = 0.03


@dataclass(frozen=True)
class Schedule:
    minutes: float
    learning_rate: float
    step_tokens: int
    cuda_step_tokens: int = 16_384
    checkpoint_minutes: float = 2.0
    max_steps: int = 0
    """When set, the learning rate follows steps and not time, so that a run can be repeated."""

    def __post_init__(self) -> None:
        if not self.minutes > 0:
            raise TrainerError("recipe: training.minutes must be above 0")

    def rate(self, share: float) -> float:
        """Warm up, hold, then fall to nothing by the end."""
        return self.learning_rate * min(share / _WARM_UP + 0.01, 1.0, 1.3 * (1 - share))


@dataclass
class Progress:
    seconds: float = 0.0
    steps: int = 0
    batches: int = 0
    passages: int = 0
    tokens: int = 0

    def share(self, schedule: Schedule) -> float:
        by_time = self.seconds / (60 * schedule.minutes)
        if schedule.max_steps and by_time < 1:
            return self.steps / schedule.max_steps
        return by_time
