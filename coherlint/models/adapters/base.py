"""What each kind of model provides: a way from a section's sentences to scores."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

from coherlint.models.encoder_text import WordOdds
from coherlint.models.passages import MarkedSentence

if TYPE_CHECKING:
    from coherlint.models.runtime import Runtime

Request = tuple[str, ...]
"""All the text that one call of the network sees, and so the key of its result."""
Output = tuple[float, ...]
Run = Callable[[Sequence[Sequence[Request]]], list[list[Output]]]
"""Answers groups of requests, all at once."""
_UNMOVED = 1.0
"""In log odds: a shuffle leaves some sentences in place, so their mean understates it."""


class SectionText(NamedTuple):
    heading: str
    sentences: Sequence[MarkedSentence]
    off_topic_bias: Sequence[float] = ()
    """For each sentence, log odds to add for how few of its words the rest of the page has."""
    heading_words: Sequence[str] = ()
    words: Sequence[Sequence[str]] = ()
    """Those of each sentence, with the marks of their markup. Without a source, there are none."""
    suspects: Sequence[range] = ()
    """Runs of sentences that deserve a reading of their own, in the middle of a passage."""


class FaultOdds(NamedTuple):
    """What a model says of a sentence, as log odds against sound or against follows."""

    off_topic: float
    disorder: float
    garbled: float
    truncated: float
    skips: float
    goes_back: float
    next_skips: float
    """The join to the sentence after it, as the same passages show it."""
    next_goes_back: float


class Verdict(NamedTuple):
    score: float
    fault: str | None = None
    """The likeliest fault, from models that can name one."""
    fault_odds: FaultOdds | None = None
    """From the same models."""
    doubts: Sequence[WordOdds] = ()
    """About its words, from the encoder."""
    odds: Sequence[float] = ()
    """From the encoder, the log odds against sound of each fault in `ENCODER_CLASSES`."""


class Window(NamedTuple):
    sentences: tuple[int, ...]
    score: float


class Scores(NamedTuple):
    sentences: list[Verdict]
    windows: list[Window]
    overall: float
    heading: Verdict | None = None


class ModelAdapter(ABC):
    @abstractmethod
    def infer(self, runtime: "Runtime", request: Request) -> Output: ...

    @abstractmethod
    def score_sections(self, sections: Sequence[SectionText], run: Run) -> list[Scores]:
        """Score the sections of a page."""

    def score_lists(self, lists: Sequence[SectionText], run: Run) -> list[Scores]:
        """Score lists of sentences that have no page around them."""
        return self.score_sections(lists, run)


class OnePassAdapter(ModelAdapter):
    """For a model that reads every section whole, and in one way."""

    @abstractmethod
    def requests(self, heading: str, units: Sequence[MarkedSentence]) -> list[Request]: ...

    @abstractmethod
    def assemble(self, units: Sequence[MarkedSentence], outputs: Sequence[Output]) -> Scores: ...

    def score_sections(self, sections: Sequence[SectionText], run: Run) -> list[Scores]:
        outputs = run([self.requests(section.heading, section.sentences) for section in sections])
        return [*map(self.assemble, (section.sentences for section in sections), outputs)]


def sliding(count: int) -> list[tuple[int, ...]]:
    """Every run of three sentences, or the one pair when there are only two."""
    return [(0, 1)] if count == 2 else [(i, i + 1, i + 2) for i in range(count - 2)]


def mean_windows(verdicts: Sequence[Verdict]) -> list[Window]:
    return [Window(w, fmean([verdicts[i].score for i in w])) for w in sliding(len(verdicts))]


def order_score(verdicts: Sequence[Verdict]) -> float:
    """How likely a run of sentences is to be in order. A shuffle leaves its trace on all."""
    odds = (
        verdict.fault_odds.disorder if verdict.fault_odds else -math.inf for verdict in verdicts
    )
    return sigmoid(-fmean(odds) - _UNMOVED)


def sigmoid(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2


def logit(chance: float) -> float:
    """The inverse of `sigmoid`, kept finite."""
    return math.log(max(chance, 1e-9) / max(1 - chance, 1e-9))


def with_odds_times(factor: float, chance: float) -> float:
    return factor * chance / (1 + (factor - 1) * chance)
