import pytest

from checks import marked
from coherlint.rules.registry import RULES


@pytest.mark.parametrize(
    "text",
    [
        "# A\n\nText.\n\n«### B»\n\n## C\n\nText.",
        "# A\n\nText.\n\n«## B»\n",
        "# A\n\n## B\n\n![plan](a.png)",
        "# A\n\n## B\n## C\n\nText.",
        "# A\n",
        "# A\n\nText.\n\n## B\n\n<!-- toc -->",
        "# A\n\nText.\n\n## Thanks for reading!",
    ],
)
def test_just_the_marked_words_are_reported(text):
    assert marked("empty-section", text) == text


def test_a_section_that_an_edit_emptied_is_reported_before_a_heading_of_its_own_level():
    text = "# A\n\n«## B»\n\n## C\n\nText."
    assert marked("empty-section", text, previous="# A\n\n## B\n\nOld.\n\n## C\n\nText.") == text


def test_snapshot(rule_snapshot):
    rule_snapshot("empty-section", RULES["empty-section"].example)
