"""The `weak-flow` rule."""

from collections.abc import Iterator

from coherlint.rules.exemptions import NOT_RUNNING_PROSE
from coherlint.rules.page import Candidate, Page
from coherlint.rules.rule import Check, Needs, Rule


def _windows(page: Page) -> Iterator[Candidate]:
    for indices, score in page.scores.windows:
        if len(indices) == 3 and page.scores.windows_judged(indices):
            candidate = page.candidate(range(indices[0], indices[-1] + 1), score=score)
            # If each of them is off topic beside the others, no one of them is the cause.
            verdicts = (page.scores.verdicts[at] for at in indices)
            candidate.outranks = all(v.fault == "off-topic" and v.score < 0.5 for v in verdicts)
            yield candidate


RULE = Rule(
    name="weak-flow",
    position=6,
    message="These sentences do not lead from one to the next.",
    advice="Say how they are connected, or split them into paragraphs or a list.",
    what="A low-scoring window of sentences with no single cause.",
    by_model="Three sentences that score low with no single cause",
    why="Each sentence is sound alone, so readers must work out why they stand together.",
    example="The server starts a new log file at midnight. The old log file is compressed. "
    "Penguins huddle together to survive the winter. Refunds reach the customer's bank account "
    "within five working days. The logo may also be printed on shirts and stickers. A week "
    "later, the server deletes the compressed log.",
    fixed="The server starts a new log file at midnight. The old log file is compressed. A week "
    "later, the server deletes the compressed log.",
    judges_context=True,
    checks=(Check(_windows, Needs.SCORES, NOT_RUNNING_PROSE),),
    priority=-1,
)
