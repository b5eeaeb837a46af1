"""References to labels in LaTeX."""

from collections.abc import Iterator

from coherlint.index.project import Index
from coherlint.rules.rule import Check

CHECKS: tuple[Check, ...] = ()


def referring_to(now: Index, before: Index, changed: frozenset[str]) -> Iterator[str]:
    yield from ()
