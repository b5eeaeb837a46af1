from pathlib import Path

import pytest

from coherlint.rules.registry import RULES

ROOM = 0.35
"""Its odds are about half of those at which it would no longer be reported."""


@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
def test_the_examples_that_explain_gives_are_true(linter, rule):
    (finding,) = linter.with_rules(select=RULES).check(rule.example).findings
    assert finding.rule == rule.name and finding.score < ROOM
    assert linter.with_rules(sensitivity="high", select=RULES).check(rule.fixed).findings == []


@pytest.mark.parametrize("name", RULES)
def test_each_rule_has_a_snapshot_that_shows_a_finding(name):
    assert f": {name} " in (Path(__file__).parent / f"snapshots/{name}.snap").read_text("utf-8")
