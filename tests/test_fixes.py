import pyromark
import pytest

from coherlint.document import Source
from coherlint.fixes import suppression_fixes, to_repair
from coherlint.rules.registry import RULES

A = "The scheduler retries each failed job three times before it gives up."
B = "It then writes a line to the log."
NEXT = "<!-- coherlint-disable-next repeated -->"


def applied(text, fix):
    source = Source(text)
    return source.edited(to_repair(fix, source).edits).original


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
        ("> {a}\n> {a}\n", "> {a}\n"),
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


def test_applying_an_order_moves_sentences_with_their_markup(linter):
    def marked(text):
        return "> " + text.replace("two files", "[two\n> files](x)").replace("public", "*public*")

    text = marked(RULES["out-of-order"].example)
    (finding,) = linter.with_rules(sensitivity="high").check(text).findings
    assert applied(text, finding.fix) == marked(RULES["out-of-order"].fixed)
