import pytest

from checks import outcome
from coherlint.analysis.signals import Signals
from coherlint.models.adapters.base import Verdict
from coherlint.readers import read
from coherlint.rules.page import Page
from coherlint.rules.registry import RULES

RULE = RULES["connective"]


def test_it_points_at_the_connective_and_at_the_sentence_before(linter):
    report = linter.check(RULE.example)
    (finding,) = report.findings
    focus, related = (
        RULE.example[slice(*report.source.span(x))] for x in (finding.focus, finding.related)
    )
    assert (focus, related) == ("For example", RULE.example.partition(" For example")[0])
    assert finding.message.startswith('"For example" signals an example, but')


def test_snapshot(rule_snapshot):
    rule_snapshot("connective", RULE.example)


@pytest.mark.parametrize(
    ("before", "reason"),
    [
        ("The job runs each night. ", "reported"),
        ("Run this:\n\n    make\n\n", "it may speak of the code or list before it"),
        ("- The job runs.\n- It stops.\n\n", "it may speak of the code or list before it"),
    ],
)
def test_it_is_quiet_after_what_the_model_does_not_read(before, reason):
    assert outcome("connective", f"{before}However, the log is kept.", "However") == reason


def test_the_same_doubt_counts_for_less_beside_inline_code():
    def score(name):
        page = Page(read(f"The {name} flag is slow. However, it takes an hour."), "page.md")
        signals = Signals([Verdict(1), Verdict(0.2, "connective")])
        (candidate,) = RULES["connective"].checks[0].find(page, signals, 1)
        return candidate.score

    assert (score("sync"), score("`sync`")) == pytest.approx((0.2, 0.5))
