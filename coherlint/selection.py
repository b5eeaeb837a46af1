"""Decide which candidates become findings: one for each fault."""

from collections.abc import Iterable, Mapping
from enum import Enum
from typing import NamedTuple

from coherlint.rules.page import Candidate
from coherlint.rules.registry import RULES


class Outcome(Enum):
    REPORTED = "reported"
    EXEMPT = "exempt"
    ABOVE_THRESHOLD = "its score is not below the threshold"
    MERGED = "another finding covers the same fault"
    NOT_SELECTED = "its rule is off"
    SUPPRESSED = "a comment suppresses it"


class Decision(NamedTuple):
    candidate: Candidate
    outcome: Outcome

    @property
    def reason(self) -> str:
        return self.candidate.exemption or self.outcome.value


def decide(candidates: Iterable[Candidate], thresholds: Mapping[str, float]) -> list[Decision]:
    """Apply the thresholds, and keep the lowest-scoring candidate of each overlapping group."""
    decisions = []
    explained: set[int] = set()
    for candidate in sorted(
        candidates, key=lambda c: (-RULES[c.rule].priority, c.score, c.sentences.start)
    ):
        if candidate.exemption:
            outcome = Outcome.EXEMPT
        elif not candidate.exact and candidate.score >= thresholds.get(candidate.rule, 0):
            outcome = Outcome.ABOVE_THRESHOLD
        elif RULES[candidate.rule].priority < 2 and not explained.isdisjoint(candidate.sentences):
            outcome = Outcome.MERGED
        else:
            outcome = Outcome.REPORTED
            explained |= candidate.disturbs
        decisions.append(Decision(candidate, outcome))
    return sorted(decisions, key=lambda decision: decision.candidate.span)


def select_findings(
    candidates: Iterable[Candidate], thresholds: Mapping[str, float]
) -> list[Candidate]:
    return [d.candidate for d in decide(candidates, thresholds) if d.outcome is Outcome.REPORTED]
