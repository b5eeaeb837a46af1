import pytest

from checks import found, marked
from coherlint.rules.registry import RULES
from pages import HOW_TO


def test_a_sentence_that_points_back_at_a_later_one_is_found(linter):
    text = (
        "The second one holds the private key. The command writes two files. "
        "The first one holds the public key."
    )
    assert found(linter.with_rules(sensitivity="high"), text) == [("out-of-order", text)]


def test_a_reversed_paragraph_is_one_finding(linter):
    sentences = [HOW_TO[0][0], *HOW_TO[1], HOW_TO[2][0], HOW_TO[3][1]]
    backwards = " ".join(reversed(sentences))
    assert found(linter, " ".join(sentences)) == []
    assert found(linter, backwards) == [("out-of-order", backwards)]


def test_snapshot(rule_snapshot):
    rule_snapshot("out-of-order", RULES["out-of-order"].example)


@pytest.mark.parametrize(
    "text",
    [
        "«Finally», revoke the key. First, make a key. Next, paste it.",
        "«Fourth», revoke the key. First, make a key.",
        "First, make a key. Finally, revoke it. First, log in.",
        "Finally, we need a key. First, open the console.",
        "## Step 1: A\n\n## «Step 3»: C\n\n## Step 2: B",
        "# A\n\n## Step 1\n\n## Step 2\n\n# B\n\n## Step 1",
        "«Step 2»: Paste it.\n\nStep 1: Copy it.",
    ],
)
def test_just_the_marked_words_are_reported(text):
    assert marked("out-of-order", text) == text
