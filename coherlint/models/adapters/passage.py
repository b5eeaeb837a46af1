"""The `passage` kind of model."""

import math
from collections.abc import Sequence
from itertools import chain, repeat
from statistics import fmean
from typing import TYPE_CHECKING

from coherlint.models.adapters.base import (
    FaultOdds,
    ModelAdapter,
    Output,
    Request,
    Run,
    Scores,
    SectionText,
    Verdict,
    mean_windows,
    order_score,
)
from coherlint.models.classes import CLASSES, GARBLED, OUTPUTS, TRUNCATED
from coherlint.models.passages import (
    PASSAGE_CHARS,
    Passage,
    cores,
    paragraphs,
    passage_around,
    passage_centred_on,
)

if TYPE_CHECKING:
    from coherlint.models.runtime import Logits, Runtime

_LIST_CHARS = 1400
"""A list of sentences is not rescored after each edit, so it can have more context than a page."""


class PassageAdapter(ModelAdapter):
    """Reads several sentences in one pass, and classifies each of them."""

    def __init__(self, chars: int = PASSAGE_CHARS) -> None:
        self._chars = chars

    def score_sections(self, sections: Sequence[SectionText], run: Run) -> list[Scores]:
        """A sentence that is read twice gets the mean, which is surer than either reading."""
        plans = [self._passages(section) for section in sections]
        outputs = run([[tuple(passage.lines) for _, passage, _ in plan] for plan in plans])
        scores = []
        for section, plan, some in zip(sections, plans, outputs, strict=True):
            read: list[list[FaultOdds]] = [[] for _ in section.sentences]
            for (core, _, first), output in zip(plan, some, strict=True):
                for at, reading in zip(core, self.readings(output)[first:], strict=False):
                    read[at].append(reading)
            verdicts = [
                self.verdict(FaultOdds(*map(fmean, zip(*each, strict=True))), shift)
                for each, shift in zip(
                    read, chain(section.off_topic_bias, repeat(0.0)), strict=False
                )
            ]
            scores.append(Scores(verdicts, mean_windows(verdicts), _overall(section, verdicts)))
        return scores

    def _passages(self, section: SectionText) -> list[tuple[range, Passage, int]]:
        """The sentences that each passage is read for, the passage, and where they start in it."""
        heading, units = section.heading, section.sentences
        parts = cores(units, self._chars)
        return [
            *((core, *passage_around(heading, units, core)) for core in parts),
            *((run, *passage_centred_on(heading, units, run)) for run in section.suspects),
        ]

    def score_lists(self, lists: Sequence[SectionText], run: Run) -> list[Scores]:
        return PassageAdapter(_LIST_CHARS).score_sections(lists, run)

    def infer(self, runtime: "Runtime", request: Request) -> Output:
        ids, types, spans = runtime.encoder.passage(request)
        logits = runtime.run(ids, types).reshape(len(ids), -1)
        if logits.shape[1] not in (len(CLASSES), len(OUTPUTS)):
            raise ValueError(f"it gives {logits.shape[1]} outputs for each token")
        return self.pool(logits, spans)

    @staticmethod
    def pool(logits: "Logits", spans: Sequence[tuple[int, int]]) -> Output:
        """From the logits of tokens to those of sentences. A network may have none for joins."""
        output: list[float] = []
        for tokens in (logits[start:end] for start, end in spans):
            # Topic and order show in all of a sentence, a splice at one place, a break at the end.
            pooled, seams = tokens.mean(0), tokens[:, GARBLED]
            odds = fmean(map(math.exp, (seams - seams.max()).tolist()))
            pooled[GARBLED] = seams.max() + math.log(odds)
            pooled[TRUNCATED] = tokens[-2:, TRUNCATED].mean()
            output += [*pooled.tolist(), *[0.0] * (len(OUTPUTS) - len(pooled))]
        return tuple(output)

    @staticmethod
    def readings(output: Output) -> list[FaultOdds]:
        """One for each sentence of the passage."""
        faults, joins = [], []
        for at in range(0, len(output), len(OUTPUTS)):
            sound, *others = output[at : at + len(CLASSES)]
            follows, *breaks = output[at + len(CLASSES) : at + len(OUTPUTS)]
            faults.append([logit - sound for logit in others])
            joins.append([logit - follows for logit in breaks])
        rows = zip(faults, joins, [*joins[1:], [0.0, 0.0]], strict=False)
        return [FaultOdds(*chain(*row)) for row in rows]

    @staticmethod
    def verdict(reading: FaultOdds, off_topic_bias: float = 0.0) -> Verdict:
        logits = 0.0, reading.off_topic + off_topic_bias, *reading[1 : len(CLASSES) - 1]
        odds = [math.exp(logit - max(logits)) for logit in logits]
        fault = max(range(1, len(CLASSES)), key=odds.__getitem__)
        return Verdict(odds[0] / sum(odds), CLASSES[fault], reading)


def _overall(section: SectionText, verdicts: Sequence[Verdict]) -> float:
    """From the network alone, for a model that has no regressions.

    Order counts once a paragraph. An intruder clears all its neighbours of being shuffled, so
    counted for each sentence, order would make up for the intruder.
    """
    chances = [order_score(verdicts[run.start : run.stop]) for run in paragraphs(section.sentences)]
    for verdict, shift in zip(verdicts, chain(section.off_topic_bias, repeat(0.0)), strict=False):
        if verdict.fault_odds:
            in_order = verdict.fault_odds._replace(disorder=-math.inf)
            chances.append(PassageAdapter.verdict(in_order, shift).score)
    return math.exp(sum(math.log(max(chance, 1e-9)) for chance in chances) / len(verdicts))
