import pytest

from checks import marked
from coherlint.rules.registry import RULES


@pytest.mark.parametrize(
    "text",
    [
        "# A\n\nText.\n\n# B\n\nSee [the start](#a) «below».",
        "# A\n\nSee [the end](#b) below.\n\n# B\n\nText.",
        '# A\n\nSee the "«Limits»" section below.',
        '# A\n\nSee the "Limits" section below.\n\n# Known limits\n\nText.',
        "# A\n\nRun «the following command»:\n\n# B\n\nText.",
        "# A\n\nUse the following tools:\n\n## B\n\nText.",
        "Run the following command:\n\n    go",
    ],
)
def test_just_the_marked_words_are_reported(text):
    assert marked("dead-reference", text) == text


def test_snapshot(rule_snapshot):
    rule_snapshot("dead-reference", RULES["dead-reference"].example)
