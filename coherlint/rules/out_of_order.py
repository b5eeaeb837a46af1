"""The `out-of-order` rule."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from coherlint.document import Span
from coherlint.rules.exemptions import has_stop, is_running_prose
from coherlint.rules.page import Candidate, Hit, Page
from coherlint.rules.rule import Check, Needs, Rule

_REACH, _LAST = 6, 9
_RANKS = {
    "First": 1,
    "Firstly": 1,
    "Second": 2,
    "Secondly": 2,
    "Third": 3,
    "Thirdly": 3,
    "Finally": _LAST,
    "Lastly": _LAST,
}
_ORDINAL = re.compile(rf"(?m)^(?P<word>{'|'.join(_RANKS)})(?:,| of all,)")
_ANNOUNCES = re.compile(
    r"\b(?:let['’]s|needs?|wants?|will|can|must|should|have to|going to|time to|there)\b|['’]ll|:$"
)
_STEP = re.compile(r"(?m)^Step (\d{1,2})(?=[:.)](?!\d)| [-–—A-Z]|$)")


def _runs(page: Page, paragraph: range) -> list[range]:
    """A lead-in to code ends its paragraph whatever the order of the rest, so it is left out."""
    whole = paragraph if has_stop(page.sentences[paragraph[-1]].text) else paragraph[:-1]
    if (length := min(len(whole), _REACH)) < 2:
        return []
    judged = {at for at in whole if is_running_prose(page.sentences[at])}
    runs = (whole[at : at + length] for at in range(len(whole) - length + 1))
    return [run for run in runs if len(judged.intersection(run)) > 1]


def _shuffled(page: Page) -> Iterator[Candidate]:
    """No sentence is out of order alone, so the evidence is a whole run of them."""
    verdicts = page.scores.verdicts
    for runs in filter(None, (_runs(page, paragraph) for paragraph in page.paragraphs)):
        score, run = min(((page.scores.order_score(run), run) for run in runs), key=lambda x: x[0])
        if score == 1:
            continue
        # Two sentences often read well either way round, so they need twice the evidence.
        candidate = page.candidate(run, score=score if len(run) > 2 else math.sqrt(score))
        # A moved sentence also breaks with its neighbours, so the network says which fault it is.
        leads = (r.disorder - r.off_topic for at in run if (r := verdicts[at].reading))
        candidate.outranks = sum(leads) > 0
        yield candidate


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
        _reach_to(
            candidate,
            first.span("word"),
            page.with_neighbours(range(early.sentence.index, first.sentence.index + 1)),
        )
        # "Finally, we need a key. First, open the console." starts the steps of the last step.
        is_complete = max(ranks[ranks.index(1) :]) == _LAST
        if (
            is_complete
            or _ANNOUNCES.search(early.sentence.text)
            or early.sentence.block.item != first.sentence.block.item
        ):
            candidate.exemption = "a new sequence may start within this step"
        yield candidate


def _numbered_steps(page: Page) -> Iterator[Candidate]:
    """Among sibling headings or within a section, a step comes right before a lower one."""
    series: dict[object, list[tuple[int, Span]]] = defaultdict(list)
    for section in page.document.sections:
        heading = section.headings[-1] if section.headings else None
        if heading and heading.start == section.start and _STEP.match(heading.text):
            found = re.search(r"Step \d+", page.source(Span(heading.start, heading.end)))
            if found:
                span = Span(heading.start + found.start(), heading.start + found.end())
                series[heading.level, *(h.start for h in section.headings[:-1])].append(
                    (int(found[0][5:9]), span)
                )
    for hit in page.search(_STEP):
        series[id(hit.sentence.section)].append((int(hit.match[1]), hit.span()))
    for steps in series.values():
        numbers = Counter(number for number, _ in steps)
        for (number, span), (lower, other) in pairwise(steps):
            if lower < number and numbers[lower] == 1 == numbers[number]:
                candidate = page.at_words(span, f'"Step {number}" comes before "Step {lower}".')
                _reach_to(candidate, other, candidate.sentences)
                yield candidate


def _reach_to(candidate: Candidate, other: Span, disturbed: range) -> None:
    candidate.related, candidate.disturbs = other, frozenset(disturbed)
    candidate.window = Span(candidate.window.start, max(candidate.window.end, other.end))


RULE = Rule(
    name="out-of-order",
    position=2,
    message="These sentences do not follow in this order.",
    advice="Put each sentence after the one that it builds on.",
    what="Sentences that belong together but do not follow in this order.",
    exactly='"Finally" before "First", "Step 3" before "Step 2"',
    by_model="A shuffled or reversed paragraph",
    why="Readers meet a pronoun or a step before the thing that it depends on.",
    example="Finally, revoke the old key. First, make a new key. Next, paste it into the settings.",
    fixed="First, make a new key. Next, paste it into the settings. Finally, revoke the old key.",
    judges_context=True,
    checks=(
        Check(_ordinals),
        Check(_numbered_steps),
        Check(_shuffled, Needs.SCORES),
    ),
    related="The step that belongs before it",
)
