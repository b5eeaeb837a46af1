import pytest
from coherlint.rules.findings import convict
from coherlint.rules.suspect import Suspect

from coherlint import Linter, SettingsError
from coherlint.models.adapters.base import Verdict
from coherlint.models.adapters.passage import PassageAdapter
from coherlint.models.passages import PARAGRAPH, MarkedSentence, section_units
from coherlint.readers import read
from coherlint.rules.exemptions import may_report
from coherlint.rules.registry import RULES
from coherlint.scoring.page import ScoredSection, ScoredSentence
from pages import CLEAN, CUT_OFF, INTRUDER, PASTED, REPEAT, TWICE

LONG = "The scheduler retries each failed job three times before it gives up."
FULLER = LONG.replace("The scheduler", "The `cron` scheduler")
WHOLE = f"{LONG} It then moves the job to a list that you can inspect."


def found(linter, text, filename="page.md"):
    report = linter.check(text, filename)
    source = report.source
    return [
        (f.rule, source.text[source.offset(f.start) : source.offset(f.end)])
        for f in report.findings
    ]


def test_a_clean_page_passes(linter):
    report = linter.check(CLEAN, filename="README.md")
    assert report.findings == []
    assert report.score > linter.check(PASTED).score


def test_a_pasted_sentence_gives_one_finding_at_its_place(linter):
    assert found(linter, PASTED) == [("off-topic", INTRUDER)]


def test_a_sentence_that_breaks_off_is_found(linter):
    assert found(linter, CUT_OFF) == [
        ("truncated", "To restore one, stop the service and copy the")
    ]


@pytest.mark.parametrize("opening", ["- To restore one", "Note: to restore one", "See the guide"])
def test_an_entry_or_a_pointer_that_ends_on_an_article_is_found(linter, opening):
    text = f"# Backups\n\nBackups run every night.\n\n{opening}, stop the service and copy the\n"
    assert [rule for rule, _ in found(linter, text)] == ["truncated"]


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("The sample below depends on the\n\n```\nretry 3\n```\n\nIt retries.", "truncated"),
        ("- Rotate the keys once a year, or after every\n- Keep the old ones.", "truncated"),
        ("Put the key in the in the data folder.", "garbled"),
        ("A stale copy would be would be served for an hour.", "garbled"),
        (f"{LONG}\n\nand moves the job to a list that you can inspect.", "garbled"),
        ("To retry a job, run the\n\n```\nretry\n```\n\ncommand in its folder.", None),
        ("The job keeps a copy of its\n\n- input\n- output", None),
        ("The result is a list of lists of lists of names.", None),
        ("If nobody takes the job the job is dropped.", None),
        ("The queue holds more and more and more jobs.", None),
        ("Run it with `retry now retry now` to try twice.", None),
        ("Run this.\n\n    retry\n\nand the job starts again in a minute.", None),
    ],
)
def test_plain_breaks_are_found_whatever_the_model_says(linter, text, rule):
    findings = linter.with_rules(sensitivity="low").check(text).findings
    assert [f.rule for f in findings if f.score == 0] == [rule] * bool(rule)


@pytest.mark.parametrize(
    ("text", "may_be_cut"),
    [
        ("A small web server is built in.", False),
        ("The next section shows you how.", False),
        ("Older clients do not retry, but newer ones do.", False),
        ("You can sign the archive, but you do not have to.", False),
        ("Most teams choose not to.", False),
        ("To restore one, stop the service and.", True),
        ("You can raise the limit by setting it to.", True),
        ("To restore one, stop the service and copy", True),
    ],
)
def test_a_sentence_with_its_stop_is_cut_off_only_after_a_word_that_wants_more(text, may_be_cut):
    (section,) = read(f"{LONG} {text}").sections
    (block,) = section.blocks
    sentences = [ScoredSentence(s, block, Verdict(0.01, "truncated")) for s in block.sentences]
    scored = ScoredSection(section, section_units(section), sentences, [], 0.0)
    assert may_report("truncated", scored, 1) == may_be_cut


