"""The kinds of model, each with its own way from a section's sentences to scores."""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple, Protocol

from coherlint.scoring.classes import CLASSES, GARBLED, OFF_TOPIC, OUT_OF_ORDER, SOUND, TRUNCATED
from coherlint.scoring.passages import (
    PASSAGE_CHARS,
    Unit,
    cores,
    model_text,
    paragraphs,
    passage_around,
)
from coherlint.scoring.screen import is_settled

if TYPE_CHECKING:
    from coherlint.scoring.runtime import Logits, Runtime

Request = tuple[str, ...]
"""All the text that one call of the network sees, and so the key of its result."""
Output = tuple[float, ...]
_UNMOVED = 1.0
"""In log odds: a shuffle leaves some sentences in place, so their mean understates it."""
_CORE = "\t"
"""Stands on either side of the sentences that a quick request is about. No line can be a tab."""


class Verdict(NamedTuple):
    score: float
    fault: str | None = None
    """The likeliest fault, from models that can name one."""
    disorder: float | None = None
    """The log odds that the sentence has been moved, from the same models."""


class Window(NamedTuple):
    sentences: tuple[int, ...]
    score: float


class Scores(NamedTuple):
    sentences: list[Verdict]
    windows: list[Window]
    overall: float


class Kind(Protocol):
    def requests(self, heading: str, units: Sequence[Unit], quick: bool = False) -> list[Request]:
        """Quick requests may get rough scores for sentences that are far from being reported."""

    def infer(self, runtime: "Runtime", request: Request) -> Output: ...
    def assemble(
        self, units: Sequence[Unit], outputs: Sequence[Output], strangeness: Sequence[float] = ()
    ) -> Scores: ...


def sliding(count: int) -> list[tuple[int, ...]]:
    """Every run of three sentences, or the one pair when there are only two."""
    return [(0, 1)] if count == 2 else [(i, i + 1, i + 2) for i in range(count - 2)]


def document_windows(count: int) -> list[tuple[int, ...]]:
    """Sliding windows, then one-hop windows. Below three sentences, the text is its one window."""
    return (sliding(count) or [(0,)]) + [(i, i + 2, i + 4) for i in range(count - 4)]


def order_score(verdicts: Sequence[Verdict]) -> float:
    """How likely a run of sentences is to be in order. A shuffle leaves its trace on all."""
    return _sigmoid(-fmean(verdict.disorder or 0.0 for verdict in verdicts) - _UNMOVED)


def _sigmoid(logit: float) -> float:
    return (1 + math.tanh(logit / 2)) / 2


