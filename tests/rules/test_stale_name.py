import pytest

from checks import marked
from coherlint.rules.registry import RULES


@pytest.mark.parametrize(
    "text",
    [
        "Set «`retryTimout`» here:\n\n    retryTimeout = 3",
        "Set `max_items` here:\n\n    min_items = 3",
        "Set `user_names` here:\n\n    user_name = 3",
        "Set `port_number1` here:\n\n    port_number2 = 3",
        "Use `max_retries`, not `max_retry`:\n\n    max_retry = 3",
        "Set `max_retries`.\n\n# B\n\n    max_retry = 3",
    ],
)
def test_just_the_marked_words_are_reported(text):
    assert marked("stale-name", text) == text


def test_snapshot(rule_snapshot):
    rule_snapshot("stale-name", RULES["stale-name"].example)


def test_its_fix_replaces_the_name_but_not_within_a_quotation(linter):
    def fix(lead_in):
        text = f"{lead_in}:\n\n    max_retry = 3"
        (finding,) = linter.with_rules(select=["stale-name"]).check(text).findings
        return finding.fix

    plain = fix("Set `max_retries`")
    assert [edit.text for edit in plain.edits] == ["`max_retry`"] and not plain.safe
    assert fix('It says "set `max_retries` first"') is None
