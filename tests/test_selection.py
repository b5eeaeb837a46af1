from dataclasses import replace

import pytest

from checks import MISSED
from coherlint.readers import read
from coherlint.rules.page import Page
from coherlint.rules.registry import RULES
from coherlint.selection import Outcome, decide
from pages import PASTED, TWICE

PAGE = Page(read("It is one of many. " * 12), "a.md")


def learned(rule, score, at):
    return replace(PAGE.candidate(at, score=score), rule=rule, threshold=rule)


def test_each_candidate_gets_its_outcome_and_one_fault_gives_one_finding():
    expected = [
        (learned("weak-flow", 0.001, range(2, 5)), Outcome.MERGED),
        (learned("off-topic", 0.01, 3), Outcome.REPORTED),
        (learned("off-topic", 0.02, 4), Outcome.MERGED),
        (learned("garbled", 0.05, 8), Outcome.REPORTED),
        (learned("garbled", 0.1, 10), Outcome.ABOVE_THRESHOLD),
        (replace(learned("garbled", 0, 11), exemption="it is short"), Outcome.EXEMPT),
    ]
    assert decide([c for c, _ in reversed(expected)], dict.fromkeys(RULES, 0.1)) == expected


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        (f"{TWICE} {TWICE} To renew one, open the page and press the", ["repeated", "truncated"]),
        pytest.param(
            PASTED.partition(" After that")[0] + " After that, the next request fetches a",
            ["off-topic", "truncated"],
            marks=MISSED,
        ),
        ("Put it in the in the folder. It would be would be read there.", ["garbled", "garbled"]),
        (f"NOTE: {TWICE} {TWICE}", ["repeated"]),
    ],
)
def test_one_fault_does_not_hide_its_neighbour(linter, text, rules):
    assert [finding.rule for finding in linter.check(text).findings] == rules
