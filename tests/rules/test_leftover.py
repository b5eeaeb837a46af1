import pytest

from checks import marked
from coherlint.rules.registry import RULES


@pytest.mark.parametrize(
    "text",
    [
        "A.\n\n«<<<<<<< HEAD»\nOne.\n=======\nTwo.\n>>>>>>> b\n",
        "A.\n\n«>>>>>>> topic»\n",
        "```\n<<<<<<< HEAD\n```",
        "Title\n=======\n",
        "«TODO»: explain it.",
        "**«FIXME»** Add the range.",
        "It takes «[insert number here]» seconds.",
        "## Limits\n\n«TBD»",
        "It counts every\nTODO comment. Each TODO has a date.",
        "<!-- TODO: later -->",
        "«Certainly! Here is» the text:",
        "«Here is the revised section» with a clearer tone:",
        "Done. «Let me know if you'd like any changes».",
        "Here is the revised version of `parse`:",
        "## Can I retry?\n\nSure! Here is how.",
        "> As an AI language model, I cannot.",
    ],
)
def test_just_the_marked_words_are_reported(text):
    assert marked("leftover", text) == text


def test_snapshot(rule_snapshot):
    rule_snapshot("leftover", RULES["leftover"].example)
