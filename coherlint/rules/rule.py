"""What a rule is made of."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from coherlint.rules.page import Candidate, Page, PageSentence, Repair


class Needs(Enum):
    DOCUMENT = auto()
    """The page alone. Such a check is exact: what it finds is reported at every sensitivity."""
    SCORES = auto()
    """The model's scores. The model's threshold for the rule decides what is reported."""


class Exemption(NamedTuple):
    """A kind of sentence about which a check has nothing to say."""

    reason: str
    applies: Callable[[PageSentence], object]


class Check(NamedTuple):
    find: Callable[[Page], Iterable[Candidate]]
    needs: Needs = Needs.DOCUMENT
    exemptions: tuple[Exemption, ...] = ()
    """A candidate is dropped if one of these applies to any of its sentences."""


@dataclass(frozen=True, kw_only=True)
class Rule:
    name: str
    message: str
    """For a candidate that has none of its own."""
    advice: str
    what: str
    why: str
    example: str
    fixed: str
    checks: tuple[Check, ...]
    fix: Callable[[Page, Candidate], Repair | None] = lambda page, candidate: candidate.repair
    """Asked only about candidates that are reported, so it may be slow."""
    default: bool = True
    priority: int = 1
    """Of overlapping candidates, the one with the highest priority is reported."""
    position: int = 100
    """Its place in lists of rules."""
