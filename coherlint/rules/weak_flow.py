"""The `weak-flow` rule."""

from collections.abc import Iterator
from dataclasses import replace

from coherlint.analysis.signals import Signals
from coherlint.rules.candidate import Candidate
from coherlint.rules.exemptions import NOT_RUNNING_PROSE
from coherlint.rules.page import Page
from coherlint.rules.rule import Check, Rule, Threshold

_THRESHOLD = Threshold("weak-flow", share=0.02, highest=0.3)
"""Published docs have hardly a low window, while sound letters and articles have a few."""


def _windows(page: Page, signals: Signals, threshold: float) -> Iterator[Candidate]:
    for indices, score in signals.windows(threshold):
        if len(indices) == 3 and signals.windows_judged(indices):
            # If each of them is off topic beside the others, no one of them is the cause.
            verdicts = (signals.verdicts[at] for at in indices)
            yield replace(
                page.candidate(range(indices[0], indices[-1] + 1), score=score),
                outranks=all(v.fault == "off-topic" and v.score < 0.5 for v in verdicts),
            )


RULE = Rule(
    name="weak-flow",
    position=6,
    message="These sentences do not lead from one to the next.",
    advice="Say how they are connected, or split them into paragraphs or a list.",
    what="A low-scoring window of sentences with no single cause.",
    by_model="Three sentences that score low with no single cause",
    why="Each sentence is sound alone, so readers must work out why they stand together.",
    example="The server deletes old log files at midnight. Refunds reach the customer's bank "
    "account within five working days. Please be kind to other members of the forum. The office "
    "is closed on public holidays. The parser accepts trailing commas in arrays.",
    fixed="The server deletes old log files at midnight. To keep a log for longer, copy it to "
    "another folder before then.",
    judges_context=True,
    checks=(Check(_windows, threshold=_THRESHOLD, exemptions=NOT_RUNNING_PROSE),),
    priority=-1,
)
