import re

import pyromark
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checks import exact_report
from checks import fixed as mended
from coherlint.document import Edit, Source
from coherlint.fixes import fix_all, sound_fixes, suppression_fixes
from coherlint.readers import read
from coherlint.results import Fix

A = "The scheduler retries each failed job three times before it gives up."
B = "It then writes a line to the log."
NEXT = "<!-- coherlint-disable-next repeated -->"


def applied(text, fix):
    source = Source(text)
    return source.edited(fix.edits).original


@pytest.fixture
def fixed(linter):
    def apply(template, title, filename="a.md"):
        text = template.format(a=A, b=B)
        repeats = linter.with_rules(select=["repeated"])
        (finding,) = repeats.check(text, filename).findings
        for fix in filter(None, [finding.fix, *suppression_fixes(finding, text, filename)]):
            if title in fix.title:
                result = applied(text, fix)
                assert repeats.check(result, filename).findings == []
                return result.replace(A, "{a}").replace(B, "{b}")
        return None

    return apply


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("{a} {a} {b}\n", "{a} {b}\n"),
        ("> {a}\n> {a}\n", None),
        ("> [!TIP]\n> {a}\n> {a}\n", "> [!TIP]\n> {a}\n"),
        ("{a}\n\n{a}\n\n{b}\n", "{a}\n\n{b}\n"),
        ("{a}\n\n{a} {b}\n", "{a}\n\n{b}\n"),
        ("{a} {b}\n\n{a} {b}", "{a} {b}"),
        ("- {a}\n- {a}\n- {b}\n", "- {a}\n- {b}\n"),
        ("{a} <!-- keep --> {a}\n", "{a} <!-- keep --> \n"),
        ("**{a} {a}**\n", None),
    ],
)
def test_deleting_a_repeat_leaves_the_rest(fixed, before, after):
    assert fixed(before, "Delete") == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("{b}\n{a} {a}", NEXT + "\n{b}\n{a} {a}"),
        ("1. {b}\n2. {a} {a}", "1. {b}\n2. " + NEXT + "\n   {a} {a}"),
        ("> - {a} {a}", "> - " + NEXT + "\n>   {a} {a}"),
        ("- [x] {a} {a}", "- [x] " + NEXT + " {a} {a}"),
    ],
)
def test_suppressing_here_keeps_the_markdown_as_it_renders(fixed, before, after):
    def rendered(text):
        html = pyromark.html(text, options=pyromark.Options.ENABLE_TASKLISTS)
        return "".join(html.replace(NEXT, "").split())

    assert fixed(before, "here") == after
    assert rendered(before) == rendered(after)


def test_comments_suit_the_file(fixed):
    assert fixed("{a} {a}", "here", "a.mdx") == "{/* coherlint-disable-next repeated */}\n{a} {a}"
    assert fixed("  {a} {a}", "here", "a.txt") == NEXT + "\n  {a} {a}"
    assert fixed("!!! note\n    {a} {a}", "here") == "!!! note\n    " + NEXT + "\n    {a} {a}"
    assert fixed("---\nt: 1\n---\n{a} {a}", "file") == (
        "---\nt: 1\n---\n\n<!-- coherlint-disable-file repeated -->\n{a} {a}"
    )


@pytest.mark.parametrize(
    "text",
    [
        '{a} <span class="warn">{a} {b}</span>',
        "{a} {a}[^1]\n\n[^1]: A note.",
        "{a} " + A.replace("scheduler", "[scheduler](jobs.md)"),
        "{a}\n\n!!! note\n    {a}\n",
        "{a}\n\n:::note\n{a}\n:::\n",
        "{a}\n\n<div>\n\n{a}\n\n</div>\n",
    ],
)
def test_a_repeat_is_not_deleted_with_markup_that_the_first_copy_lacks(fixed, text):
    assert fixed(text, "Delete") is None


def test_suppressing_in_a_file_keeps_its_title_first(fixed):
    assert (
        fixed("# T\n\n{a} {a}", "file")
        == "# T\n\n<!-- coherlint-disable-file repeated -->\n\n{a} {a}"
    )


def fix_of(text, old, new, after=0):
    start = text.index(old, after)
    return Fix("Mend it", (Edit(start, start + len(old), new),))


@pytest.mark.parametrize(
    ("old", "new"),
    [("jobs", "the"), ("late", "late)"), ("three", "four"), ("an", "a"), ("It", "# It")],
)
def test_a_fix_that_brings_a_fault_or_changes_the_rest_is_dropped(old, new):
    text = "It runs the jobs late with an error. There are three kinds:\n\n- a\n- b\n- c\n"
    harmless = fix_of(text, "runs", "starts")
    repairs = [fix_of(text, old, new), harmless]
    assert sound_fixes(read(text), "a.md", repairs) == {harmless}


def test_a_fault_that_was_there_does_not_count_against_a_fix():
    assert mended("garbled", "It (reads the the file.") == "It (reads the file."


def test_a_slip_in_every_copy_of_a_sentence_is_fixed():
    text = "It reads the the file again.\n\n" * 3
    assert mended(["garbled", "repeated"], text) == text.replace("the the", "the")


@pytest.mark.parametrize(
    "padding", ["", "```\n" + "x\n" * 600_000 + "```\n"], ids=["short", "long"]
)
def test_rejected_fixes_leave_tries_for_the_others(padding):
    part = "## Part\n\nIt runs the jobs late.\n\nIt waits for them.\n\n"
    text, starts = part * 80 + padding, range(0, 80 * len(part), len(part))
    bad = [fix_of(text, "jobs", "the", start) for start in starts]
    good = [fix_of(text, "waits", "looks", start) for start in starts]
    assert sound_fixes(read(text), "a.md", bad + good) == set(good)


PIECES = [
    "the",
    "the",
    "the",
    "a",
    "apple",
    "job",
    "to",
    "`the the`",
    "[the](u)",
    "[the job](v)",
    "**the**",
    "*a*",
    "<b>the</b>",
    "\n",
    "It ends.",
]
BLOCKS = [
    "{}",
    "- {}",
    "1. {}",
    "> {}",
    "# {}",
    "```\n{}\n```",
    "| {} |\n|---|",
    "!!! note\n    {}",
]
PAGES = st.lists(
    st.tuples(st.sampled_from(BLOCKS), st.lists(st.sampled_from(PIECES), min_size=2, max_size=9)),
    max_size=5,
)


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(PAGES)
def test_code_links_and_structure_survive_and_fixing_ends(blocks):
    def findings(text):
        return exact_report(text, "a.md", ["garbled", "grammar"]).findings

    def skeleton(text):
        html = pyromark.html(text, options=pyromark.Options.ENABLE_TABLES)
        return re.findall(r"(?s)<code>.*?</code>|<h1>.*?</h1>|<[^<>]+>", html)

    text = "\n\n".join(form.format(" ".join(words)) for form, words in blocks)
    fixed, _ = fix_all(Source(text), "a.md", findings(text), findings, True)
    assert skeleton(fixed.text) == skeleton(text)
    assert fix_all(fixed, "a.md", findings(fixed.text), findings, True)[1] == 0
