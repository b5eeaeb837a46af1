"""What works for Markdown works for the other formats."""

import io
import re
import subprocess
import sys

import pytest

import pages
from coherlint import InputError
from coherlint.fixes import apply_fixes, suppression_fixes
from coherlint.readers import read
from pages import CUT_OFF, MENDED, REPEAT, SECOND_REPEAT, SLIPPED, TWICE


def converted(markdown, name):
    if not name.endswith(".tex"):
        return pages.converted(markdown, name)
    return re.sub("`(.*?)`", r"\\verb|\1|", re.sub("(?m)^# (.*)", r"\\section{\1}", markdown))


NAMES = ["a.rst", "a.adoc", "a.ipynb", "a.tex"]
each_format = pytest.mark.parametrize("name", NAMES)


@each_format
def test_the_findings_and_scores_are_those_of_markdown(linter, name):
    def found(name):
        page = converted("\n".join([SLIPPED, REPEAT, CUT_OFF]), name)
        return [(f.rule, f.text, f.score) for f in linter.check(page, name).findings]

    assert len(found("a.md")) == 3 and found(name) == found("a.md")


@each_format
def test_a_walk_standard_input_a_baseline_and_a_fix(project, monkeypatch, name):
    path = project.write(f"docs/{name}", text := converted(REPEAT, name))
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    assert project.places() == project.places("--stdin-filename", f"docs/{name}") != []
    assert project.places() == project.places("--no-cache")
    project.run("--write-baseline", "base.json")
    assert project.places("--baseline", "base.json") == []
    assert project.run("--fix", "--unsafe-fixes").status == 0
    assert path.read_text() == converted(MENDED, name)


@each_format
def test_only_what_is_staged_is_reported(project, name):
    steady = REPEAT + "\n# Beds\n\nWater them daily.\n"
    project.write(name, converted(steady, name))
    project.git("init")
    project.commit()
    project.write(name, converted(steady + SECOND_REPEAT, name))
    project.git("add", "-A")
    assert project.places("--staged") == project.places()[1:] != []


@pytest.mark.parametrize(
    ("name", "text"),
    [
        *((name, converted(REPEAT, name)) for name in NAMES),
        ("a.rst", f"- One.\n\n  #. {TWICE} {TWICE}\n  #. Two.\n"),
        ("a.rst", f"Yes.\n\n.. note:: {TWICE}\n   {TWICE}\n"),
        ("a.adoc", f"= T\n:toc:\n\n. One.\n\n. {TWICE} {TWICE}\n"),
        ("a.adoc", f"NOTE: {TWICE} {TWICE}\n"),
        ("a.tex", f"\\begin{{document}}\n\\section{{A}}\\label{{a}}\n{TWICE} {TWICE}\n"),
        ("a.tex", f"\\begin{{itemize}}\n  \\item {TWICE} {TWICE}\n\\end{{itemize}}\n"),
        ("a.tex", f"\\begin{{itemize}}\\item One. \\item {TWICE} {TWICE}\\end{{itemize}}\n"),
        ("a.tex", f"It works.\\footnote{{{TWICE} {TWICE}}} It is free.\n"),
    ],
)
def test_a_comment_suppresses_a_finding_and_leaves_the_page_as_it_was(linter, name, text):
    def shape(text):
        document = read(text, name)
        return [s.text for s in document.sentences], [len(x.items) for x in document.lists]

    report = linter.check(text, name)
    fixes = [*suppression_fixes(report.findings[0], text, name)]
    assert len(fixes) == 2
    for fix in fixes:
        after = apply_fixes(report.source, name, [fix])[0].text
        again = linter.check(after, name)
        assert (again.findings, again.notices, shape(after)) == ([], [], shape(text))
        assert ("= T\n:toc:" in after) == ("= T\n:toc:" in text)


def test_a_link_is_checked_against_a_page_of_another_format(project):
    project.write("b.ipynb", converted(MENDED, "b.ipynb"))
    project.write("c.adoc", "= Pots\n\n[#clay]\n== Kinds\n\nSome are clay.\n")
    project.write("a.md", "See [it](b.ipynb#Tokens).\n\nOr see [this](b.ipynb#Keys).\n")
    project.write("d.adoc", "See xref:c.adoc#clay[it].\n\nOr see <<c.adoc#tin,this>>.\n")
    assert project.places("--select", "dead-reference") == ["a.md:3", "d.adoc:3"]


@pytest.mark.parametrize("name", ["paper.typ", "page.HTML", "main.py", "a.c++", "Dockerfile"])
def test_a_named_file_of_another_kind_is_refused(project, name):
    project.write(name, REPEAT)
    result = project.run(name)
    assert result.status == 2 and f"{name}: " in result.err and "not supported" in result.err


@pytest.mark.parametrize("name", ["README", "COMMIT_EDITMSG", "letter.text", "NEWS-1.2"])
def test_a_name_that_tells_of_no_format_is_plain_text(project, name):
    project.write(name, REPEAT)
    assert project.places(name) == [f"{name}:3"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.rst", "- " * 101 + "Deep."),
        ("a.rst", "".join(f"{' ' * n}.. note::\n\n" for n in range(101))),
        ("a.adoc", "".join("=" * n + "\n\n" for n in range(4, 110))),
        ("a.tex", "\\begin{quote}" * 101 + "Deep." + "\\end{quote}" * 101),
        ("a.tex", "\\emph{" * 101 + "Deep." + "}" * 101),
        ("a.tex", "\\footnote{" * 500 + "Deep." + "}" * 500),
        ("a.tex", "\\caption{" * 99 + "\\section{" + "\\emph{" * 99 + "}" * 199),
        ("a.ipynb", converted("> " * 101 + "Deep.", "a.ipynb")),
    ],
    ids=lambda value: value[:9],
)
def test_deep_nesting_is_refused(name, text):
    with pytest.raises(InputError, match="nested more than 100 deep"):
        read(text, name)


def test_markdown_imports_no_other_parser():
    code = (
        "import sys, coherlint.readers as r; r.read('Yes.');"
        "print([m for m in sys.modules if m.startswith('coherlint.readers.') and m.count('.') > 2"
        " and 'markdown' not in m])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
