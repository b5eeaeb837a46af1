"""The kinds of model, each with its own way from a section's sentences to scores."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple, Protocol

from coherlint.scoring.classes import CLASSES, SOUND
from coherlint.scoring.passages import Unit, cores, passage_around

if TYPE_CHECKING:
    from coherlint.scoring.runtime import Runtime

Request = tuple[str, ...]
"""All the text that one call of the network sees, and so the key of its result."""
Output = tuple[float, ...]


class Verdict(NamedTuple):
    score: float
    fault: str | None = None
    """The likeliest fault, from models that can name one."""


class Window(NamedTuple):
    sentences: tuple[int, ...]
    score: float


class Scores(NamedTuple):
    sentences: list[Verdict]
    windows: list[Window]
    overall: float


class Kind(Protocol):
    def requests(self, heading: str, units: Sequence[Unit]) -> list[Request]: ...
    def infer(self, runtime: "Runtime", request: Request) -> Output: ...
    def assemble(self, units: Sequence[Unit], outputs: Sequence[Output]) -> Scores: ...


def sliding(count: int) -> list[tuple[int, ...]]:
    """Every run of three sentences, or the one pair when there are only two."""
    return [(0, 1)] if count == 2 else [(i, i + 1, i + 2) for i in range(count - 2)]


class PassageKind:
    """Reads several sentences in one pass, and classifies each of them."""

    def requests(self, heading: str, units: Sequence[Unit]) -> list[Request]:
        return [tuple(passage_around(heading, units, core)[0].lines) for core in cores(units)]

    def infer(self, runtime: "Runtime", request: Request) -> Output:
        ids, types, spans = runtime.encoder.passage(request)
        logits = runtime.run(ids, types).reshape(len(ids), len(CLASSES))
        return tuple(float(logit) for start, end in spans for logit in logits[start:end].mean(0))

    def assemble(self, units: Sequence[Unit], outputs: Sequence[Output]) -> Scores:
        verdicts = []
        for core, output in zip(cores(units), outputs, strict=True):
            first = min(1, core.start)
            verdicts += self.verdicts(output)[first : first + len(core)]
        windows = [Window(w, fmean(verdicts[i].score for i in w)) for w in sliding(len(units))]
        return Scores(verdicts, windows, fmean(verdict.score for verdict in verdicts))

    @staticmethod
    def verdicts(output: Output) -> list[Verdict]:
        verdicts = []
        for start in range(0, len(output), len(CLASSES)):
            logits = output[start : start + len(CLASSES)]
            odds = [math.exp(logit - max(logits)) for logit in logits]
            fault = max(range(SOUND + 1, len(CLASSES)), key=odds.__getitem__)
            verdicts.append(Verdict(odds[SOUND] / sum(odds), CLASSES[fault]))
        return verdicts


KINDS: dict[str, Kind] = {"passage": PassageKind()}
