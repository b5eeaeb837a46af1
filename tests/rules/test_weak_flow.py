from coherlint.rules.registry import RULES


def test_snapshot(rule_snapshot):
    rule_snapshot("weak-flow", RULES["weak-flow"].example)
