"""What the tagger's slips become. The first tests use the bundled tagger, and the others a given slip."""

import pytest

from checks import with_fixes
from coherlint import Linter
from coherlint.analysis.signals import Signals
from coherlint.analysis.slips import slip_of
from coherlint.findings import report_of
from coherlint.fixes import apply_fixes
from coherlint.models.adapters.base import Scores, Verdict
from coherlint.models.encoder_text import WordOdds, tagger_words
from coherlint.models.proposals import propose
from coherlint.pipeline import Options, check_with
from coherlint.readers import read
from coherlint.rules.page import Page

SLIPS = [
    (
        "You will need restart the server after each change.",
        "garbled",
        "restart",
        "You will need to restart the server after each change.",
    ),
    (
        "The report can found in the output folder.",
        "garbled",
        "found",
        "The report can be found in the output folder.",
    ),
    (
        "Add the key to you settings file before you start.",
        "grammar",
        "you",
        "Add the key to your settings file before you start.",
    ),
    (
        "A second worker will allows more jobs to run at once.",
        "grammar",
        "allows",
        "A second worker will allow more jobs to run at once.",
    ),
    (
        "This setting allow you to skip the slow check.",
        "grammar",
        "allow",
        "This setting allows you to skip the slow check.",
    ),
]


@pytest.mark.parametrize(("text", "rule", "focus", "mended"), SLIPS)
def test_the_bundled_tagger_names_the_word_and_mends_it(linter, text, rule, focus, mended):
    report = linter.check(text)
    (finding,) = report.findings
    assert (finding.rule, text[slice(*report.source.span(finding.focus))]) == (rule, focus)
    assert (
        not finding.fix.safe and apply_fixes(report.source, "a.md", [finding.fix])[0].text == mended
    )
    assert linter.check(mended).findings == []


def test_a_slip_depends_on_neither_threads_nor_cache_nor_other_sections(linter):
    sections = [f"# Part {n}\n\n{text}\n" for n, (text, *_) in enumerate(SLIPS)]
    together = Linter(cache=False, threads=3, select=["grammar"]).check("\n".join(sections))
    alone = [linter.with_rules(select=["grammar"]).check(text) for text in sections]
    assert (
        [f.score for f in together.findings] == [f.score for r in alone for f in r.findings] != []
    )


def decided(marked, action, detail="", certainty=0.9):
    text, start = marked.replace("«", "").replace("»", ""), marked.index("«")
    page = Page(read(text), "a.md")
    s = page.sentence_at(start)
    words = [word for word in s.sentence.words if start <= word.start < marked.index("»") - 1]
    sentence, tag = tuple(tagger_words(s.sentence, s.block)), f"{action}:{detail}"
    doubts = [WordOdds(1 + s.sentence.words.index(word), 5.0, 0, certainty, 0.0) for word in words]
    slips = {s.index: slip_of(sentence, propose(sentence, doubts, [tag]))}
    signals = Signals.of([Scores([Verdict(1)] * len(page.sentences), [], 1)], slips)
    checked = check_with(signals, {"tagger": 0.5}, page, Options())
    (decision,) = [d for d in checked.decisions if not d.candidate.exact]
    report = with_fixes(report_of(checked))
    fixes = [finding.fix for finding in report.findings if finding.fix]
    return decision, apply_fixes(report.source, "a.md", fixes)[0].text


@pytest.mark.parametrize(
    ("marked", "tag", "message", "mended"),
    [
        (
            "It then reads **«file»** from the disk.",
            ("insert", "the"),
            '"the" seems to be missing before "file".',
            "It then reads the **file** from the disk.",
        ),
        (
            "«Relay» then reads it from the disk.",
            ("insert", "the"),
            '"the" seems to be missing before "Relay".',
            "The relay then reads it from the disk.",
        ),
        (
            "It is what the relay depends«.»",
            ("insert", "on"),
            '"on" seems to be missing at the end.',
            "It is what the relay depends on.",
        ),
        (
            'It then shows «"»Not Found" page to the user.',
            ("insert", "the"),
            '"the" seems to be missing before the quotation mark.',
            'It then shows the "Not Found" page to the user.',
        ),
        (
            "This is what the relay depends«:» the disk and the network.",
            ("insert", "on"),
            '"on" seems to be missing before ":".',
            "This is what the relay depends on: the disk and the network.",
        ),
        (
            "It then «will be» reads the whole file.",
            ("delete",),
            '"will be" seems to be left over here.',
            "It then reads the whole file.",
        ),
        (
            "The whole file «be can» read at once.",
            ("swap",),
            'The words "be can" seem to be swapped.',
            "The whole file can be read at once.",
        ),
        (
            "«It’s» name is in the same file.",
            ("replace", "its"),
            '"It’s" seems to stand for "Its".',
            "Its name is in the same file.",
        ),
        (
            "It then «copy» the whole file over.",
            ("ending", "y>ies"),
            '"copy" seems to stand for "copies".',
            "It then copies the whole file over.",
        ),
        (
            "It then «copy» the whole file over.",
            ("replace", "a", 0.2),
            'The sentence seems to go wrong at "copy".',
            "It then copy the whole file over.",
        ),
    ],
)
def test_each_repair_has_its_words_and_its_edit(marked, tag, message, mended):
    decision, text = decided(marked, *tag)
    assert (decision.candidate.message, text) == (message, mended)


