import pytest

from checks import marked
from coherlint.rules.registry import RULES


@pytest.mark.parametrize(
    "text",
    [
        "It takes «three steps»:\n\n1. A\n2. B",
        "There are «2 main ways»:\n\n- A\n  - B\n- C\n- D",
        "It takes three steps:\n\n1. A\n\n```\nx\n```\n\n2. B\n3. C",
        "After two minutes, it does this:\n\n- A\n- B\n- C",
        "It needs at least two kinds:\n\n- A\n- B\n- C",
        "It supports Python 3 clients:\n\n- A\n- B",
        "It has two nodes. They do this:\n\n- A\n- B\n- C",
    ],
)
def test_just_the_marked_words_are_reported(text):
    assert marked("miscount", text) == text


@pytest.mark.parametrize(
    "text",
    ["It has «two roles». Pick one.\n\n- A\n- B\n{}", "- A\n- B\n{}\nSet all «two names» first."],
)
def test_a_count_that_fitted_the_old_list_is_evidence(text):
    new = text.format("- C\n")
    assert "«" not in marked("miscount", new)
    assert (
        marked("miscount", new, previous=text.format("").replace("«", "").replace("»", "")) == new
    )


def test_a_list_with_conditions_has_no_one_count():
    text = "There are two steps:\n\n. Dig.\nifdef::a[]\n. Sand.\nendif::[]\nifndef::a[]\n. Clay.\nendif::[]"
    assert marked("miscount", text, "a.adoc") == text


def test_snapshot(rule_snapshot):
    rule_snapshot("miscount", RULES["miscount"].example)
