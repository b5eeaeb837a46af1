"""The `encoder` kind of model, which reads a passage once for its words and for its sentences."""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, islice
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
)
from coherlint.models.classes import ENCODER_CLASSES, SENTENCE_OUTPUTS
from coherlint.models.encoder_text import WordOdds, heading_line, sentence_lines, text_words
from coherlint.models.passages import cores, unit_size

if TYPE_CHECKING:
    from coherlint.models.runtime import Runtime

_PAGE_CHARS, _LIST_CHARS = 760, 1100
"""Of a passage. A list of sentences is not read again after each edit, so it can have more."""
_BEFORE_CHARS = 120
"""A passage starts with the sentences before it, until they have this many."""
CONTEXT = "context "
"""Starts a line of a request that is not judged."""


class EncoderAdapter(ModelAdapter):
    def __init__(self, chars: int = _PAGE_CHARS) -> None:
        self._chars = chars

    def score_sections(self, sections: Sequence[SectionText], run: Run) -> list[Scores]:
        outputs = run([[*self.requests(section)] for section in sections])
        return [*map(_scores, sections, outputs)]

    def score_lists(self, lists: Sequence[SectionText], run: Run) -> list[Scores]:
        return EncoderAdapter(_LIST_CHARS).score_sections(lists, run)

    def requests(self, section: SectionText) -> Iterator[Request]:
        """Each has a line for the heading, and one for each sentence, with spaces between words."""
        units = section.sentences
        words = section.words or [text_words(unit.text) for unit in units]
        lines = [*map(" ".join, sentence_lines(units, words))]
        for core in cores(units, self._chars):
            start, room = core.start, _BEFORE_CHARS
            while start and room > 0:
                start, room = start - 1, room - unit_size(units[start - 1])
            heading = " ".join(heading_line(section.heading_words, not start))
            is_judged = section.heading_words and not core.start
            yield (
                heading if is_judged else CONTEXT + heading,
                *(CONTEXT + line for line in lines[start : core.start]),
                *lines[core.start : core.stop],
            )

    def infer(self, runtime: "Runtime", request: Request) -> Output:
        """For each judged line, its `SENTENCE_OUTPUTS`, and a count of doubts with their fields."""
        from coherlint.models.doubts import likeliest_doubts

        lines = [line.removeprefix(CONTEXT).split(" ") for line in request]
        judged = [
            range(start, start + len(words))
            for line, words, start in zip(
                request, lines, accumulate(map(len, lines), initial=0), strict=False
            )
            if not line.startswith(CONTEXT)
        ]
        # No slip is sought in a heading.
        tagged = [range(0) if not run.start else run for run in judged]
        marks = [run.start for run in judged]
        tags, outputs = runtime.read_words([*chain(*lines)], [*chain(*tagged)], marks)
        output, bounds = list[float](), [*accumulate(map(len, tagged), initial=0)]
        for own, start, stop in zip(outputs.tolist(), bounds, bounds[1:], strict=False):
            doubts = likeliest_doubts(tags[start:stop])
            output += [*own, len(doubts), *chain(*doubts)]
        return tuple(output)


def _scores(section: SectionText, outputs: Sequence[Output]) -> Scores:
    lines = [line for output in outputs for line in _lines(output)]
    heading = _verdict(*lines[0]) if section.heading_words else None
    verdicts = [_verdict(*line) for line in lines[bool(heading) :]]
    penalty = fmean(_softplus(logits[-1]) for logits, _ in lines)
    return Scores(verdicts, mean_windows(verdicts), math.exp(-penalty), heading)


def _lines(output: Output) -> Iterator[tuple[list[float], list[WordOdds]]]:
    numbers = iter(output)
    while logits := [*islice(numbers, len(SENTENCE_OUTPUTS))]:
        rows = ([*islice(numbers, len(WordOdds._fields))] for _ in range(int(next(numbers))))
        yield logits, [*map(WordOdds.of, rows)]


def _verdict(logits: Sequence[float], doubts: Sequence[WordOdds]) -> Verdict:
    (sound, *faults), (follows, *breaks) = logits[: len(ENCODER_CLASSES)], logits[-4:-1]
    return _of_odds([logit - sound for logit in faults], [x - follows for x in breaks], doubts)


def shifted(verdict: Verdict, shift: float) -> Verdict:
    """With more log odds for `off-topic`."""
    assert verdict.fault_odds
    joins = verdict.fault_odds.skips, verdict.fault_odds.goes_back
    return _of_odds([verdict.odds[0] + shift, *verdict.odds[1:]], joins, verdict.doubts)


def _of_odds(odds: list[float], joins: Sequence[float], doubts: Sequence[WordOdds]) -> Verdict:
    reading = FaultOdds._make([*odds[:4], *joins, 0.0, 0.0])
    score = 1 / (1 + sum([math.exp(min(each, 50)) for each in odds]))
    return Verdict(score, ENCODER_CLASSES[1 + odds.index(max(odds))], reading, doubts, tuple(odds))


def _softplus(log_odds: float) -> float:
    """Minus the logarithm of the chance that these odds are against."""
    return max(log_odds, 0) + math.log1p(math.exp(-abs(log_odds)))
