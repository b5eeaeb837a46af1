from coherlint.rules.registry import RULES


def test_out_of_order_proposes_the_order_that_mends_it(linter):
    rule = RULES["out-of-order"]
    (finding,) = linter.with_rules(sensitivity="high").check(rule.example).findings
    proposed = [rule.example[a.column - 1 : b.column - 1] for a, b in finding.order]
    assert " ".join(proposed) == rule.fixed


def test_snapshot(rule_snapshot):
    rule_snapshot("out-of-order", RULES["out-of-order"].example)
