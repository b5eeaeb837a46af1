import pytest

from checks import MISSED, found
from coherlint.rules.registry import RULES

RULE = RULES["contradiction"]


@pytest.mark.parametrize(
    "sentences",
    [
        RULE.example.replace(". ", ".\n").splitlines(),
        pytest.param(
            [
                "Deleted files are gone for good, and nobody can bring them back.",
                "The command therefore asks before it deletes anything.",
                "You can restore a deleted file at any time.",
            ],
            marks=MISSED,
        ),
    ],
)
def test_it_names_the_sentence_that_is_contradicted(linter, sentences):
    text = " ".join(sentences)
    report = linter.with_rules(sensitivity="high").check(text)
    other = [text[slice(*report.source.span(f.related))] for f in report.findings if f.related]
    assert ([f.text for f in report.findings], other) == (sentences[-1:], sentences[:1])


def test_statements_under_different_conditions_do_not_conflict(linter):
    text = (
        "The command looks for a settings file. If the file exists, the command reads it. "
        "If the file does not exist, the command uses its defaults."
    )
    assert found(linter.with_rules(sensitivity="high"), text) == []


def test_snapshot(rule_snapshot):
    rule_snapshot("contradiction", RULE.example)
