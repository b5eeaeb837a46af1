import pytest

from pages import LONG, REPEAT, SLIP, TWICE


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
        ("Write this:\n\n    <!-- coherlint-disable-file -->\n\n{a}", [5]),
        ("- Write this:\n\n      <!-- coherlint-disable-file -->\n\n{a}", [5]),
        ("1.  Step.\n\n    <!-- coherlint-disable-next -->\n    {a}\n\n{b}", [6]),
        ("<!-- coherlint-disable-next -->\n| A |\n|---|\n\n{a}", [5]),
        ("<!-- coherlint-disable-next -->\n# Title\n\n{a}\n\n{b}", [6]),
        ("[//]: # (coherlint-disable-file)\n\n{a}", []),
        ('[comment]: <> "coherlint-disable-next repeated"\n\n{a}\n\n{b}', [5]),
        ("% coherlint-disable-next\n{a}\n\n{b}", [4]),
        ("Write `<!-- coherlint-disable-file -->` there.\n\n{a}", [3]),
    ],
)
def test_comments_suppress_what_they_name(linter, template, lines):
    text = template.format(a=f"{TWICE} {TWICE}", b=f"{LONG} {LONG}")
    report = linter.with_rules(select=["repeated"]).check(text)
    assert [finding.start.line for finding in report.findings] == lines


@pytest.mark.parametrize("scope", ["-next", "-file", ""])
@pytest.mark.parametrize(
    ("rule", "count"),
    [("garbled", 0), ("grammar", 0), ("truncated", 0), ("off-topic", 1), ("repeated", 1)],
)
def test_a_comment_hides_the_models_finding_under_a_related_rule(linter, scope, rule, count):
    report = linter.check(f"<!-- coherlint-disable{scope} {rule} -->\n{SLIP}")
    assert len(report.findings) == count


def test_an_exact_finding_needs_its_own_rule_named(linter):
    assert linter.check("<!-- coherlint-disable-next grammar -->\nIt is the the job.").findings


def test_a_rule_that_is_enabled_again_is_not_hidden_by_a_related_one(linter):
    (finding,) = linter.check(SLIP).findings
    text = f"<!-- coherlint-disable -->\n\n<!-- coherlint-enable {finding.rule} -->\n\n{SLIP}"
    assert linter.check(text).findings


def test_a_misspelt_comment_is_reported_and_suppresses_nothing(linter):
    report = linter.check(
        f"<!-- coherlint-disable repeted -->\n<!-- coherlint-disabel -->\n{REPEAT}"
    )
    assert len(report.findings) == 1
    assert [notice.message for notice in report.notices] == [
        "unknown rule 'repeted'; did you mean 'repeated'?",
        "unknown comment 'coherlint-disabel'; did you mean 'coherlint-disable'?",
    ]


@pytest.mark.parametrize(
    "page",
    [
        "<Note>\n  {{/* coherlint-disable-next */}}\n  {a}\n</Note>",
        "<Note>{{ /* coherlint-disable-next */ }}{a}</Note>",
        "<Tabs>\n  <Tab>\n    <Note>\n      {{/* coherlint-disable-next */}}\n\n      {a}\n    </Note>\n  </Tab>\n</Tabs>",
    ],
)
def test_comments_hold_inside_a_component(linter, page):
    text = page.format(a=f"{TWICE} {TWICE}")
    assert linter.check(text.replace("coherlint-", ""), "a.mdx").findings
    report = linter.check(text, "a.mdx")
    assert (report.findings, report.notices) == ([], [])


@pytest.mark.parametrize(
    "text",
    [
        "<!-- coherlint-enable -->",
        "// coherlint-disable-file",
        "<table>\n<!-- coherlint-disable-file -->\n</table>",
    ],
)
def test_a_directive_that_cannot_take_effect_says_so(linter, text):
    report = linter.check(f"{text}\n\n{REPEAT}")
    (notice,) = report.notices
    assert "has no effect" in notice.message and len(report.findings) == 1


def test_the_next_part_may_be_code_but_must_be_there(linter):
    comment = "<!-- coherlint-disable-next -->\n"
    report = linter.check(f"{comment}```\ncode\n```\n\n{REPEAT}\n{comment}")
    assert [notice.start.line for notice in report.notices] == [10] and len(report.findings) == 1
