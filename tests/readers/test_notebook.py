import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coherlint.document import Edit
from coherlint.readers import read
from pages import MENDED, REPEAT, TWICE, notebook

CELLS = ["# Café 🌱", ("code", 'print("a")'), REPEAT]


def sources(text):
    return ["".join(cell["source"]) for cell in json.loads(text)["cells"]]


def test_a_finding_has_its_cell_and_its_place_in_the_json(project):
    text = notebook(CELLS)
    project.write("a.ipynb", text)
    (finding,) = project.run("--format", "json").files["a.ipynb"]["findings"]
    line = text.splitlines()[finding["start"]["line"] - 1]
    start, end = finding["start"]["column"] - 1, finding["end"]["column"] - 1
    assert (finding["cell"], line[start:end], start) == (3, TWICE, line.rindex(TWICE))
    assert finding["message"] == "This sentence repeats the one in cell 3."


def test_the_terminal_shows_the_cells_text(project):
    project.write("a.ipynb", notebook(['Run "it" (twice.'], indent=None))
    rows = project.run("--select", "unbalanced").out.splitlines()
    assert rows[0].endswith("(cell 1)")
    assert rows[2:4] == [' cell 1 | Run "it" (twice.', "        |          ^"]


@pytest.mark.parametrize("as_lists", [True, False])
@pytest.mark.parametrize("style", [{}, {"indent": None}, {"ensure_ascii": False}])
def test_a_fix_changes_nothing_but_its_edit(project, as_lists, style):
    def saved(cells):
        return notebook(cells, as_lists, **style).replace("\n", "\r\n").encode()

    path = project.write("a.ipynb", saved(CELLS))
    assert project.run("--fix", "--unsafe-fixes").status == 0
    assert path.read_bytes() == saved([*CELLS[:2], MENDED])


def test_a_copy_in_the_next_cell_is_deleted_and_every_cell_stays(project):
    path = project.write("a.ipynb", notebook([TWICE, f"{TWICE}\n\nRenew them online.", TWICE[:6]]))
    project.run("--fix", "--unsafe-fixes", "--select", "repeated")
    assert [text.strip() for text in sources(path.read_text())] == [
        TWICE,
        "Renew them online.",
        TWICE[:6],
    ]


def test_code_cells_are_code_blocks(linter):
    def rules(*cells):
        return [f.rule for f in linter.check(notebook(cells), "a.ipynb").findings]

    lead_in = "# Jobs\n\nSet `max_retries` with the following command:"
    assert rules(lead_in) == ["dead-reference"]
    assert rules(lead_in, ("code", "")) == []
    assert rules(lead_in, ("code", "max_retry = 3")) == ["stale-name"]


def test_what_a_cell_leaves_open_ends_with_it():
    document = read(notebook(["One\n\n```", "Two <!--", ("raw", "No."), "Three -->"]), "a.ipynb")
    assert [s.text for s in document.sentences] == ["One", "Two <!--", "Three -->"]


def test_running_a_notebook_is_no_change_to_its_prose(project):
    cells = ["Tokens expire after a month.", ("code", "x"), f"{TWICE} {TWICE}"]
    project.write("a.ipynb", notebook(cells, indent=None))
    project.git("init")
    project.commit()
    project.write("a.ipynb", notebook(cells, output="Done."))
    assert project.places("--diff", "HEAD") == []
    project.write("a.ipynb", notebook([*cells[:2], f"{cells[2]} Renew them."]))
    assert len(project.places("--diff", "HEAD")) == 1


def test_outputs_do_not_count_toward_the_limit_on_text(project, monkeypatch):
    text = notebook(CELLS, output="x" * 11_000_000)
    path = project.write("a.ipynb", text)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    assert len(project.places("--stdin-filename", "b.ipynb")) == 1
    assert (
        project.run("--fix", "--unsafe-fixes").status == 0
        and sources(path.read_text())[2] == MENDED
    )
    project.write("a.ipynb", notebook(["x" * 11_000_000]))
    assert "a.ipynb: larger than the limit of 10 MB" in project.run().err


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "the file is empty"),
        (notebook(CELLS)[:60], "its JSON is broken at line"),
        ('{"cells": [\n<<<<<<< HEAD\n', "a merge conflict at line 2"),
        ("version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
        ("[" * 100_000, "nested too deep"),
        ("[]", "no list of cells"),
        ('{"nbformat": 3, "worksheets": []}', "format is 3"),
        ('{"cells": [1]}', "cell 1 has no cell_type"),
        ('{"cells": [{"cell_type": "code", "source": [1]}]}', "source of cell 1"),
    ],
    ids=lambda value: value[:20],
)
def test_a_damaged_notebook_is_named_with_the_cause(project, text, cause):
    project.write("a.ipynb", text)
    result = project.run()
    assert result.status == 2 and "a.ipynb: " in result.err and cause in result.err


texts = st.text(st.sampled_from([*'ab "\\\n\t/,é🌱\u2028']), max_size=12)


@settings(derandomize=True, deadline=None, max_examples=400, database=None)
@given(st.lists(texts, min_size=1, max_size=3), texts, st.booleans(), st.booleans(), st.data())
def test_any_edit_of_a_cell_gives_that_edit_in_the_json(cells, new, as_lists, is_ascii, data):
    cells = [text or "a" for text in cells]
    source = read(notebook(cells, as_lists, ensure_ascii=is_ascii), "a.ipynb").source
    at = data.draw(st.integers(0, len(cells) - 1))
    start, end = sorted(data.draw(st.integers(0, len(cells[at]))) for _ in range(2))
    edit = Edit(source.cells[at].start + start, source.cells[at].start + end, new)
    assert source.span(source.range(edit.start, edit.end)) == edit[:2]
    cells[at] = cells[at][:start] + new + cells[at][end:]
    assert sources(source.edited([edit]).text) == cells
