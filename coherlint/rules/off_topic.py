"""The `off-topic` rule."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from coherlint.document import Span
from coherlint.models.classes import RunFault
from coherlint.rules.exemptions import NOT_RUNNING_PROSE, is_running_prose
from coherlint.rules.likeness import better_section
from coherlint.rules.page import Candidate, Page
from coherlint.rules.rule import Check, Needs, Rule, Screen
from coherlint.rules.word_edits import quoted

_LONGEST_PARAGRAPH = 12
"""In sentences. More would not fit a passage together with their neighbours."""


def _sentences(page: Page) -> list[range]:
    return [range(s.index, s.index + 1) for s in page.sentences]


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
    runs = _paragraphs(page)
    for run, score in zip(
        runs, page.scores.soundness(RunFault.FOREIGN_PARAGRAPH, runs), strict=True
    ):
        if score < 1:
            message = "This paragraph is about something other than the rest of its section."
            yield replace(page.candidate(run, message, score), outranks=True)


def _with_better_section(page: Page, candidate: Candidate) -> Candidate:
    if not (heading := better_section(page, candidate.sentences)):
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
    by_model="A sentence that does not belong between its neighbours, or a paragraph in its "
    "section",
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
        Check(
            lambda page: page.classified_as("off-topic"),
            Needs.SCORES,
            NOT_RUNNING_PROSE,
            Screen(_sentences, RunFault.STRAY_SENTENCE),
        ),
        Check(_foreign, Needs.SCORES, screen=Screen(_paragraphs, RunFault.FOREIGN_PARAGRAPH)),
    ),
)
