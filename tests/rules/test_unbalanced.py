import pytest

from checks import fixed, marked
from coherlint.rules.registry import RULES


@pytest.mark.parametrize(
    "text",
    [
        "It waits «(»unless it is urgent. It runs.",
        "It waits, unless it is urgent«)».",
        "It is a) slow or b) fast, in (0, 1], with `f(` :)",
        "It takes a value in [0; limit) or (low; high], and covers [f(x), f(y)) or (a[0], a[1]].",
        "It calls f«(»x, [y] and stops.",
        "Stop the valve from sticking [core] (#412), as in [the old code] (.NET).",
        "It waits (for long.\n\nThen it runs.)",
        'It has a 7" screen. Tap «"»Pair to begin.',
        'It fits a 19" rack and says "hello".',
        "“One part.\n\n“Two parts.”",
        "See «[the guide] (https://example.com/a)» now.",
        "See [the guide«](»https://example.com/a now.",
    ],
)
def test_just_the_marked_words_are_reported(text):
    assert marked("unbalanced", text) == text


def test_a_link_with_a_space_is_joined():
    text = "See [*it*]\n(docs/a.md) now."
    assert fixed("unbalanced", text) == text
    assert fixed("unbalanced", text, unsafe=True) == "See [*it*](docs/a.md) now."


def test_snapshot(rule_snapshot):
    rule_snapshot("unbalanced", RULES["unbalanced"].example)
