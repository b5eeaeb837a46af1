"""The `out-of-order` rule."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from coherlint.analysis.signals import Signals
from coherlint.english.numbers import ORDINALS
from coherlint.regex import regex
from coherlint.rules.candidate import Candidate
from coherlint.rules.exemptions import has_stop, is_running_prose
from coherlint.rules.page import Hit, Page
from coherlint.rules.rule import Check, Rule, Scope, Threshold
from coherlint.rules.series import numbering

_REACH, _LAST = 6, len(ORDINALS) + 1
_RANKS = {
    f"{word.capitalize()}{ending}": rank for word, rank in ORDINALS.items() for ending in ("", "ly")
} | {"Finally": _LAST, "Lastly": _LAST}
_ORDINAL = regex(rf"(?m)^(?P<word>{'|'.join(_RANKS)})(?:,| of all,)")
_ANNOUNCES = regex(
    r"\b(?:let['’]s|needs?|wants?|will|can|must|should|have to|going to|time to|there)\b|['’]ll|:$"
)


def _runs(page: Page, paragraph: range) -> list[range]:
    """A lead-in to code ends its paragraph whatever the order of the rest, so it is left out."""
    whole = paragraph if has_stop(page.sentences[paragraph[-1]].text) else paragraph[:-1]
    length = min(len(whole), _REACH)
    return [whole[at : at + length] for at in range(len(whole) - length + 1) if length > 1]


def _shuffled(page: Page, signals: Signals, threshold: float) -> Iterator[Candidate]:
    """No sentence is out of order alone, so the evidence is a whole run of them."""
    for paragraph in (paragraph for paragraph in page.paragraphs if paragraph[1:]):
        scored = [
            (score, run)
            for run in _runs(page, paragraph)
            if (score := signals.order_score(run)) < min(1, threshold)
            and sum(is_running_prose(page.sentences[at]) for at in run) > 1
        ]
        if scored:
            score, run = min(scored, key=lambda both: both[0])
            # Two sentences often read well either way round, so they need twice the evidence.
            candidate = page.candidate(run, score=score if len(run) > 2 else math.sqrt(score))
            # A moved sentence also breaks with its neighbours, so the model says which fault it is.
            leads = (
                r.disorder - r.off_topic for at in run if (r := signals.verdicts[at].fault_odds)
            )
            yield replace(candidate, outranks=sum(leads) > 0)


def _ordinals(page: Page) -> Iterator[Candidate]:
    """A sequence starts in the wrong place: "First" comes after "Finally", and not before it."""
    by_section: dict[int, list[Hit]] = defaultdict(list)
    for hit in page.search(_ORDINAL):
        by_section[id(hit.sentence.section)].append(hit)
    for hits in by_section.values():
        ranks = [_RANKS[hit.match["word"]] for hit in hits]
        if 1 not in ranks[1:] or ranks[0] == 1:
            continue
        early, first = hits[0], hits[ranks.index(1)]
        if first.sentence.index - early.sentence.index > _REACH:
            continue
        candidate = page.at_words(
            early.span("word"), f'"{early.match["word"]}" comes before "{first.match["word"]}".'
        )
        other = first.span("word")
        disturbed = page.with_neighbours(range(early.sentence.index, first.sentence.index + 1))
        candidate = replace(
            candidate.reaching(other.end), related=other, lowers_scores_of=frozenset(disturbed)
        )
        # "Finally, we need a key. First, open the console." starts the steps of the last step.
        is_complete = max(ranks[ranks.index(1) :]) == _LAST
        yield candidate.exempt(
            "a new sequence may start within this step",
            is_complete
            or _ANNOUNCES.search(early.sentence.text)
            or early.sentence.block.item != first.sentence.block.item,
        )


RULE = Rule(
    name="out-of-order",
    position=2,
    message="These sentences do not follow in this order.",
    advice="Put each sentence after the one that it builds on.",
    what="Sentences that do not follow in this order, or numbers that repeat or skip.",
    exactly='"Finally" before "First", a number of a heading, step, caption or item that repeats,'
    " skips or runs backwards",
    by_model="A shuffled or reversed paragraph",
    why="Readers meet a pronoun or a step before the thing that it depends on.",
    example="Finally, revoke the old key. First, make a new key. Next, paste it into the settings.",
    fixed="First, make a new key. Next, paste it into the settings. Finally, revoke the old key.",
    judges_context=True,
    checks=(
        Check(
            _ordinals,
            Scope.SECTION,
            advice="Put the steps in order, or correct the words that order them.",
        ),
        *numbering.CHECKS,
        Check(_shuffled, threshold=Threshold("out-of-order", share=0.12)),
    ),
    related="The other step or number",
)
