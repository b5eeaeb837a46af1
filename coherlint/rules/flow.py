"""The rules that rest on the model's scores."""

import math
from collections.abc import Iterator

from coherlint.rules.quiet import may_report
from coherlint.rules.suspect import Suspect
from coherlint.scoring.kinds import order_score
from coherlint.scoring.page import ScoredSection
from coherlint.scoring.passages import paragraphs

MODEL_RULES = ("off-topic", "out-of-order", "garbled", "truncated", "weak-flow")
_ORDER_REACH = 6


def flow_suspects(section: ScoredSection) -> Iterator[Suspect]:
    for at, scored in enumerate(section.sentences):
        score, fault, _ = scored.verdict
        if fault and fault != "out-of-order" and may_report(fault, section, at):
            yield Suspect(fault, score, range(at, at + 1))
    for paragraph in paragraphs(section.units):
        if len(paragraph) > 1:
            yield from _disorder(section, paragraph)
    for indices, score in section.windows:
        if len(indices) == 3 and all(may_report("weak-flow", section, at) for at in indices):
            yield Suspect("weak-flow", score, range(indices[0], indices[-1] + 1))


def _disorder(section: ScoredSection, paragraph: range) -> Iterator[Suspect]:
    """No sentence is out of order alone, so the evidence is a whole run of them."""
    length = min(len(paragraph), _ORDER_REACH)
    judged = {
        at
        for at in paragraph
        if section.sentences[at].verdict.disorder is not None
        and may_report("out-of-order", section, at)
    }
    runs = [paragraph[at : at + length] for at in range(len(paragraph) - length + 1)]
    scored = [
        (order_score([section.sentences[at].verdict for at in run]), run)
        for run in runs
        if len(judged.intersection(run)) > 1
    ]
    if scored:
        score, run = min(scored, key=lambda pair: pair[0])
        # Two sentences often read well either way round, so they need twice the evidence.
        yield Suspect("out-of-order", score if length > 2 else math.sqrt(score), run)
