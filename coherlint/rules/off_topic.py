"""The `off-topic` rule."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from coherlint.document import Span
from coherlint.rules.connective import opens_with_connective
from coherlint.rules.exemptions import LISTING, NOT_RUNNING_PROSE, is_running_prose
from coherlint.rules.likeness import better_section
from coherlint.rules.page import Candidate, Page
from coherlint.rules.rule import Check, Needs, Rule
from coherlint.rules.word_edits import quoted

_LONGEST_PARAGRAPH = 12
"""In sentences. More would not fit a passage together with their neighbours."""
_FEWEST_UNDER_HEADING = 3


def _paragraphs(page: Page) -> list[range]:
    """Of two paragraphs that do not agree, it takes a third to tell which is the foreign one.

    The first of a section is what its heading announces, and is left alone.
    """
    sizes = Counter(id(page.sentences[run.start].section) for run in page.paragraphs)
    return [
        run
        for run in page.paragraphs
        if 1 < len(run) <= _LONGEST_PARAGRAPH
        if (first := page.sentences[run.start]).before and sizes[id(first.section)] > 2
        if is_running_prose(first) and not first.block.followed_by
    ]


def _foreign(page: Page) -> Iterator[Candidate]:
    for run in _paragraphs(page):
        if (score := page.scores.topic_score(run)) < 1:
            message = "This paragraph is about something other than the rest of its section."
            yield replace(page.candidate(run, message, score), outranks=True)


def _unsupported(page: Page) -> Iterator[Candidate]:
    for candidate in page.classified_as("unsupported"):
        if not opens_with_connective(candidate.text):
            candidate.message = "This sentence does not follow from what comes before it."
            yield candidate


def _misleading_headings(page: Page) -> Iterator[Candidate]:
    """It takes a few sentences to tell what a section is about."""
    sizes = Counter(id(s.section) for s in page.sentences if is_running_prose(s))
    for at, verdict in page.scores.headings.items():
        section = page.sentences[at].section
        heading = section.headings[-1]
        if heading.start == section.start and sizes[id(section)] >= _FEWEST_UNDER_HEADING:
            written = page.source(Span(heading.start, heading.end)).rstrip()
            span = Span(heading.start, heading.start + len(written))
            yield Candidate(
                span,
                heading.text,
                Span(span.start, page.sentences[at].block.end),
                message="This heading does not say what its section is about.",
                score=verdict.score,
                exemption=LISTING.reason * bool(page.sentences[at].listing),
            )


def _with_better_section(page: Page, candidate: Candidate) -> Candidate:
    if not (candidate.sentences and (heading := better_section(page, candidate.sentences))):
        return candidate
    name = quoted(heading.text)
    message = f"{candidate.message or RULE.message} It reads as part of {name}."
    return replace(candidate, message=message, related=Span(heading.start, heading.end))


RULE = Rule(
    name="off-topic",
    position=1,
    message="This sentence does not belong between its neighbours.",
    advice="Move it to where its subject is discussed, tie it to this one, or delete it.",
    what="A sentence or paragraph that does not belong between its neighbours.",
    by_model="A sentence that does not belong between its neighbours, a paragraph in its "
    "section, or a heading above it",
    why="It is often left from a paste or a merge, and readers stop to look for the link.",
    example="The server keeps each response in its cache for an hour. During that hour, requests "
    "for the same page are answered from the cache. Penguins huddle together to survive "
    "the winter. After that hour, the next request fetches a fresh copy of the page.",
    fixed="The server keeps each response in its cache for an hour. During that hour, requests "
    "for the same page are answered from the cache. After that hour, the next request "
    "fetches a fresh copy of the page.",
    judges_context=True,
    detail=_with_better_section,
    related="The section where it fits",
    checks=(
        Check(lambda page: page.classified_as("off-topic"), Needs.SCORES, NOT_RUNNING_PROSE),
        Check(_unsupported, Needs.SCORES, NOT_RUNNING_PROSE),
        Check(_foreign, Needs.SCORES),
        Check(_misleading_headings, Needs.SCORES),
    ),
)
