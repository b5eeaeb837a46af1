"""What a rule is made of."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from coherlint.index.project import Index
from coherlint.models.folder import SENSITIVITIES, TAGGER_THRESHOLD
from coherlint.rules.candidate import Candidate
from coherlint.rules.page import PageSentence

if TYPE_CHECKING:
    from coherlint.models.vectors import SentenceVectors

LoadVectors = Callable[[], "SentenceVectors"] | None
"""Loads the model's sentence vectors, which is slow. None if it has none."""

_SECTION_INPUTS = frozenset({"threshold", "vectors", "accepted"})
_PAGE_INPUTS = _SECTION_INPUTS | {"signals", "previous"}


class Scope(Enum):
    """How much a check sees. Its value has the inputs that such a check may ask for."""

    SECTION = _SECTION_INPUTS
    """It is given each section as if it were the page, and only when that section has changed."""
    PAGE = _PAGE_INPUTS
    PROJECT = _PAGE_INPUTS | {"project"}
    """It does not run on a text that has no project, unless `project` has a default."""


class Threshold(NamedTuple):
    """A learned check reports what scores below this. Each model has its value."""

    name: str
    share: float = 0.0
    """How much of the noise that is allowed to findings about whole sentences it may raise."""
    highest: float = 1.0
    """Calibration does not set it higher for an encoder."""
    fixed: tuple[float, float, float] | None = None
    """Its value at each sensitivity from low to high, if its scores are not the model's."""
    sensitivities: tuple[str, ...] = SENSITIVITIES
    """Those for which calibration sets it. At the others, its checks report nothing."""


SLIPS = Threshold(TAGGER_THRESHOLD)
"""All the checks of single words share it."""


class Exemption(NamedTuple):
    """A kind of sentence about which a check has nothing to say."""

    reason: str
    applies: Callable[[PageSentence], object]


@dataclass(frozen=True, eq=False)
class Check:
    find: Callable[..., Iterable[Candidate]]
    """It takes a `Page`. It declares what else it needs by the names of its other parameters:

    - `signals: Signals`, what the model says of the page;
    - `threshold: float`, the score from which on a candidate is of no interest;
    - `vectors: LoadVectors`;
    - `accepted: tuple[str, ...]`, the project's own words and phrases;
    - `previous: Page | None`, the page before the edit that is being checked;
    - `project: Project`, which answers queries about the other files.
    """
    scope: Scope = Scope.PAGE
    threshold: Threshold | None = None
    """None for an exact check."""
    exemptions: tuple[Exemption, ...] = ()
    """A candidate is dropped if one of these applies to any of its sentences."""
    advice: str = ""
    """In the place of the rule's."""
    sensitivities: tuple[str, ...] = SENSITIVITIES
    """Those at which it runs."""

    def __post_init__(self) -> None:
        if unknown := set(self.inputs) - self.scope.value:
            raise TypeError(f"a check of scope {self.scope.name} cannot take {sorted(unknown)}")
        if "signals" in self.inputs and not self.threshold:
            raise TypeError("a check that takes the model's signals needs a threshold")

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        return parameters(self.find)[1:]

    @cached_property
    def needs(self) -> tuple[str, ...]:
        """The inputs that have no default."""
        return self.inputs[: len(self.inputs) - len(self.find.__defaults__ or ())]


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
    detail: Callable[..., Candidate] = lambda page, candidate: candidate
    """Adds what is slow to find, such as a fix, to a candidate that is reported.

    After the page and the candidate, it may take the inputs of a check of the page.
    """
    affected: Callable[[Index, Index, frozenset[str]], Iterable[str]] | None = None
    """The pages in which a change to some others may have caused a fault.

    It is given the project with the change and without it, and the names of those others.
    """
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

    @property
    def needs_model(self) -> bool:
        return any("signals" in check.inputs for check in self.checks)


def parameters(function: Callable[..., object]) -> tuple[str, ...]:
    code = function.__code__
    return code.co_varnames[: code.co_argcount]


def chosen(inputs: Mapping[str, object], names: Iterable[str]) -> list[object]:
    return [inputs[name] for name in names]
