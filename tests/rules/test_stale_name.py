import random
import time

import pytest

from checks import fixed, marked
from coherlint.document.memo import Memo
from coherlint.pipeline import Options, check
from coherlint.readers import read
from coherlint.rules.names.features import feature_names
from coherlint.rules.names.model import bundled
from coherlint.rules.names.ranking import PageNames
from coherlint.rules.page import Page
from coherlint.rules.registry import RULES

ONLY = "--select", "stale-name"
TYPO = "Set `retryTimout` here:\n\n    retryTimeout = 3\n"


def candidates(text, memo=None, **options):
    return check(read(text, "a.md", memo), "a.md", Options(["stale-name"], **options)).reported


@pytest.mark.parametrize(
    "text",
    [
        "Set «`retryTimout`» here:\n\n    retryTimeout = 3",
        "Set «`max_retries`» here:\n\n    max_retry = 3",
        "Pass «`--dry-rnu`» to see the plan:\n\n    deploy --dry-run",
        "Call «`client.conect()`» first:\n\n    client.connect()\n    client.send()",
        "## «HttpCleint»\n\n`HttpClient` sends requests:\n\n    client = HttpClient()",
        "# A\n\nUse a `RequestQueue`:\n\n    RequestQueue()\n\n# B\n\nThe «`ReqestQueue`» is lazy.",
        "Set `max_items` here:\n\n    min_items = 3",
        "Set `user_names` here:\n\n    user_name = 3",
        "Set `port_number1` here:\n\n    port_number2 = 3",
        "Use `max_retries`, not `max_retry`:\n\n    max_retry = 3",
        "Set `max_retries`.\n\n# B\n\n    max_retry = 3",
        "All `ItemReaders` are lazy:\n\n    class ItemReader(Reader):\n        ItemReader.lazy",
        "Read the `timeout` property:\n\n    client.getTimeout()",
        "Set `retryTimout` here:\n\n    retryTimout = retryTimeout",
    ],
)
def test_just_the_marked_words_are_reported(text):
    assert marked("stale-name", text) == text


@pytest.mark.parametrize(
    ("filename", "text"),
    [
        ("a.rst", "Set «``retryTimout``» here::\n\n   retryTimeout = 3"),
        ("a.rst", "Call «:meth:`Pool.aquire`»:\n\n.. code-block:: python\n\n   Pool.acquire()"),
        ("a.rst", "See :ref:`retryTimout`::\n\n   retryTimeout = 3"),
        ("a.adoc", "Set «`+retryTimout+`» here:\n\n[source,js]\n----\nretryTimeout = 3\n----"),
    ],
)
def test_other_formats(filename, text):
    assert marked("stale-name", text, filename) == text


def test_snapshot(rule_snapshot):
    rule_snapshot("stale-name", RULES["stale-name"].example)


def test_a_finding_shows_both_places(linter):
    text = "Pass `--dry-rnu` to see the plan:\n\n    deploy --dry-run"
    (finding,) = linter.with_rules(select=["stale-name"]).check(text).findings
    assert finding.message == 'This says "--dry-rnu", but the code on line 3 has "--dry-run".'
    assert (finding.related.start.line, finding.related.start.column) == (3, 14)


def test_its_fix_replaces_the_name_but_not_within_a_quotation(linter):
    def fix(lead_in):
        text = f"{lead_in}:\n\n    max_retry = 3"
        (finding,) = linter.with_rules(select=["stale-name"]).check(text).findings
        return finding.fix

    plain = fix("Set `max_retries`")
    assert [edit.text for edit in plain.edits] == ["`max_retry`"] and not plain.safe
    assert fix('It says "set `max_retries` first"') is None


def test_a_heading_is_fixed():
    text = "## HttpCleint\n\n`HttpClient` sends requests:\n\n    client = HttpClient()\n"
    assert fixed("stale-name", text, unsafe=True) == text.replace("Cleint", "Client")


def test_an_accepted_name_is_left_alone():
    assert candidates(TYPO) and not candidates(TYPO, accepted=("retryTimout",))


def test_a_name_that_the_source_has_is_doubted_less(project):
    def score(source):
        project.write("main.js", source)
        project.commit()
        (finding,) = project.run(*ONLY, "--format", "json").files["a.md"]["findings"]
        return finding["score"]

    project.git("init")
    project.write("a.md", "Set `retryTimout` here:\n\n    retryTimeout = 3\n")
    assert score("retryTimeout") < score("retryTimeout, retryTimout")


def test_a_misspelling_is_found_by_another_page_unless_a_file_has_it(project):
    project.git("init")
    project.write("a.md", "Call `createConnnection` first.\n")
    project.write("b.md", "# API\n\nUse `createConnection` once.\n")
    project.commit()
    assert 'the text in b.md:3 has "createConnection"' in project.run(*ONLY).out
    project.write("main.js", "createConnnection()")
    project.commit()
    assert project.places(*ONLY) == []


def test_a_misspelling_is_found_by_a_far_section(project):
    between = "".join(f"# Part {letter}\n\nText.\n\n" for letter in "ABCDEFGH")
    project.git("init")
    project.write("a.md", f"Call `createConnnection`.\n\n{between}    createConnection()\n")
    project.commit()
    assert 'on line 35 has "createConnection"' in project.run(*ONLY).out


def test_the_bundled_trees_have_the_features_of_the_code():
    (pair, *_) = PageNames(Page(read(TYPO, "a.md"), "a.md"), {}).pairs(0).pairs
    assert feature_names(pair) == bundled().forest.trees.features


@pytest.mark.parametrize("seed", range(5))
def test_findings_do_not_depend_on_earlier_texts(seed):
    parts = [
        TYPO,
        "Use `retryTimout`.\n",
        "    retryTimeout\n",
        "`ReqestQueue`\n",
        "`RequestQueue`\n",
    ]
    chance, memo, counts = random.Random(seed), Memo(), set()
    for _ in range(12):
        text = "\n# A\n\n".join(chance.choices(parts, k=chance.randint(1, 5)))
        found = candidates(text, memo, sensitivity="high")
        assert found == candidates(text, sensitivity="high")
        counts.add(len(found))
        memo.forget_unused()
    assert len(counts) > 1


@pytest.mark.parametrize(
    "text",
    [
        " ".join(f"`name_{n}x.b`" for n in range(3000)),
        "`" + "a-" * 50_000 + "`\n\n    " + "a_" * 50_000,
        "# " + "aB_" * 20_000 + "\n\n`é_ü` `___` `\\n`\n\n```\n```",
    ],
    ids=["many names", "long names", "odd names"],
)
def test_hostile_pages_are_quick(text):
    start = time.process_time()
    candidates(text)
    assert time.process_time() - start < 10
