"""The `passage` kind of model."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import TYPE_CHECKING

from coherlint.models.adapters.base import (
    ModelAdapter,
    Output,
    Request,
    Run,
    Scores,
    SectionText,
    Verdict,
    Window,
    order_score,
    sliding,
)
from coherlint.models.classes import CLASSES, GARBLED, OFF_TOPIC, OUT_OF_ORDER, SOUND, TRUNCATED
from coherlint.models.passages import (
    PASSAGE_CHARS,
    MarkedSentence,
    Passage,
    cores,
    paragraphs,
    passage_around,
    passage_centred_on,
)
from coherlint.models.reorder import orders_to_try, reordered_passage

if TYPE_CHECKING:
    from coherlint.models.runtime import Logits, Runtime

_LIST_CHARS = 1400
"""A list of sentences is not rescored after each edit, so it can have more context than a page."""
_SOUND = tuple(5.0 * (fault == SOUND) for fault in range(len(CLASSES)))
"""The logits of a sentence that is not read."""
_MENDED = 0.6
"""Every sentence must score this well in a new order."""


class PassageAdapter(ModelAdapter):
    """Reads several sentences in one pass, and classifies each of them."""

    def __init__(self, chars: int = PASSAGE_CHARS) -> None:
        self._chars = chars

    def score_sections(self, sections: Sequence[SectionText], run: Run) -> list[Scores]:
        """A sentence that is read twice gets the mean, which is surer than either reading."""
        plans = [self._readings(section) for section in sections]
        outputs = run([[tuple(passage.lines) for _, passage, _ in plan] for plan in plans])
        scores = []
        for section, plan, some in zip(sections, plans, outputs, strict=True):
            read: list[list[list[float]]] = [[] for _ in section.sentences]
            for (core, _, first), output in zip(plan, some, strict=True):
                for at, logits in zip(core, self.rows(output)[first:], strict=False):
                    read[at].append(logits)
            rows = [[*map(fmean, zip(*each, strict=True))] if each else [*_SOUND] for each in read]
            for logits, shift in zip(rows, section.off_topic_bias, strict=False):
                logits[OFF_TOPIC] += shift
            scores.append(self._scores(section.sentences, rows))
        return scores

    def _readings(self, section: SectionText) -> list[tuple[range, Passage, int]]:
        """The sentences that each passage is read for, the passage, and where they start in it."""
        heading, units = section.heading, section.sentences
        parts = () if section.only_suspects else cores(units, self._chars)
        return [
            *((core, *passage_around(heading, units, core)) for core in parts),
            *((run, *passage_centred_on(heading, units, run)) for run in section.suspects),
        ]

    def score_lists(self, lists: Sequence[Sequence[MarkedSentence]], run: Run) -> list[Scores]:
        return ModelAdapter.score_lists(PassageAdapter(_LIST_CHARS), lists, run)

    def better_order(
        self, section: SectionText, scores: Scores, span: range, run: Run
    ) -> tuple[int, ...]:
        orders = orders_to_try(section.sentences, scores.sentences, span)
        (outputs,) = run([[reordered_passage(section, span, order) for order in orders]])
        first = min(1, span.start)
        rows = [self.rows(output)[first : first + len(span)] for output in outputs]
        weakest = [min(self.verdict(logits).score for logits in passage) for passage in rows]
        score, order = max(zip(weakest, orders, strict=True), default=(0.0, ()))
        return order if score >= _MENDED else ()

    def requests(self, heading: str, units: Sequence[MarkedSentence]) -> list[Request]:
        parts = cores(units, self._chars)
        return [tuple(passage_around(heading, units, core)[0].lines) for core in parts]

    def infer(self, runtime: "Runtime", request: Request) -> Output:
        ids, types, spans = runtime.encoder.passage(request)
        return self.pool(runtime.run(ids, types).reshape(len(ids), len(CLASSES)), spans)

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

    def assemble(self, units: Sequence[MarkedSentence], outputs: Sequence[Output]) -> Scores:
        rows = []
        for core, output in zip(cores(units, self._chars), outputs, strict=True):
            first = min(1, core.start)
            rows += self.rows(output)[first : first + len(core)]
        return self._scores(units, rows)

    def _scores(self, units: Sequence[MarkedSentence], rows: Sequence[list[float]]) -> Scores:
        verdicts = [self.verdict(logits) for logits in rows]
        windows = [Window(w, fmean([verdicts[i].score for i in w])) for w in sliding(len(units))]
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
