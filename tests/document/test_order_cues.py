import pytest

from coherlint.document.antecedents import points_ahead
from coherlint.document.steps import is_step


@pytest.mark.parametrize(
    "text",
    [
        "Revoke the old key.",
        "Rotate your keys monthly.",
        "If it fails, flush the cache.",
        "Also drain `node-1`.",
        "You will need to sign in.",
        "The old key must be revoked.",
        "The server then restarts.",
        "Afterwards it is gone.",
        "Second, the log is sent.",
        "Don't reuse tokens.",
    ],
)
def test_instructions_and_sequences_are_steps(text):
    assert is_step(text)


@pytest.mark.parametrize(
    "text",
    [
        "The command writes two files.",
        "The second one holds the private key.",
        "In this mode, the cache is off.",
        "Tokens that expire are removed.",
        "However, the limit is low.",
    ],
)
def test_descriptions_are_not(text):
    assert not is_step(text)


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("One holds the key.", "The other holds the log."),
        ("The first is small.", "A second is large."),
    ],
)
def test_a_sentence_may_point_back_and_not_ahead(earlier, later):
    assert not points_ahead(["It is quick.", earlier, later])
    assert points_ahead(["It is quick.", later, earlier])
