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
        "The steps are listed «in [in» the manual](a.html).",
        "It lists the file that you need «to to» run the job.",
        "Pass the name that you chose «to to» the server.",
        "The scripts «have have» been moved, and run «on on» the server.",
        "It names the tokens which are paid by the end «of of» the year.",
        "It is «not not» allowed.",
        "It is «a the» first choice.",
        "It «will will» run.",
    ],
)
def test_just_the_marked_words_are_reported(text):
    assert marked("garbled", text) == text


@pytest.mark.parametrize(
    ("text", "mended"),
    [
        ("- Wait for the\n  the next job.", "- Wait for the\n  next job."),
        ("We removed the the job.", "We removed the job."),
        ("The the job ends.", "The job ends."),
        ("> [!NOTE]\n> It reads the\n> the file.", "> [!NOTE]\n> It reads the\n> file."),
        ("Wait for the the\nnext job.", "Wait for the\nnext job."),
        ("Read the [the sheet](a.md).", "Read [the sheet](a.md)."),
        ("Read [the the](a.md) sheet.", "Read [the the](a.md) sheet."),
    ],
)
def test_safe_fixes(text, mended):
    assert fixed("garbled", text) == mended


@pytest.mark.parametrize(
    ("text", "twice"),
    [
        ("Put it in the in the folder now.", "in the "),
        ("It has better better colours.", "better "),
        ("It is not not allowed.", "not "),
        ("This is is the default.", "is "),
        ("Then go the the settings tab.", "the "),
        ("It is restored the the server.", "the "),
        ("It is known the the proxy.", "the "),
        ("Drop the the from each title.", "the "),
        ("It finds the the typo.", "the "),
    ],
)
def test_any_other_deletion_must_be_asked_for(text, twice):
    assert fixed("garbled", text) == text
    assert fixed("garbled", text, unsafe=True) == text.replace(twice * 2, twice)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "Go to ![Settings](gear.png) to change it."),
        ("a.md", 'Go to <img src="gear.png"> to change it.'),
        ("a.md", "Press the ![](gear.png)the ![](cog.png)icon."),
        ("a.md", "Read the <!-- old --> the file."),
        ("a.md", "Read <del>the</del> <ins>the</ins> file, or ~~the~~ the page."),
        ("a.md", "Read {% if a %}the{% else %} the{% endif %} file."),
        ("a.md", "It ends on the<br>the next line, or the  \nthe last."),
        ("a.mdx", "Read <Mac>the</Mac> <Windows>the</Windows> file."),
        ("a.adoc", "Read the\nifdef::a[]\nthe\nendif::[]\nfile."),
        ("a.txt", "cache    the     the"),
    ],
)
def test_words_with_more_than_a_space_between_them_are_no_neighbours(name, text):
    assert marked("garbled", text, name) == text
