"""What the model says of a page."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from statistics import fmean
from typing import NamedTuple, Self

from coherlint.analysis.slips import Slip
from coherlint.models.adapters.base import Scores, Verdict, Window, order_score


class Partner(NamedTuple):
    """The earlier sentence that another one most likely repeats or contradicts."""

    score: float
    """The chance that it does not."""
    sentence: int


@dataclass(frozen=True)
class Signals:
    """Indices count the page's English sentences. Empty if the model has not read it."""

    verdicts: Sequence[Verdict] = ()
    sections: Mapping[int, Scores] = field(default_factory=dict)
    """By the index of each one's first sentence, from which its own indices count."""
    score: float | None = None
    """None if no section has a window."""
    slips: Mapping[int, Slip] | None = None
    """None from a model that does not tag words."""
    partners: Mapping[str, Mapping[int, Partner]] = field(default_factory=dict)
    """By the fault, and then by the later sentence."""
    section_score: Callable[[int], float | None] = lambda number: None
    """That of one English section, as if it were the page."""
    topic_score: Callable[[range], float] = lambda run: 1.0
    """The chance that a paragraph belongs in its section."""
    order_score: Callable[[range], float] = lambda run: 1.0
    """The chance that a run of sentences is in order."""
    windows_judged: Callable[[Iterable[int]], bool] = lambda sentences: True
    """Whether a window of these sentences can be at fault."""

    @classmethod
    def of(cls, scored: Sequence[Scores], slips: Mapping[int, Slip] | None = None) -> Self:
        verdicts = tuple([verdict for scores in scored for verdict in scores.sentences])
        starts = accumulate((len(scores.sentences) for scores in scored), initial=0)
        counted = [scores for scores in scored if scores.windows]
        weights = [len(scores.sentences) for scores in counted]
        return cls(
            verdicts,
            dict(zip(starts, scored, strict=False)),
            fmean([scores.overall for scores in counted], weights) if counted else None,
            slips,
            section_score=lambda at: scored[at].overall if scored[at].windows else None,
            order_score=lambda run: order_score(verdicts[run.start : run.stop]),
        )

    def blamed_for(self, fault: str, below: float) -> list[tuple[int, float]]:
        """The index and score of each sentence whose likeliest fault is this one."""
        scored = enumerate(self.verdicts)
        return [(at, v.score) for at, v in scored if v.score < below and v.fault == fault]

    def headings(self, below: float) -> Iterator[tuple[int, float]]:
        """The score of each judged heading, after the index of the first sentence under it."""
        for first, scores in self.sections.items():
            if scores.heading and scores.heading.score < below:
                yield first, scores.heading.score

    def windows(self, below: float) -> Iterator[Window]:
        for first, scores in self.sections.items():
            for members, score in scores.windows:
                if score < below:
                    yield Window(tuple(first + at for at in members), score)