def test_code_on_the_page_makes_a_sentence_about_it_less_strange(linter):
    def score(code):
        text = f"{LONG}\n\n    {code}\n\nThe teapot is brewed with jasmine leaves.\n"
        return linter.score(text).sentences[-1].score

    assert score("brew(teapot, leaves='jasmine')") > score("retry(3)")


def test_an_intruder_is_not_made_up_for_by_its_neighbours_order():
    def overall(*rows):
        units = [MarkedSentence("Text.", "" if at else PARAGRAPH) for at in range(len(rows))]
        return PassageAdapter().assemble(units, [sum(rows, ())]).overall

    unsure, sure, intruder = (0, -9, -1, -9, -9), (0, -9, -4, -9, -9), (0, 1, -4, -9, -9)
    assert overall(*[unsure] * 6) > overall(*[sure] * 5, intruder)
    assert overall(*[unsure] * 6) < overall(*[sure] * 6)


@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
def test_the_examples_that_explain_gives_are_true(linter, rule):
    keen = linter.with_rules(sensitivity="high")
    assert [finding.rule for finding in keen.check(rule.example).findings] == [rule.name]
    assert keen.check(rule.fixed).findings == []


def test_out_of_order_proposes_the_order_that_mends_it(linter):
    rule = RULES["out-of-order"]
    (finding,) = linter.with_rules(sensitivity="high").check(rule.example).findings
    proposed = [rule.example[a.column - 1 : b.column - 1] for a, b in finding.order]
    assert " ".join(proposed) == rule.fixed


def test_a_repeat_points_at_the_other_copy(linter):
    (finding,) = linter.check(REPEAT).findings
    assert (finding.rule, finding.start, finding.related.start) == ("repeated", (3, 34), (3, 1))


@pytest.mark.parametrize(
    ("text", "copy"),
    [
        (f"{LONG}\n\n{LONG}", LONG),
        (f"{LONG} It waits.\n\n{LONG} It waits.", f"{LONG} It waits."),
        (f"{LONG}\n\n```\nretry 3\n```\n\n{LONG}", LONG),
        (f"- {LONG}\n- {LONG}", LONG),
        ("Install it with these steps:\n\n" * 2 + "1. Unpack it.", "Install it with these steps:"),
        ("That is all. It works!\n\n" * 2, "That is all. It works!"),
        (f"{LONG} {FULLER}", FULLER),
        (f"{WHOLE}\n\n    a\n\nThen run this:\n\n    b\n\n{WHOLE}", WHOLE),
        (
            f"{LONG}\n\nBefore it gives up, the scheduler will retry a failed job three times.",
            "Before it gives up, the scheduler will retry a failed job three times.",
        ),
    ],
)
def test_copies_nearby_are_repeats(linter, text, copy):
    assert found(linter.with_rules(select=["repeated"]), text) == [("repeated", copy)]


@pytest.mark.parametrize(
    "text",
    [
        f"## One\n\n{LONG}\n\n## Two\n\n{LONG}",
        f'=== "Linux"\n    {LONG}\n\n=== "macOS"\n    {LONG}',
        f"- `a`: Sets the first. {LONG}\n- `b`: Sets the second. {LONG}",
        f"{LONG} {LONG.replace('failed', 'stalled')}",
        f"{LONG} {LONG.replace('retries', 'never retries')}",
        f"{LONG} {LONG.replace('retries', 'doesn’t retry')}",
        "Try it in the playground\n\n" * 2,
        "Now run the tests again with this command:\n\n    a\n\n" * 2,
    ],
)
def test_wording_repeated_on_purpose_is_not(linter, text):
    assert found(linter.with_rules(select=["repeated"]), text) == []


