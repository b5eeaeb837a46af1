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