class PassageKind:
    """Reads several sentences in one pass, and classifies each of them."""

    def __init__(self, chars: int = PASSAGE_CHARS) -> None:
        self._chars = chars

    def requests(self, heading: str, units: Sequence[Unit], quick: bool = False) -> list[Request]:
        requests = []
        for core in cores(units, self._chars):
            passage, first = passage_around(heading, units, core)
            lines, place = passage.lines, slice(1 + first, 1 + first + len(core))
            if quick:
                lines[place] = [_CORE, *lines[place], _CORE]
            requests.append(tuple(lines))
        return requests

    def infer(self, runtime: "Runtime", request: Request) -> Output:
        ids, types, spans = runtime.encoder.passage([line for line in request if line != _CORE])
        marks = [at for at, line in enumerate(request) if line == _CORE]
        exits = runtime.exits if marks else {}
        stages = runtime.stages(ids, types, list(exits))
        for limits, logits in zip(exits.values(), stages, strict=False):
            output, (start, stop) = self.pool(logits, spans), marks
            if is_settled(
                self.rows(output)[start - 1 : stop - 2], request[start + 1 : stop], limits
            ):
                return output
        return self.pool(next(stages).reshape(len(ids), len(CLASSES)), spans)

    @staticmethod
    def pool(logits: "Logits", spans: Sequence[tuple[int, int]]) -> Output:
        """From the logits of tokens to those of sentences."""
        output: list[float] = []
        for tokens in (logits[start:end] for start, end in spans):
            # Topic and order show in all of a sentence, a splice at one place, a break at the end.
            pooled, seams = tokens.mean(0), tokens[:, GARBLED]
            odds = fmean(map(math.exp, (seams - seams.max()).tolist()))
            pooled[GARBLED] = seams.max() + math.log(odds)
            pooled[TRUNCATED] = tokens[-2:, TRUNCATED].mean()
            output += pooled.tolist()
        return tuple(output)

    def assemble(
        self,
        units: Sequence[Unit],
        outputs: Sequence[Output],
        strangeness: Sequence[float] = (),
        reread: Mapping[int, Sequence[float]] | None = None,
    ) -> Scores:
        """`reread` has the logits of a second reading of some sentences, by their index."""
        rows = []
        for core, output in zip(cores(units, self._chars), outputs, strict=True):
            first = min(1, core.start)
            rows += self.rows(output)[first : first + len(core)]
        for at, again in (reread or {}).items():
            rows[at] = [fmean(pair) for pair in zip(rows[at], again, strict=True)]
        for logits, shift in zip(rows, strangeness, strict=False):
            logits[OFF_TOPIC] += shift
        verdicts = [self.verdict(logits) for logits in rows]
        windows = [Window(w, fmean(verdicts[i].score for i in w)) for w in sliding(len(units))]
        # Order counts once a paragraph. An intruder clears all its neighbours of being shuffled,
        # so counted for each sentence, order would make up for the intruder.
        chances = [order_score(verdicts[run.start : run.stop]) for run in paragraphs(units)]
        for logits in rows:
            logits[OUT_OF_ORDER] = -math.inf
            chances.append(self.verdict(logits).score)
        overall = math.exp(sum(math.log(max(chance, 1e-9)) for chance in chances) / len(units))
        return Scores(verdicts, windows, overall)

    @staticmethod
    def rows(output: Output) -> list[list[float]]:
        """The logits of each sentence."""
        return [list(output[at : at + len(CLASSES)]) for at in range(0, len(output), len(CLASSES))]

    @staticmethod
    def verdict(logits: Sequence[float]) -> Verdict:
        odds = [math.exp(logit - max(logits)) for logit in logits]
        fault = max(range(SOUND + 1, len(CLASSES)), key=odds.__getitem__)
        return Verdict(
            odds[SOUND] / sum(odds), CLASSES[fault], logits[OUT_OF_ORDER] - logits[SOUND]
        )


class WindowKind:
    """Classifies three sentences at a time, as Singh (2024) does. It cannot name a culprit."""

    def requests(self, heading: str, units: Sequence[Unit], quick: bool = False) -> list[Request]:
        texts = [model_text(unit.text) for unit in units]
        return [(" ".join(texts[at] for at in window),) for window in document_windows(len(units))]

    def infer(self, runtime: "Runtime", request: Request) -> Output:
        return (runtime.run(runtime.encoder.whole(request[0])).item(),)

    def assemble(
        self, units: Sequence[Unit], outputs: Sequence[Output], strangeness: Sequence[float] = ()
    ) -> Scores:
        scores = [_sigmoid(logit) for (logit,) in outputs]
        windows = [Window(*pair) for pair in zip(sliding(len(units)), scores, strict=False)]
        adjacent = scores[: max(1, len(windows))]
        verdicts = [Verdict(fmean(adjacent[max(0, at - 2) : at + 1])) for at in range(len(units))]
        return Scores(verdicts, windows, fmean(scores))


class PairKind:
    """Embeds each sentence alone, and compares neighbours by cosine, as a Siamese network does."""

    def requests(self, heading: str, units: Sequence[Unit], quick: bool = False) -> list[Request]:
        return [(model_text(unit.text),) for unit in units]

    def infer(self, runtime: "Runtime", request: Request) -> Output:
        ids = runtime.encoder.tokens(request[0]) or [runtime.encoder.separator]
        return tuple(runtime.run(ids).tolist())

    def assemble(
        self, units: Sequence[Unit], outputs: Sequence[Output], strangeness: Sequence[float] = ()
    ) -> Scores:
        links = [(1 + _cosine(*pair)) / 2 for pair in pairwise(outputs)] or [1.0]
        # An intruder is like neither of its neighbours, so it needs two.
        verdicts = [
            Verdict(
                max(links[max(0, at - 1) : at + 1]), "off-topic" if 0 < at < len(links) else None
            )
            for at in range(len(units))
        ]
        windows = [Window(w, fmean(links[w[0] : w[-1]])) for w in sliding(len(units))]
        return Scores(verdicts, windows, fmean(links))


def _cosine(one: Output, other: Output) -> float:
    product = sum(a * b for a, b in zip(one, other, strict=True))
    return max(-1.0, min(1.0, product / (math.hypot(*one) * math.hypot(*other) or 1)))


KINDS: dict[str, Kind] = {"passage": PassageKind(), "window": WindowKind(), "pair": PairKind()}
