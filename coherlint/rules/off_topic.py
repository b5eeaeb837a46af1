"""The `off-topic` rule."""

from collections.abc import Iterator

from coherlint.rules.exemptions import NOT_RUNNING_PROSE
from coherlint.rules.page import Page
from coherlint.rules.rule import Check, Needs, Rule

_STRANGE = -1.0
"""The screen's log odds. About one published sentence in 75 has higher ones."""


def _strangers(page: Page) -> Iterator[range]:
    from coherlint.scoring.screens import off_topic_odds

    assert page.vectors
    odds = off_topic_odds(page.document.english_sections, page.off_topic_bias, page.vectors())
    return (range(at, at + 1) for at, some in enumerate(odds) if some > _STRANGE)


RULE = Rule(
    name="off-topic",
    position=1,
    message="This sentence does not belong between its neighbours.",
    advice="Move it to where its subject is discussed, tie it to this one, or delete it.",
    what="A sentence that does not belong between its neighbours.",
    why="It is often left from a paste or a merge, and readers stop to look for the link.",
    example="The server keeps each response in its cache for an hour. During that hour, requests "
    "for the same page are answered from the cache. Penguins huddle together to survive "
    "the winter. After that hour, the next request fetches a fresh copy of the page.",
    fixed="The server keeps each response in its cache for an hour. During that hour, requests "
    "for the same page are answered from the cache. After that hour, the next request "
    "fetches a fresh copy of the page.",
    judges_context=True,
    checks=(
        Check(
            lambda page: page.classified_as("off-topic"),
            Needs.SCORES,
            NOT_RUNNING_PROSE,
            _strangers,
        ),
    ),
)
