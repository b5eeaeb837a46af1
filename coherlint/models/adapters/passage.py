"""The `passage` kind of model."""

import math
from collections.abc import Mapping, Sequence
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
from coherlint.models.exits import is_settled
from coherlint.models.passages import (
    PASSAGE_CHARS,
    MarkedSentence,
    cores,
    paragraphs,
    passage_around,
)
from coherlint.models.reorder import orders_to_try, reordered_passage
from coherlint.models.second_look import second_looks

if TYPE_CHECKING:
    from coherlint.models.runtime import Logits, Runtime

_CORE = "\t"
"""Stands on either side of the sentences that a quick request is about. No line can be a tab."""
_LIST_CHARS = 1400
"""A list of sentences is not rescored after each edit, so it can have more context than a page."""
_SOUND = tuple(5.0 * (fault == SOUND) for fault in range(len(CLASSES)))
"""The logits of a sentence in a passage that is not run."""
_MENDED = 0.6
"""Every sentence must score this well in a new order."""


class PassageAdapter(ModelAdapter):
    """Reads several sentences in one pass, and classifies each of them."""

    def __init__(self, chars: int = PASSAGE_CHARS) -> None:
        self._chars = chars

    def score_sections(self, sections: Sequence[SectionText], run: Run) -> list[Scores]:
        """Each round of requests is sent for all sections at once, so that it fills every core."""
        plans = [self._plan(section) for section in sections]
        answers = map(
            iter, run([[request for request, wanted in plan if wanted] for plan in plans])
        )
        outputs = [
            [next(some) if wanted else _SOUND * len(request) for request, wanted in plan]
            for plan, some in zip(plans, answers, strict=True)
        ]
        given = [
            (s.sentences, some, s.off_topic_bias) for s, some in zip(sections, outputs, strict=True)
        ]
        scores = [self.assemble(*section) for section in given]
        looks = [
            second_looks(s.heading, s.sentences, x.sentences)
            for s, x in zip(sections, scores, strict=True)
        ]
        for at, second in enumerate(run([[look.request for look in some] for some in looks])):
            if second:
                pairs = zip(looks[at], map(self.rows, second), strict=True)
                reread = {look.sentence: rows[look.sentence - look.start] for look, rows in pairs}
                scores[at] = self.assemble(*given[at], reread)
        return scores

    def _plan(self, section: SectionText) -> list[tuple[Request, bool]]:
        """Each passage's request, and whether it has to be run."""
        suspects, parts = section.suspects, cores(section.sentences, self._chars)
        wanted = (suspects is None or any(at in suspects for at in core) for core in parts)
        return [
            *zip(self.requests(section.heading, section.sentences, quick=True), wanted, strict=True)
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

    def requests(
        self, heading: str, units: Sequence[MarkedSentence], quick: bool = False
    ) -> list[Request]:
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
        units: Sequence[MarkedSentence],
        outputs: Sequence[Output],
        off_topic_bias: Sequence[float] = (),
        reread: Mapping[int, Sequence[float]] | None = None,
    ) -> Scores:
        """`reread` has the logits of a second reading of some sentences, by their index."""
        rows = []
        for core, output in zip(cores(units, self._chars), outputs, strict=True):
            first = min(1, core.start)
            rows += self.rows(output)[first : first + len(core)]
        for at, again in (reread or {}).items():
            rows[at] = [fmean(pair) for pair in zip(rows[at], again, strict=True)]
        for logits, shift in zip(rows, off_topic_bias, strict=False):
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
