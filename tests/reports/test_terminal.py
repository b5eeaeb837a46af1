"""What is drawn for a terminal: excerpts, warnings and second places."""

import json
import os
import re
import subprocess
import sys
from itertools import pairwise
from random import Random

import pytest
from click import unstyle
from rich.cells import cell_len

from coherlint.document import Source
from coherlint.reports import reporter_class
from coherlint.reports.reporter import Tally
from coherlint.results import Report
from pages import CLEAN, REPEAT
from reporting import finding_at, scored

WORDS = (
    "a the key server replaces 東京 大きい都市 cafe\u0301 configuration [bold] :smile: 12".split()
)


def printed(source, findings, columns=100, form="full"):
    report, tally = Report("a.md", None, findings, source), Tally(selected={"repeated"})
    tally.add(report, False)
    reporter = reporter_class(form)("model", columns)
    return [*map(unstyle, [*reporter.page(report), *reporter.end(tally)])]


def underlined(rows, mark="^"):
    """The characters that have the mark beneath them."""
    return "".join(
        character
        for above, row in pairwise(rows)
        if re.fullmatch(r" +\| [-^ ]+", row)
        for at, character in enumerate(above)
        if row[cell_len(above[: at + 1]) - 1 :][:1] == mark and character != " "
    )


@pytest.mark.parametrize("seed", range(60))
def test_an_excerpt_fits_and_has_the_whole_fault_underlined(seed):
    rng = Random(seed)
    columns, gaps = rng.choice([40, 60, 80, 100]), " " * rng.choice([10, 60]) + "\t\n"
    words = [rng.choice(WORDS) + rng.choice(gaps) for _ in range(120)]
    source, first = Source("".join(words)), rng.randrange(90)
    start, end = (len("".join(words[:at])) for at in (first, first + rng.choice([1, 3, 25])))
    window = source.range(len("".join(words[: max(0, first - 20)])), len(source.text) - 1)
    rows = printed(source, [finding_at(source, start, end - 1, window=window)], columns)
    excerpt = rows[1 : rows.index("")]
    assert max(map(cell_len, excerpt)) <= columns
    assert underlined(excerpt) == "".join(source.text[start:end].split())


@pytest.mark.parametrize("columns", [60, 80, 100])
@pytest.mark.parametrize("fault", [(101, 105), (191, 200), (101, 201)])
def test_lines_of_a_hundred_columns_give_no_rows_of_one_word(columns, fault):
    source = Source(("word " * 19 + "ends.\n") * 3)
    rows = printed(source, [finding_at(source, *fault, window=source.range(0, 302))], columns)
    texts = [row.partition("|")[2] for row in rows if re.search(r"\|.*(word|ends)", row)]
    assert min(len(text.split()) for text in texts) > 4
    if columns > 60 and fault != (101, 201):
        assert len(texts) == 3


@pytest.mark.parametrize("between", [" ", " Far away." * 50 + " ", "\n" + "\nFar away.\n" * 20])
def test_the_second_place_is_shown_wherever_it_is(between):
    source = Source(f"It is first.{between}It is last.")
    end = len(source.text)
    rows = printed(source, [finding_at(source, end - 11, end, related=source.range(0, 12))])
    assert (underlined(rows, "-"), underlined(rows)) == ("Itisfirst.", "Itislast.")
    assert any("= The other copy is on line 1." in row for row in rows) and len(rows) < 16


def test_a_long_run_of_wide_characters_loses_none():
    source = Source("東京は大きい都市" * 40)
    rows = printed(source, [finding_at(source, 100, 220)], 60)
    assert underlined(rows) == source.text[100:220]
    assert max(map(cell_len, rows[: rows.index("")])) <= 60


def test_a_second_place_in_another_file_is_named():
    source, related = Source(CLEAN), Source("\n" * 50).range(40, 41)
    rows = printed(source, [finding_at(source, 11, 14, related=related, related_path="b.md")])
    assert "   = The other copy is in b.md:41." in rows and not underlined(rows, "-")


def test_a_headline_stays_whole_and_the_advice_is_the_findings_own():
    source, message = Source(CLEAN), "It is [bold]very[/bold] :smile: wrong. " * 5 + "Yes."
    advice = "Write [red]this[/red] :smile: \x1b[2J"
    rows = printed(source, [finding_at(source, 11, 14, message=message, advice=advice)], 60)
    assert rows[0] == f"a.md:3:1: repeated {message}"
    assert "   = Write [red]this[/red] :smile: \ufffd[2J" in rows


def test_wrapping_starts_no_line_with_a_workflow_command():
    reporter = reporter_class("heat_map")("model", 60)
    rows = [*map(unstyle, reporter.page(scored("It says" + " ::error::x" * 30 + ".")))]
    assert len(rows) > 5 and not any(row.lstrip().startswith("::") for row in rows)


def test_the_heat_map_shows_findings_outside_the_prose_and_what_was_skipped():
    report = scored("# A\n\nDie Tür ist nicht offen.\n\n## Empty\n")
    shown = " ".join(unstyle(" ".join(reporter_class("heat_map")("", 100).page(report))).split())
    assert "offen. [not checked: not in English] 5 0.00 ········ - Empty [empty-section] =" in shown


def test_warnings_are_named_in_each_format():
    source = Source(CLEAN)
    findings = [finding_at(source, 11, 14), finding_at(source, 15, 21, severity="warning")]
    headlines = ["a.md:3:1: repeated It is wrong.", "a.md:3:5: repeated warning: It is wrong."]
    summary = "2 findings in 1 file: 2 repeated. 1 is a warning, which does not fail the run."
    assert printed(source, findings, form="concise") == headlines
    assert {*headlines, summary} <= set(printed(source, findings))
    titles, counts, *_, last = printed(source, findings, form="statistics")
    assert (titles.split()[-1], counts.split()[-1], last) == ("warnings", "1", summary)
    counts = json.loads(*printed(source, findings, form="json_statistics"))
    assert counts["warnings"] == {"repeated": 1}


def _run(*arguments, **environment):
    script = "import atexit, sys; atexit.register(lambda: print('rich' in sys.modules)); import coherlint.__main__"
    command = [sys.executable, "-c", script, "--select", "unbalanced", *arguments]
    return subprocess.run(command, capture_output=True, env=os.environ | environment).stdout


@pytest.mark.parametrize(
    ("arguments", "draws"),
    [
        (["a.md"], True),
        (["clean.md"], False),
        *((["a.md", "--format", form], False) for form in ("concise", "json", "sarif")),
        (["a.md", "--format", "json", "--statistics"], False),
    ],
)
def test_only_a_run_with_something_to_draw_imports_rich(project, arguments, draws):
    project.write("a.md", "It has (one bracket.\n")
    project.write("clean.md", REPEAT)
    *report, imported = _run(*arguments).splitlines()
    assert report and imported == str(draws).encode()


def test_piped_output_does_not_depend_on_the_locale_or_the_terminal(project):
    project.write("a.md", "It is in 東京 and (has one bracket" + ", and more" * 20 + ".\n")
    odd = {"LC_ALL": "C", "PYTHONIOENCODING": "ascii", "COLUMNS": "30", "TERM": "dumb"}
    usual = _run(TERM="xterm-256color")
    assert usual == _run(**odd) and "東京".encode() in usual and b"\x1b" not in usual