@pytest.mark.parametrize(
    ("marked", "tag", "reason"),
    [
        ("It then sends «a» MQTT message to it.", ("replace", "an"), "acronyms"),
        ("It then opens «a» unidirectional stream.", ("replace", "an"), "a consonant"),
        ("It is tuned to raise «few» false alarms.", ("insert", "a"), "both with the article"),
        ("It then loads the «themes» from the disk.", ("ending", "es>"), "does not fit"),
        ("It then loads the «formulae» from the disk.", ("ending", ">s"), "does not fit"),
        ("It is all in [the guide «to» keys](a.md) as well.", ("delete",), "part of a title"),
        ("The `Bars` «support» stacking as well as groups.", ("ending", ">s"), "may be plural"),
        ("You can then press «Open» to see it.", ("replace", "on"), "a name"),
        (
            "Some «staff» use it in the build. Some staff use a key. Some staff use none.",
            ("ending", ">s"),
            "throughout",
        ),
        ("The treaty was «an» historic step for them.", ("replace", "a"), "a consonant"),
        ("Each of the users needs «an» ldap account.", ("replace", "a"), "a consonant"),
        ("If a «exceeds» b, it returns the first one.", ("ending", "s>"), "a variable"),
        ("In that case Rails «reads» the whole file again.", ("ending", "s>"), "may be singular"),
        ("In that case AWS also «has» a copy of it.", ("replace", "have"), "may be singular"),
        (
            "We build with Jenkins. Jenkins «retries» the job when it fails.",
            ("ending", "ies>y"),
            "may be singular",
        ),
        ("# Hermes\n\nHermes «runs» the job when it is due.", ("ending", "s>"), "may be singular"),
        ("We use Pages here. «Pages» is where the site is kept.", ("ending", "s>"), "it is a name"),
        ("We use Relay here. «Relay» reads it from the disk.", ("insert", "the"), "no article"),
        ("The data «contain» several gaps in the night.", ("ending", ">s"), "either number"),
        ("The company «have» said that it will close.", ("replace", "has"), "either number"),
        ("`--keep` «keep» all copies of the file.", ("ending", ">s"), "an entry"),
        ("- `-f`, `force` «skip» the check of each file.", ("ending", ">s"), "an entry"),
        ("You can turn the heater on «on» cold nights.", ("delete",), "twice"),
        ('It said "you «has» no more room" [sic] and quit.', ("replace", "have"), "[sic]"),
        ("(Ada «in» 1.2, `b`, `c`.)", ("delete",), "mostly names"),
        ("- Reads «file» from the disk at once", ("insert", "the"), "not a whole sentence"),
    ],
)
def test_where_the_taggers_doubt_does_not_count(marked, tag, reason):
    assert reason in decided(marked, *tag)[0].reason


@pytest.mark.parametrize(
    ("marked", "tag", "mended"),
    [
        ("Users «reads» the file when they log in.", ("ending", "s>"), "Users read"),
        ("All of the users «has» a copy of it.", ("replace", "have"), "users have"),
        ("In that case Rails «read» the whole file again.", ("ending", ">s"), "Rails reads"),
        ("`parse` «return» a list of the names.", ("ending", ">s"), "`parse` returns"),
        ("The labels then «identifies» a series in it.", ("ending", "s>"), "then identify a"),
        ("It can be read by any «processes» at all.", ("ending", "s>"), "any process at"),
        ("It then keeps a «caches» of all of them.", ("ending", "s>"), "a cache of"),
        ("It then keeps a «cookies» for all of them.", ("ending", "s>"), "a cookie for"),
        ("The label then «match» all of the series.", ("ending", ">s"), "then matches all"),
        ("The label then «apply» to all of the series.", ("ending", ">s"), "then applies to"),
        ("The file can be «convert» to a list of them.", ("ending", ">d"), "be converted to"),
        ("The file can be «store» in a list of them.", ("ending", ">ed"), "be stored in"),
        ("It is good for «store» a list of them.", ("ending", ">ing"), "for storing a"),
        ("This flag is often put into «alias» of yours.", ("insert", "a"), "into an alias"),
        ("This flag is often put into «file» of yours.", ("insert", "an"), "into a file"),
        ("It then returns a «values» of that type.", ("ending", "s>"), "a value of"),
        ("We use Relay. «Relay» daemon then reads it from disk.", ("insert", "the"), "The Relay d"),
    ],
)
def test_a_slip_that_resembles_sound_english_is_still_reported(marked, tag, mended):
    assert mended in decided(marked, *tag)[1]
