"""The `accept` list: which findings are about a project's own words."""

import random
from dataclasses import replace

import pytest

from coherlint import Linter
from coherlint.accepted import mark_accepted, phrase_to_accept
from coherlint.analysis.signals import Signals
from coherlint.analysis.slips import Slip
from coherlint.document import Span
from coherlint.errors import SettingsError
from coherlint.models.adapters.base import Scores, Verdict
from coherlint.models.proposals import Proposal
from coherlint.pipeline import Options, check, check_with
from coherlint.readers import read
from coherlint.rules.page import Page
from coherlint.rules.registry import DEFAULT_RULES
from coherlint.selection import Outcome, decide
from coherlint.vocabulary import vocabulary, words_of
from pages import REPEAT

HERB = "Add a herb or a onion to the list of the day.\n"


def reported(text, *accept, name="a.md"):
    return check(read(text, name), name, Options(DEFAULT_RULES, accepted=accept)).reported


def candidate_on(marked, rule):
    """A page, and a candidate on the words between « and »."""
    page = Page(read(marked.replace("«", "").replace("»", ""), "a.md"), "a.md")
    focus = Span(marked.index("«"), marked.index("»") - 1)
    return page, replace(page.at_wrong_words(focus, ""), rule=rule)


def is_accepted(candidate, page, *accept, slips=None):
    signals = replace(Signals(), slips=slips)
    (marked,) = mark_accepted([candidate], page, signals, vocabulary(accept))
    return bool(marked.exemption)


@pytest.mark.parametrize(
    ("text", "phrase", "name"),
    [
        ("Run the group by by hand.", "group by", "a.md"),
        ("Run the group\nby by hand.", "group  by", "a.md"),
        ("> Run the group\r\n> by by hand.", "group by", "a.md"),
        ("Run the **group** by by hand.", "group by", "a.md"),
        ("Run the [group](x.md) by by hand.", "group by", "a.md"),
        ("Run the `group` by by hand.", "group by", "a.md"),
        ("Run the ``group`` by by hand.", "`group` by", "a.rst"),
        ("Run the group&nbsp;by by hand.", "group by", "a.md"),
        ("Group by by hand, if you must.", "group by", "a.md"),
        ("It needs a Elasticsearch cluster.", "Elasticsearch", "a.md"),
        ("Jobs have a rank. TODO: say more.", "TODO", "a.md"),
        ("Jobs have a rank [TODO: say what it is].", "TODO", "a.md"),
        ("Lorem ipsum dolor sit amet is the sample.", "lorem ipsum", "a.md"),
        ("Set `max_retries` to run again:\n\n    max_retry = 3\n", "max_retries", "a.md"),
        ("Use the ( operator for a group.", "( operator", "a.md"),
        (
            "It is fast and it is free. It is fast and it is free.",
            "it is fast and it is free",
            "a.md",
        ),
    ],
)
def test_a_finding_about_an_accepted_phrase_goes(text, phrase, name):
    assert len(reported(text, name=name)) == 1
    assert reported(text, "other", phrase, name=name) == []


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("Polars reads the the file.", "Polars"),
        ("Run the subgroup by by hand.", "group by"),
        ("Run it by by hand, as a group.", "group by"),
        ("It needs a add-on for that.", "add"),
        ("Sign it with with the key.", "WITH"),
        ("We know its the best way.", "it"),
        ("Polars reads the whole file. Polars reads the whole file.", "Polars"),
        ("To restore a backup, stop it and copy the", "copy the"),
        ("# Guide\n\nRead about [Polars](#polars) first.", "Polars"),
        ("# Guide\n\nIt is short.\n\n## Polars\n\n# Usage\n\nIt is easy.", "Polars"),
        ("Read about [Polars] (https://example.com/) first.", "Polars"),
        ("It has a rank [insert Polars logo here].", "Polars"),
        ("It is easy.\n\n<<<<<<< HEAD\nOne.\n", "HEAD"),
        ("There are three Polars modes:\n\n- Eager\n- Lazy\n", "Polars"),
    ],
)
def test_a_finding_that_is_about_something_else_stays(text, phrase):
    assert reported(text, phrase) == reported(text) != []


@pytest.mark.parametrize(
    ("marked", "phrase", "expected"),
    [
        ("We use «TypeScript» here.", "TypeScript", True),
        ("We use «Typescript» here.", "TypeScript", False),
        ("We use «NPM» here.", "npm", False),
        ("We do the «Set-up» here.", "set-up", False),
        ("«Set-up» comes first.", "set-up", True),
        ('"«Set-up» comes first."', "set-up", True),
        ("## «Set-up» of a node\n\nIt is easy.", "set-up", True),
        ("«MacOS» comes first.", "macOS", False),
        ("We do the «setup» here.", "set-up", False),
        ("We load two «data sets» here.", "data set", True),
        ("We read «Polars’s» docs.", "Polars", True),
        ("We read two «indexes» here.", "index", True),
        ("We read two «Entries» here.", "Entry", True),
        ("We load a «data set» here.", "data", False),
        ("We go to the «cafe\u0301» here.", "café", True),
    ],
)
def test_a_term_is_accepted_only_in_its_own_spelling(marked, phrase, expected):
    page, candidate = candidate_on(marked, "terminology")
    assert is_accepted(candidate, page, phrase) == expected


@pytest.mark.parametrize(("ending", "expected"), [(".", True), ("", False)])
def test_a_sentence_may_end_on_a_phrase_if_it_has_its_stop(ending, expected):
    page, candidate = candidate_on(f"The slow step is the group «by»{ending}", "truncated")
    assert is_accepted(candidate, page, "group by") == expected


