from dataclasses import replace

from coherlint.readers import read
from coherlint.rules.page import Page
from coherlint.rules.registry import RULES
from coherlint.selection import Outcome, decide

PAGE = Page(read("It is one of many. " * 12), "a.md")


def learned(rule, score, at):
    return replace(PAGE.candidate(at, score=score), rule=rule, exact=False)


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
