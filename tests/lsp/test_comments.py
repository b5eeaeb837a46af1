"""Where "Suppress here" puts its comment."""

import pytest

from coherlint.readers import reader_for, source_of
from coherlint_lsp.comments import comment_fixes
from pages import notebook

FAULT = "It is the the job."
RST = "Guide\n=====\n\nRun the tool.\n\n"


@pytest.fixture
def suppressed(linter):
    def apply(text, name, title="here"):
        exact = linter.with_rules(select=["garbled", "empty-section"])
        (finding,) = exact.check(text, name).findings
        (fix,) = (fix for fix in comment_fixes(finding, text, name, "") if title in fix.title)
        source = source_of(text, name)
        result = source.edited(fix.edits).original
        report = exact.check(result, name)
        assert (report.findings, report.notices) == ([], [])
        scope = "next" if title == "here" else "file"
        comment = reader_for(name).comment.replace(
            "{}", f"coherlint-disable-{scope} {finding.rule}"
        )
        return result.replace(comment, "§")

    return apply


@pytest.mark.parametrize(
    ("name", "page"),
    [
        ("a.rst", RST + "«§\n\n».. _setup:\n\nSetup\n-----\n"),
        ("a.rst", RST + "«§\n\n».. _a:\n.. _`b: c`:\n\n-----\nSetup\n-----\n"),
        ("a.rst", RST + "«§\n\n».. index::\n   single: setup\n\n.. _a:\n\nSetup\n-----\n"),
        ("a.rst", RST + f"«§\n\n».. _a:\n\n{FAULT}\n"),
        ("a.rst", RST + f"«§\n\n».. _a:\n\n.. note:: {FAULT}\n"),
        ("a.rst", RST + f".. _a: https://a.example\n\n«§\n\n»{FAULT}\n"),
        ("a.rst", RST + f".. _a:\n\n- «§\n\n  »{FAULT}\n- Stop.\n"),
        ("a.adoc", "= Guide\n\nRun it.\n\n«§\n»[[setup]]\n== Setup\n"),
        ("a.adoc", f"= Guide\n:toc:\n\n«§\n»[#a]\n.A title\n[NOTE]\n{FAULT}\n"),
        ("a.md", "# Guide\n\nRun it.\n\n«§\n\n»(setup)=\n## Setup\n"),
        ("a.md", f"# Guide\n\n«§\n\n»(setup)=\n\n{FAULT}\n"),
        ("a.md", '# Guide\n\nRun it.\n\n«§\n»<a id="setup"></a>\n\n## Setup\n'),
        ("a.md", f'# Guide\n\n«§\n»<a name="a"></a>\n{FAULT}\n'),
        ("a.md", f"# Guide\n\n«§\n»{{: .note}}\n{FAULT}\n"),
        ("a.md", f"# Guide\n\n«§\n»{{#a}}\n{FAULT}\n"),
        ("a.md", "# Guide\n\nRun it.\n\n«§\n»{#setup}\n## Setup\n"),
        ("a.md", f"Run it.\n{{: .note}}\n\n«§\n»{FAULT}\n"),
        ("a.md", f"«§\n»<!-- markdownlint-disable-next-line MD013 -->\n{FAULT}\n"),
        ("a.mdx", f"«§\n»{{/* prettier-ignore */}}\n{FAULT}\n"),
        ("a.md", f"«§\n\n»(top)=\n{FAULT}\n"),
        ("a.md", f'> «§\n> »<a id="a"></a>\n> {FAULT}\n'),
        ("a.adoc", f"* Run it.\n+\n«§\n»[[a]]\n{FAULT}\n* Stop.\n"),
        ("a.md", f"Write:\n\n    (setup)=\n\n«§\n»{FAULT}\n"),
    ],
)
def test_the_comment_goes_above_the_labels_of_its_place(suppressed, name, page):
    before, _, rest = page.partition("«")
    added, _, after = rest.partition("»")
    assert suppressed(before + after, name) == before + added + after


def test_the_comment_stays_in_its_cell(suppressed):
    assert '"§\\nIt is' in suppressed(notebook(["(a)=", FAULT], as_lists=False), "a.ipynb")


@pytest.mark.parametrize(
    ("name", "top"),
    [
        ("a.rst", ".. _guide:\n\nGuide\n=====\n"),
        ("a.md", "(guide)=\n# Guide\n"),
        ("a.md", "# Guide\n{: #guide}\n"),
        ("a.adoc", "[[guide]]\n= Guide\n"),
        ("a.adoc", "= Guide\nAnn Roe\n:toc:\n"),
    ],
)
def test_a_comment_for_the_file_leaves_the_title_whole(suppressed, name, top):
    assert top in suppressed(f"{top}\n{FAULT}\n", name, "in this file")