@pytest.mark.parametrize(
    ("action", "at", "expected"),
    [("insert", 1, True), ("insert", 3, True), ("insert", 4, False), ("delete", 3, False)],
)
@pytest.mark.parametrize("blames_the_sentence", [False, True])
def test_a_word_lost_at_the_edge_of_a_phrase(action, at, expected, blames_the_sentence):
    words = "Use group by when rows share a key.".split()
    page, candidate = candidate_on(" ".join(words).replace(words[at], f"«{words[at]}»"), "garbled")
    candidate = replace(candidate, threshold="garbled")
    proposal = Proposal(*[None] * len(Proposal._fields))._replace(
        action=action, start=at + 1, stop=at + 1
    )
    doubt = replace(candidate, focus=None) if blames_the_sentence else candidate
    assert is_accepted(doubt, page, "group by", slips={0: Slip((), proposal, 3.0)}) == expected


@pytest.mark.parametrize(
    ("blamed", "expected"), [("garbled", Outcome.MERGED), ("off-topic", Outcome.REPORTED)]
)
def test_accepted_words_cover_a_doubt_about_wording_and_not_one_about_the_subject(blamed, expected):
    text = "Each query is planned first. Run the group by by hand in that case. It is then quick."
    page = Page(read(text, "a.md"), "a.md")
    signals = Signals.of([Scores([Verdict(1), Verdict(0.01, blamed), Verdict(1)], [], 1)])
    checked = check_with(signals, {blamed: 0.5}, page, Options(accepted=("group by",)))
    outcomes = {d.candidate.exact: d.outcome for d in checked.decisions}
    assert outcomes == {True: Outcome.ACCEPTED, False: expected}
    assert decide(checked.candidates, {blamed: 0.9}) == checked.decisions


@pytest.mark.parametrize(
    ("marked", "rule", "phrase"),
    [
        ("It needs «a\nherb» now.", "grammar", "a herb"),
        ("It needs «Polars» now.", "grammar", "Polars"),
        ("It is a *dry* «run» now.", "garbled", "dry run"),
        ("«Run» it now.", "garbled", "Run it"),
        ("It is the group «by».", "truncated", "group by"),
        ("It is the group «by»", "truncated", None),
        ("Set «`--dry-run`» now.", "stale-name", "--dry-run"),
        (f"Set «`{'long_' * 10}name`» now.", "stale-name", f"{'long_' * 10}name"),
        ("«TODO(team)» Say more.", "leftover", "TODO"),
        ("## The «setup»\n\nIt is easy.", "terminology", "setup"),
        ("«However», it is easy.", "connective", None),
        ("See «[it](#gone)» now.", "dead-reference", None),
    ],
)
def test_the_phrase_that_an_editor_offers(marked, rule, phrase):
    page, candidate = candidate_on(marked, rule)
    assert phrase_to_accept(page, rule, candidate.span, candidate.focus) == phrase


def test_any_run_of_words_is_found_where_it_stands():
    choose = random.Random(0)
    pieces = ["a", "Polars", "set-up", "C++", "it’s", "(", '"', "é", "`x y`", ".NET", "1.5", "’s"]
    for _ in range(300):
        parts = choose.choices(pieces, k=8)
        start = choose.randrange(8)
        phrase = " ".join(parts[start : choose.randint(start + 1, 8)])
        first = len(words_of(" ".join(parts[:start])))
        places = vocabulary([phrase]).places(words_of(" ".join(parts)), in_exact_case=True)
        assert range(first, first + len(words_of(phrase))) in places


def test_the_linter_and_its_cached_reports_follow_the_list(linter):
    def messages(*accept):
        own = linter.with_rules(select=["grammar"], accept=accept)
        return [finding.message for finding in own.check(HERB).findings]

    many = [f"phrase {number}" for number in range(5000)]
    for _ in range(2):
        assert messages() == messages(*many) == ['"a onion" needs "an".']
        assert messages(*many, "onion") == []
    assert Linter(select=["grammar"], accept=iter(["a onion"])).check(HERB).findings == []
    with pytest.raises(SettingsError, match="must be a list"):
        linter.with_rules(accept="onion")


def test_an_accepted_finding_is_not_fixed_and_explain_says_why(project):
    page = project.write("a.md", "It needs a answer. Sign it with the the key.\n")
    project.write("coherlint.toml", 'accept = ["a answer"]')
    assert project.run("--fix").status == 0
    assert page.read_text() == "It needs a answer. Sign it with the key.\n"
    assert "the accept setting lists its words" in project.run("explain", "a.md:1").out
    assert "[grammar" not in project.run("score", "a.md").out


def test_the_file_its_overrides_and_the_option_add_up(project):
    project.write(
        "coherlint.toml", 'accept = ["onion"]\n[[overrides]]\npaths = ["b.md"]\naccept = ["apple"]'
    )
    for name in "a.md", "b.md":
        project.write(name, f"{REPEAT}\nBuy a onion.\n\nPeel a apple.\n\nBoil a egg.\n")
    assert project.places("--select", "grammar") == ["a.md:7", "a.md:9", "b.md:9"]
    assert project.places("--select", "grammar", "--accept", "a egg") == ["a.md:7"]
    options = "--select", "grammar,repeated", "--accept", "egg, apple,", "--accept", "Tokens"
    assert project.places(*options) == ["a.md:3", "b.md:3"]
