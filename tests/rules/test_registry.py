from pathlib import Path

import pytest

from coherlint.rules.registry import RULES


@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
def test_the_examples_that_explain_gives_are_true(linter, rule):
    keen = linter.with_rules(sensitivity="high", select=RULES)
    assert [finding.rule for finding in keen.check(rule.example).findings] == [rule.name]
    assert keen.check(rule.fixed).findings == []


@pytest.mark.parametrize("name", RULES)
def test_each_rule_has_a_snapshot_that_shows_a_finding(name):
    assert f": {name} " in (Path(__file__).parent / f"snapshots/{name}.snap").read_text("utf-8")
