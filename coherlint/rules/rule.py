"""What a rule is made of."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from coherlint.document import Document
from coherlint.results import Finding
from coherlint.rules.page import Candidate, Page, PageSentence, Repair

ReadPage = Callable[[Path, Path], Document | None]
"""Given a page and a path that it links to, the page there, if there is one that may be read."""
Confirm = Callable[[Path, Finding, str], Finding | None]
"""Given a page, a pending finding and its fact, the finding to report, if there is one."""


class Needs(Enum):
    DOCUMENT = auto()
    """The page alone. Such a check is exact: what it finds is reported at every sensitivity."""
    SCORES = auto()
    """The model's scores. The model's threshold for the rule decides what is reported."""
    TAGS = auto()
    """The slips that the model finds in words. One threshold of their own serves all rules."""
    OTHER_PAGES = auto()
    """Each candidate carries a fact, and is pending until the rule's `join` confirms it."""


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
    exactly: str = ""
    """What its exact checks find, for the manual."""
    by_model: str = ""
    """What the model adds to that."""
    fix: Callable[[Page, Candidate], Repair | None] = lambda page, candidate: candidate.repair
    """Asked only about candidates that are reported, so it may be slow."""
    detail: Callable[[Page, Candidate], Candidate] = lambda page, candidate: candidate
    """May add to the message and the related place. It too is asked only about those."""
    join: Callable[[ReadPage], Confirm] = lambda read_page: lambda path, finding, fact: finding
    """Called once in a run. What it returns sees the run's pages in order."""
    may_depend_on: Callable[[str, Collection[str]], bool] = lambda text, names: True
    """A quick test of whether a page's text can be affected by other files, given their names."""
    related: str = "The other copy"
    """What a finding's related place is."""
    default: bool = True
    waits_for_typing: bool = False
    """Whether an unfinished sentence looks like its fault, so that editors hold it back."""
    judges_context: bool = False
    """Whether a fault in a neighbouring sentence lowers its scores too."""
    priority: int = 1
    """Of the model's overlapping candidates, the one with the highest priority is reported."""
    position: int = 100
    """Its place in lists of rules."""

    def needs(self, what: Needs) -> bool:
        return any(check.needs is what for check in self.checks)