@pytest.mark.parametrize(
    ("text", "filename"),
    [
        (PASTED, "CHANGELOG.md"),
        (PASTED.replace("Caching", "Licence"), "page.md"),
        (PASTED.replace("Caching", "[1.2.0] - 2024-05-01"), "page.md"),
        (
            f"- The server keeps responses for an hour.\n- {INTRUDER}\n- Logs rotate daily.",
            "page.md",
        ),
        (CUT_OFF + "\n```\nbackup.tar\n```\n\nfile into the data folder.", "page.md"),
        (CLEAN + "\nSee also the guide to baking bread at home.\n", "page.md"),
        (CLEAN + "\nFor further details see [here](cache.md)\n", "page.md"),
        (CLEAN + "\nWhen the cache is off, the server says,\n\n> The cache is off.\n", "page.md"),
    ],
)
def test_it_is_quiet_where_docs_are_disjointed_on_purpose(linter, text, filename):
    assert found(linter, text, filename) == []


def test_other_languages_are_skipped_and_counted(linter):
    text = CLEAN + "\nDie Tür ist nicht offen. Die Tür ist nicht offen.\n"
    report = linter.check(text)
    assert (report.findings, report.foreign_paragraphs) == ([], 1)
    assert [s.score for s in linter.score(text).sentences[-2:]] == [None, None]


def test_one_fault_keeps_only_its_clearest_sign():
    culprit, far = Suspect("off-topic", 0.01, range(3, 4)), Suspect("garbled", 0.05, range(8, 9))
    echoes = [Suspect("garbled", 0.02, range(4, 5)), Suspect("weak-flow", 0.001, range(2, 5))]
    assert convict([*echoes, far, culprit], dict.fromkeys(RULES, 0.1)) == [culprit, far]


@pytest.mark.parametrize(
    ("template", "lines"),
    [
        ("<!-- coherlint-disable-next -->\n{a}\n\n{b}", [4]),
        ("<!-- coherlint-disable-next garbled -->\n{a}\n\n{b}", [2, 4]),
        ("<!-- coherlint-disable-next garbled, repeated -- a refrain -->\n\n{a}\n\n{b}", [5]),
        ("<!-- coherlint-disable-next -->\n- {a}\n- {b}", []),
        ("- <!-- coherlint-disable-next -->\n  {a}\n- {b}", [3]),
        ("<!-- coherlint-disable -->\n{a}\n<!-- coherlint-enable -->\n{b}", [4]),
        ("{a}\n\n<!-- coherlint-disable repeated -->\n\n{b}", [1]),
        ("{a}\n\n{b}\n\n{{/* coherlint-disable-file repeated */}}", []),
        ("```\n<!-- coherlint-disable-file -->\n```\n{a}", [4]),
        ("Write `<!-- coherlint-disable-file -->` there.\n\n{a}", [3]),
    ],
)
def test_comments_suppress_what_they_name(linter, template, lines):
    text = template.format(a=f"{TWICE} {TWICE}", b=f"{LONG} {LONG}")
    report = linter.with_rules(select=["repeated"]).check(text)
    assert [finding.start.line for finding in report.findings] == lines


def test_a_misspelt_comment_is_reported_and_suppresses_nothing(linter):
    report = linter.check(
        f"<!-- coherlint-disable repeted -->\n<!-- coherlint-disabel -->\n{REPEAT}"
    )
    assert len(report.findings) == 1
    assert [notice.message for notice in report.notices] == [
        "unknown rule 'repeted'; did you mean 'repeated'?",
        "unknown comment 'coherlint-disabel'; did you mean 'coherlint-disable'?",
    ]


def test_documents_of_any_length_get_a_score(linter):
    sound = [sentence.text for sentence in linter.score(CLEAN).sentences]
    faulty = [*sound[:2], INTRUDER, *sound[2:]]
    scores = linter.score_documents([sound, faulty, [], ["One."], sound[:2], ["word " * 5000] * 3])
    assert scores[0] > scores[1]
    assert len(scores) == 6 and all(0 <= score <= 1 for score in scores)


def test_an_unknown_rule_is_refused():
    with pytest.raises(SettingsError, match="did you mean 'garbled'"):
        Linter(select=["garbeld"])
