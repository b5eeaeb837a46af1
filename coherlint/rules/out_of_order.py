"""The `out-of-order` rule."""

import math
from collections.abc import Iterator

from coherlint.document import Edit
from coherlint.models.adapters.base import order_score
from coherlint.rules.exemptions import NOT_RUNNING_PROSE
from coherlint.rules.page import Candidate, Page, Repair
from coherlint.rules.rule import Check, Needs, Rule

_REACH = 6


def _shuffled(page: Page) -> Iterator[Candidate]:
    """No sentence is out of order alone, so the evidence is a whole run of them."""
    verdicts = page.scores.verdicts
    for first in page.sentences:
        if not first.opens_block or first.closes_block:
            continue
        paragraph = range(first.index, first.index + len(first.block.sentences))
        length = min(len(paragraph), _REACH)
        judged = {
            at
            for at in paragraph
            if verdicts[at].disorder is not None
            and not any(exemption.applies(page.sentences[at]) for exemption in NOT_RUNNING_PROSE)
        }
        runs = [paragraph[at : at + length] for at in range(len(paragraph) - length + 1)]
        scored = [
            (order_score([verdicts[at] for at in run]), run)
            for run in runs
            if len(judged.intersection(run)) > 1
        ]
        if scored:
            score, run = min(scored, key=lambda pair: pair[0])
            # Two sentences often read well either way round, so they need twice the evidence.
            yield page.candidate(run, score=score if length > 2 else math.sqrt(score))


def _reorder(page: Page, candidate: Candidate) -> Repair | None:
    if not (order := page.scores.better_order(candidate.sentences)):
        return None
    spans = tuple(page.span(range(at, at + 1)) for at in order)
    text = page.document.source.text
    edits = (Edit(*old, text[slice(*new)]) for old, new in zip(sorted(spans), spans, strict=True))
    return Repair("Put the sentences in the proposed order", tuple(edits), order=spans)


RULE = Rule(
    name="out-of-order",
    position=2,
    message="These sentences do not follow in this order.",
    advice="Put each sentence after the one that it builds on.",
    what="Sentences that belong together but do not follow in this order.",
    why="Readers meet a pronoun or a step before the thing that it depends on.",
    example="The second one holds the private key. The command writes two files. The first one "
    "holds the public key.",
    fixed="The command writes two files. The first one holds the public key. The second one "
    "holds the private key.",
    checks=(Check(_shuffled, Needs.SCORES),),
    fix=_reorder,
)
