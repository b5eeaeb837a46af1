"""The `weak-flow` rule."""

from collections.abc import Iterator

from coherlint.rules.exemptions import NOT_RUNNING_PROSE
from coherlint.rules.page import Candidate, Page
from coherlint.rules.rule import Check, Needs, Rule


def _windows(page: Page) -> Iterator[Candidate]:
    for indices, score in page.scores.windows:
        if len(indices) == 3:
            yield page.candidate(range(indices[0], indices[-1] + 1), score=score)


RULE = Rule(
    name="weak-flow",
    position=6,
    message="These sentences do not lead from one to the next.",
    advice="Say how they are connected, or split them into paragraphs or a list.",
    what="A low-scoring window of sentences with no single cause.",
    why="Each sentence is sound alone, so readers must work out why they stand together.",
    example="Logs rotate at midnight. Passwords need twelve characters. Most teams meet on "
    "Mondays. The sidebar can be hidden.",
    fixed="Logs rotate at midnight. The old file is compressed. It is deleted a week later.",
    judges_context=True,
    checks=(Check(_windows, Needs.SCORES, NOT_RUNNING_PROSE),),
    priority=-1,
)
