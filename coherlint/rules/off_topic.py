"""The `off-topic` rule."""

from collections.abc import Iterator
from dataclasses import replace

from coherlint.analysis.signals import Signals
from coherlint.document import Span
from coherlint.rules.candidate import Candidate
from coherlint.rules.connective import opens_with_connective
from coherlint.rules.exemptions import LISTING, NOT_RUNNING_PROSE, is_running_prose
from coherlint.rules.likeness import better_section
from coherlint.rules.page import Page
from coherlint.rules.rule import Check, LoadVectors, Rule, Threshold
from coherlint.rules.word_edits import quoted

_LONGEST_PARAGRAPH = 12
"""In sentences. More would not fit a passage together with their neighbours."""
_FEWEST_UNDER_HEADING = 3
_THRESHOLD = Threshold("off-topic", share=0.3)


def _doubted(page: Page, signals: Signals, threshold: float) -> Iterator[Candidate]:
    return (page.candidate(at, score=x) for at, x in signals.blamed_for("off-topic", threshold))


def _foreign(page: Page, signals: Signals, threshold: float) -> Iterator[Candidate]:
    """Of two paragraphs that do not agree, it takes a third to tell which is the foreign one.

    The first of a section is what its heading announces, and is left alone.
    """
    message = "This paragraph is about something other than the rest of its section."
    for run in page.paragraphs:
        if (
            1 < len(run) <= _LONGEST_PARAGRAPH
            and (first := page.sentences[run.start]).before
            and not first.block.followed_by
            and (score := signals.topic_score(run)) < min(1, threshold)
            and len(first.section.english_blocks) > 2
            and is_running_prose(first)
        ):
            yield replace(page.candidate(run, message, score), outranks=True)


def _unsupported(page: Page, signals: Signals, threshold: float) -> Iterator[Candidate]:
    for at, score in signals.blamed_for("unsupported", threshold):
        if not opens_with_connective(page.sentences[at].text):
            yield page.candidate(
                at, "This sentence does not follow from what comes before it.", score
            )


def _misleading_headings(page: Page, signals: Signals, threshold: float) -> Iterator[Candidate]:
    """It takes a few sentences to tell what a section is about."""
    for at, score in signals.headings(threshold):
        first, stop = page.sentences[at], at + len(signals.sections[at].sentences)
        heading, size = (
            first.section.headings[-1],
            sum(map(is_running_prose, page.sentences[at:stop])),
        )
        if heading.start == first.section.start and size >= _FEWEST_UNDER_HEADING:
            found = page.at_heading(heading, "This heading does not say what its section is about.")
            found = replace(found, window=Span(heading.start, first.block.end), score=score)
            yield found.exempt(LISTING.reason, first.listing)


def _with_better_section(page: Page, candidate: Candidate, vectors: LoadVectors) -> Candidate:
    run = candidate.sentences
    if not (run and vectors and (heading := better_section(page, run, vectors()))):
        return candidate
    message = f"{candidate.message or RULE.message} It reads as part of {quoted(heading.text)}."
    return replace(candidate, message=message, related=Span(heading.start, heading.end))


RULE = Rule(
    name="off-topic",
    position=1,
    message="This sentence does not belong between its neighbours.",
    advice="Move it to where its subject is discussed, tie it to this one, or delete it.",
    what="A sentence or paragraph that does not belong between its neighbours.",
    by_model="A sentence that does not belong between its neighbours, a paragraph in its "
    "section, or at high sensitivity a heading above it",
    why="It is often left from a paste or a merge, and readers stop to look for the link.",
    example="The server keeps each response in its cache for an hour. During that hour, requests "
    "for the same page are answered from the cache. Our logo may be printed on shirts and "
    "stickers. After that hour, the next request fetches a fresh copy of the page.",
    fixed="The server keeps each response in its cache for an hour. During that hour, requests "
    "for the same page are answered from the cache. After that hour, the next request "
    "fetches a fresh copy of the page.",
    judges_context=True,
    detail=_with_better_section,
    related="The section where it fits",
    checks=(
        Check(_doubted, threshold=_THRESHOLD, exemptions=NOT_RUNNING_PROSE),
        Check(
            _unsupported,
            threshold=_THRESHOLD,
            exemptions=NOT_RUNNING_PROSE,
            advice="Add the step that leads to it, or say less.",
        ),
        Check(_foreign, threshold=_THRESHOLD),
        Check(
            _misleading_headings,
            threshold=Threshold("heading", share=0.14, sensitivities=("high",)),
            advice="Name the subject of the section, or move the text under a heading that does.",
        ),
    ),
)
