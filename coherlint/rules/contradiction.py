"""The `contradiction` rule."""

from collections.abc import Iterator

from coherlint.analysis.signals import Signals
from coherlint.rules.candidate import Candidate
from coherlint.rules.claims.conflicting_figures import across_pages, within_page
from coherlint.rules.copies.partnered import with_partners
from coherlint.rules.exemptions import NOT_RUNNING_PROSE
from coherlint.rules.page import Page
from coherlint.rules.rule import Check, Rule, Scope, Threshold


def _conflicts(page: Page, signals: Signals, threshold: float) -> Iterator[Candidate]:
    message = "This sentence conflicts with the one {place}."
    return (found for found, _ in with_partners(page, signals, threshold, "contradiction", message))


RULE = Rule(
    name="contradiction",
    message="This sentence conflicts with an earlier one.",
    advice="Find out which of the two is right, or say under what condition each holds.",
    what="Two statements that cannot both hold.",
    exactly="The same statement with another figure or default, in one page or in two",
    by_model="A sentence that conflicts with one of the forty before it",
    why="Readers cannot tell which to believe, and may act on the wrong one.",
    example="Tokens expire after thirty days. You can renew one from the account page.\n\n"
    "Tokens expire after ninety days.",
    fixed="Tokens expire after thirty days. You can renew one from the account page.",
    judges_context=True,
    related="The sentence that it conflicts with",
    checks=(
        Check(
            _conflicts,
            threshold=Threshold("contradiction", share=0.09),
            exemptions=NOT_RUNNING_PROSE,
        ),
        Check(within_page),
        Check(across_pages, Scope.PROJECT),
    ),
)
