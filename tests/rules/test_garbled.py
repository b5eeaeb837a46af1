import pytest

from coherlint.rules.registry import RULES
from pages import LONG


def test_snapshot(rule_snapshot):
    rule_snapshot("garbled", RULES["garbled"].example)


@pytest.mark.parametrize(
    ("text", "is_garbled"),
    [
        ("Put the key in the in the data folder.", True),
        ("A stale copy would be would be served for an hour.", True),
        (f"{LONG}\n\nand moves the job to a list that you can inspect.", True),
        ("The result is a list of lists of lists of names.", False),
        ("If nobody takes the job the job is dropped.", False),
        ("The queue holds more and more and more jobs.", False),
        ("Run it with `retry now retry now` to try twice.", False),
        ("Run this.\n\n    retry\n\nand the job starts again in a minute.", False),
    ],
)
def test_plain_breaks_are_found_whatever_the_model_says(linter, text, is_garbled):
    findings = linter.with_rules(sensitivity="low").check(text).findings
    assert [f.rule for f in findings if f.score == 0] == ["garbled"] * is_garbled
