import pytest

from checks import found, marked
from coherlint.readers import read
from coherlint.rules.page import Page
from coherlint.rules.registry import RULES
from coherlint.scoring.page import PageScores
from pages import HOW_TO


def test_out_of_order_proposes_the_order_that_mends_it(linter):
    rule = RULES["out-of-order"]
    (finding,) = linter.with_rules(sensitivity="high").check(rule.example).findings
    proposed = [rule.example[a.column - 1 : b.column - 1] for a, b in finding.order]
    assert " ".join(proposed) == rule.fixed


@pytest.mark.parametrize(
    ("text", "is_offered"),
    [
        ("{} The tool is small. It is free.", True),
        ("- {} The tool is small. It is free.", True),
        ("1. {} The tool is small. It is free.", False),
        ("# Step 2: Keys\n\n{} The tool is small. It is free.", False),
        ("{} The tool is small. It is free. It is quick.", False),
        ("{} Revoke the old key. Install the new one.", False),
        ("{} The old key then expires. It is free.", False),
        ("{} The key expires before that. It is free.", False),
        ("{} The key expires after that. It is free.", False),
    ],
)
def test_steps_are_never_reordered_whatever_the_model_says(text, is_offered):
    page = Page(read(text.format("A key has two halves.")), "page.md")
    page.scores = PageScores(better_order=lambda run: tuple(reversed(run)))
    candidate = page.candidate(range(3))
    candidate.threshold = "out-of-order"
    assert bool(RULES["out-of-order"].fix(page, candidate)) == is_offered


def test_an_order_with_a_close_rival_is_not_proposed(linter):
    text = "Both of them are small. The command writes two files. Both of them are plain text."
    (finding,) = linter.with_rules(sensitivity="high").check(text).findings
    assert (finding.rule, finding.order, finding.fix) == ("out-of-order", (), None)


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
        "First, make a key. Finally, revoke it. First, log in.",
        "Finally, we need a key. First, open the console.",
        "## Step 1: A\n\n## «Step 3»: C\n\n## Step 2: B",
        "# A\n\n## Step 1\n\n## Step 2\n\n# B\n\n## Step 1",
        "«Step 2»: Paste it.\n\nStep 1: Copy it.",
    ],
)
def test_just_the_marked_words_are_reported(text):
    assert marked("out-of-order", text) == text
