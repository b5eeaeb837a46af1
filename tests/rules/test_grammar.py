import pytest

from checks import fixed, marked
from coherlint.rules.registry import RULES


@pytest.mark.parametrize(
    "text",
    [
        "It raises «a [alert»](a.md) and «an warning».",
        "«A example» takes «a hour».",
        "It has a unique name, a one-line note, an MQTT key, an npm script and an 8-bit key.",
        "Port A accepts it. A accepts it too. If a equals b, stop.",
        "It has a ![red](a.png) icon and a `item`.",
        "Use it if «its» a list of its own, and «its» not empty.",
        "If n is 0, it raises «a error», and x is «a integral» value.",
        "It needs «an library», «an Docker» volume and «an separate» file.",
        "You see «a empty» tic-tac-toe board with «a item's» name.",
    ],
)
def test_just_the_marked_words_are_reported(text):
    assert marked("grammar", text) == text


def test_the_page_shows_what_is_a_name_a_variable_or_said_by_letter():
    for sentence, evidence in (
        ("«An Post» delivers it.", "We use An Post."),
        ("It needs «an ledger» entry.", "It is an LEDGER file."),
        ("Here «a overflowed» twice.", "Take `a` first."),
    ):
        assert marked("grammar", sentence) == sentence
        assert "«" not in marked("grammar", f"{sentence}\n\n{evidence}")


def test_a_slip_that_may_be_for_and_is_not_fixed_unasked():
    text = "A error is an warning. Read an write the file."
    assert fixed("grammar", text) == "An error is a warning. Read an write the file."


@pytest.mark.parametrize(
    ("text", "mended"),
    [
        ("Search for an copy of it.", "Search for a copy of it."),
        ("It becomes an class.", "It becomes a class."),
        ("It is a efficient way.", "It is an efficient way."),
        ("With b it needs a array.", "With b it needs an array."),
    ],
)
def test_only_an_article_before_a_listed_noun_is_fixed_unasked(text, mended):
    assert fixed("grammar", text) == text
    assert fixed("grammar", text, unsafe=True) == mended


def test_snapshot(rule_snapshot):
    rule_snapshot("grammar", RULES["grammar"].example)
