import pytest

from checks import fixed, marked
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


@pytest.mark.parametrize(
    "text",
    [
        "It reads «the\nthe» file.",
        "«The the» file is read.",
        "Read «the [the» sheet](a.md).",
        "It knows that that is very very slow.",
        "Log in in the morning, as each sign-in in the log shows.",
        "Set it to `debug` to see it.",
        "**cache**\ncache entries expire.",
        "It returns «the a» copy, and «can will» fail.",
        "Use the a tag.",
    ],
)
def test_just_the_marked_words_are_reported(text):
    assert marked("garbled", text) == text


@pytest.mark.parametrize(
    ("text", "mended"),
    [
        ("> Wait for the\n> the next job.", "> Wait for the\n> next job."),
        ("Wait for the the\nnext job.", "Wait for the\nnext job."),
        ("Read the [the sheet](a.md).", "Read [the sheet](a.md)."),
        ("Read [the the](a.md) sheet.", "Read [the the](a.md) sheet."),
        ("Put it in the in the folder now.", "Put it in the folder now."),
        ("It has better better colours.", "It has better better colours."),
    ],
)
def test_safe_fixes(text, mended):
    assert fixed("garbled", text) == mended
