"""The rules that rest on the model's scores."""

from collections.abc import Iterator
from statistics import fmean

from coherlint.rules.quiet import may_report
from coherlint.rules.suspect import Suspect
from coherlint.scoring.page import ScoredSection
from coherlint.scoring.passages import paragraphs

MODEL_RULES = ("off-topic", "out-of-order", "garbled", "truncated", "weak-flow")
_ORDER_REACH = 6


def flow_suspects(section: ScoredSection) -> Iterator[Suspect]:
    for at, scored in enumerate(section.sentences):
        score, fault = scored.verdict
        if fault and fault != "out-of-order" and may_report(fault, section, at):
            yield Suspect(fault, score, range(at, at + 1))
    for paragraph in paragraphs(section.units):
        yield from _disorder(section, paragraph)
    for indices, score in section.windows:
        if len(indices) == 3 and all(may_report("weak-flow", section, at) for at in indices):
            yield Suspect("weak-flow", score, range(indices[0], indices[-1] + 1))


def _disorder(section: ScoredSection, paragraph: range) -> Iterator[Suspect]:
    """No sentence is out of order alone, so the evidence is the two that look most so."""
    verdicts = {at: section.sentences[at].verdict for at in paragraph}
    moved = [
        at
        for at, verdict in verdicts.items()
        if verdict.fault == "out-of-order" and may_report("out-of-order", section, at)
    ]
    if not moved:
        return
    worst = min(moved, key=lambda at: verdicts[at].score)
    near = [at for at in paragraph if at != worst and abs(at - worst) <= _ORDER_REACH // 2]
    if near:
        pair = sorted((worst, min(near, key=lambda at: verdicts[at].score)))
        whole = len(paragraph) <= _ORDER_REACH
        sentences = paragraph if whole else range(pair[0], pair[1] + 1)
        yield Suspect("out-of-order", fmean(verdicts[at].score for at in pair), sentences)
