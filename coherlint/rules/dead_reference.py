"""The `dead-reference` rule."""

from collections.abc import Iterator

from coherlint.index.project import Index
from coherlint.rules.references import latex, links, pointers
from coherlint.rules.rule import Rule
from coherlint.sites.changes import linking_to


def _affected(now: Index, before: Index, changed: frozenset[str]) -> Iterator[str]:
    yield from linking_to(now, before, changed)
    yield from latex.referring_to(now, before, changed)


RULE = Rule(
    name="dead-reference",
    message="This points at something that is not there.",
    advice="Point it at what is there now, or put back what it points at.",
    what='A link, label, footnote, caption or step that is not there; "above" for what is below; '
    "a lead-in to nothing.",
    exactly='A link, label, footnote, "Listing 3" or "step 4" that is not there, "above" for what '
    "is below, a lead-in to nothing",
    related="What it points at",
    why="A rename or a deletion breaks it far from the edit, and readers search in vain.",
    example="# Retrying\n\nA failed job is [retried](#retries) three times.",
    fixed="# Retrying\n\nA failed job is [retried](#retrying) three times.",
    checks=(*links.CHECKS, *latex.CHECKS, *pointers.CHECKS),
    affected=_affected,
)
