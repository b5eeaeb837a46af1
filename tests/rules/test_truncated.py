import json
import math
import shutil

import pytest

from checks import fixed, found, marked, outcome
from coherlint import Linter
from coherlint.models.folder import BUNDLED
from pages import CUT_OFF, LONG


@pytest.mark.parametrize("opening", ["To restore", "- To restore", "Note: to restore", "See it"])
def test_an_entry_or_a_pointer_that_ends_on_an_article_is_found(linter, opening):
    text = f"# Backups\n\nBackups run every night.\n\n{opening}, stop the service and copy the\n"
    assert found(linter, text) == [("truncated", text.splitlines()[-1].removeprefix("- "))]


def test_snapshot(rule_snapshot):
    rule_snapshot("truncated", CUT_OFF)


@pytest.mark.parametrize(
    ("text", "is_cut"),
    [
        ("The sample below depends on the\n\n```\nretry 3\n```\n\nIt retries.", True),
        ("- Rotate the keys once a year, or after every\n- Keep the old ones.", True),
        ("To retry a job, run the\n\n```\nretry\n```\n\ncommand in its folder.", False),
        ("The job keeps a copy of its\n\n- input\n- output", False),
    ],
)
def test_plain_breaks_are_found_whatever_the_model_says(linter, text, is_cut):
    findings = linter.with_rules(sensitivity="low").check(text).findings
    assert [f.rule for f in findings if f.score == 0] == ["truncated"] * is_cut


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("This small web server is built in.", "it has its full stop"),
        ("This section shows you how.", "it has its full stop"),
        ("This client does not retry, but newer ones do.", "it has its full stop"),
        ("This can be signed, but you do not have to.", "it has its full stop"),
        ("This is why most teams choose not to.", "it has its full stop"),
        ("This stops the service and.", "reported"),
        ("This raises the limit by setting it to.", "reported"),
        ("This stops the service and copies", "reported"),
        ("This copies all\n\n```\na.tar\n```\n\nfiles.", "it leads in to what follows"),
        ("For further details see [This](a.md)", "entries and pointers need no full stop"),
        ("This server then says,\n\n> The cache is off.", "it introduces a quote"),
        ("This server then says that\n\n> The cache is off.", "it introduces a quote"),
        ("This gives an area of\n\n$w h$ or so", "the next paragraph goes on with it"),
    ],
)
def test_where_the_models_doubt_counts(text, reason):
    assert outcome("truncated", f"{LONG} {text}", "This") == reason


@pytest.mark.parametrize(
    "text",
    [
        "The relay takes messages from your services.\n\nIt keeps them on disk until they are confirmed.\n\nA restart of the relay loses no «message»",
        "The relay takes messages from your services.\n\nIt keeps them on disk until they are confirmed.\n\nA restart of the relay loses nothing «because»",
        "The relay takes messages from your services\n\nIt keeps them on disk until they are confirmed\n\nA restart of the relay loses no message",
        "The relay takes messages from your services.\n\nIt keeps them on disk until they are confirmed.\n\n- A restart of the relay loses no message",
    ],
)
def test_just_the_marked_words_are_reported(text):
    assert marked("truncated", text) == text


def test_a_missing_stop_is_named_and_offered_as_an_unsafe_fix(linter):
    text = "The relay takes messages from your services.\n\nIt keeps them on disk until they are confirmed.\n\nA restart of the relay loses no message"
    (finding,) = linter.check(text).findings
    assert "no full stop" in finding.message
    assert (fixed("truncated", text), fixed("truncated", text, True)) == (text, f"{text}.")


@pytest.mark.parametrize(
    ("ending", "message"),
    [
        ("Both mechanisms are", 'This sentence breaks off after "are", or lacks its full stop.'),
        ("Please stop the", 'This sentence breaks off after "the".'),
        (
            "If the job fails again,",
            'This sentence breaks off after "again", or lacks its full stop.',
        ),
    ],
)
def test_a_scrap_at_the_end_of_a_paragraph_is_found(linter, ending, message):
    assert [f.message for f in linter.check(f"{LONG} {ending}").findings] == [message]


def test_a_model_can_give_cuts_a_lead_over_other_slips(tmp_path):
    text = "The server starts at boot. It then reads the list of users and checks whether each"
    model = shutil.copytree(BUNDLED, tmp_path / "model")
    manifest, scores = json.loads((model / "model.json").read_bytes()), []
    for manifest["encoder"]["cut_lead"] in 4, 6:
        (model / "model.json").write_text(json.dumps(manifest))
        (finding,) = Linter(model, cache=False, select=["truncated"]).check(text).findings
        scores.append(finding.score)
    assert scores[0] / scores[1] == pytest.approx(math.e**2, rel=0.05)
