"""From a document to its faults: signals, checks, project checks, and selection."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from coherlint.accepted import mark_accepted
from coherlint.analysis.scorer import Progress, Scorer
from coherlint.analysis.scoring import read_signals
from coherlint.analysis.signals import Signals
from coherlint.checks import run_checks
from coherlint.document import Document
from coherlint.index.project import Project
from coherlint.models.folder import SCREENED, SENSITIVITIES, VECTORS
from coherlint.rules.candidate import Candidate
from coherlint.rules.page import Page
from coherlint.rules.registry import DEFAULT_RULES, RULES, THRESHOLDS, needs_model
from coherlint.rules.rule import Scope, chosen, parameters
from coherlint.selection import Decision, Outcome, select
from coherlint.suppression import Suppressions
from coherlint.vocabulary import vocabulary


@dataclass(frozen=True)
class Options:
    rules: Collection[str] = DEFAULT_RULES
    sensitivity: str = "normal"
    scorer: Scorer | None = None
    """Without one, no check that needs the model runs."""
    accepted: tuple[str, ...] = ()
    """The project's own words and phrases."""
    in_full: bool = False
    """Whether the model reads the page whatever the rules, and candidates that pass are kept."""
    warned: Collection[str] = ()
    """The rules whose findings are warnings."""

    def thresholds(self, sensitivity: str = "") -> dict[str, float]:
        level = sensitivity or self.sensitivity
        at = SENSITIVITIES.index(level)
        fixed = {name: own.fixed[at] for name, own in THRESHOLDS.items() if own.fixed}
        return (self.scorer.model.thresholds[level] if self.scorer else {}) | fixed


class Previous(NamedTuple):
    """A page and its project before the edit that is being checked."""

    document: Document
    project: Project | None = None


@dataclass(frozen=True)
class CheckedPage:
    page: Page
    options: Options
    signals: Signals
    decisions: list[Decision]
    """Every candidate, in the order of the page, with why it is reported or not."""
    suppressions: Suppressions
    project: Project | None = None
    before: tuple[Page, list[Candidate]] | None = field(default=None, repr=False)
    """The previous page, with what the checks that need no model find in it."""

    @property
    def candidates(self) -> list[Candidate]:
        return [decision.candidate for decision in self.decisions]

    @property
    def reported(self) -> list[Candidate]:
        return [d.candidate for d in self.decisions if d.outcome is Outcome.REPORTED]


def check(
    document: Document,
    filename: str,
    options: Options,
    project: Project | None = None,
    previous: Previous | None = None,
    progress: Progress | None = None,
) -> CheckedPage:
    signals = Signals()
    if options.scorer and (options.in_full or needs_model(options.rules)):
        signals = read_signals(document, options.scorer, progress, options.sensitivity in SCREENED)
    return check_with(
        signals, options.thresholds(), Page(document, filename), options, project, previous
    )


def check_with(
    signals: Signals,
    thresholds: Mapping[str, float],
    page: Page,
    options: Options,
    project: Project | None = None,
    previous: Previous | None = None,
) -> CheckedPage:
    """The steps after the model's."""
    scorer, old = options.scorer, previous and Page(previous.document, page.filename)
    accepted = vocabulary(options.accepted)
    inputs = {
        "signals": signals,
        "vectors": scorer.load_vectors if scorer and VECTORS in scorer.model.sha256 else None,
        "accepted": accepted,
        "previous": old,
        "project": project,
    }
    limits, level = None if options.in_full else thresholds, options.sensitivity
    # A fault lowers the model's scores, so with its rule off it would come back under another.
    rules = {*options.rules, *(DEFAULT_RULES if signals.verdicts else ())}
    candidates = run_checks(page, rules, (Scope.SECTION, Scope.PAGE), level, inputs, limits)
    candidates += run_checks(page, options.rules, (Scope.PROJECT,), level, inputs, limits)
    if accepted:
        candidates = mark_accepted(candidates, page, signals, accepted)

    suppressions = Suppressions(page.document)
    decisions = [
        Decision(_in_detail(page, candidate, inputs), outcome)
        if outcome is Outcome.REPORTED
        else Decision(candidate, outcome)
        for candidate, outcome in select(candidates, thresholds, options.rules, suppressions)
    ]
    checked = CheckedPage(page, options, signals, decisions, suppressions, project)
    if not (previous and old):
        return checked
    inputs |= {"signals": Signals(), "previous": None, "project": previous.project}
    faulty = {candidate.rule for candidate in checked.reported}
    return replace(checked, before=(old, run_checks(old, faulty, Scope, level, inputs, thresholds)))


def _in_detail(page: Page, candidate: Candidate, inputs: Mapping[str, object]) -> Candidate:
    detail = RULES[candidate.rule].detail
    return detail(page, candidate, *chosen(inputs, parameters(detail)[2:]))
