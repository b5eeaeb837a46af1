import json

import pytest

from pages import CLEAN, MENDED, REPEAT, SECOND_REPEAT, TWICE


def test_a_baseline_survives_moves_and_rewrapping_but_hides_nothing_new(project, monkeypatch):
    project.write("docs/a.md", REPEAT)
    assert project.run("--write-baseline", "base.json").status == 0
    project.write("coherlint.toml", 'baseline = "base.json"')
    project.write("docs/a.md", CLEAN + "\n" + REPEAT.replace(" after ", "\r\nafter "))
    monkeypatch.chdir("docs")
    assert project.run().out == "No findings in 1 file. The baseline hides 1 finding.\n"
    project.write("docs/a.md", REPEAT + SECOND_REPEAT + f"\n# Again\n\n{TWICE} {TWICE}\n")
    assert project.places() == ["a.md:7", "a.md:11"]


def test_writing_a_baseline_for_some_files_keeps_the_others(project):
    for name in ("a.md", "b.md", "c.md", "d.md"):
        project.write(name, REPEAT)
    project.run("--write-baseline", "base.json")
    project.write("a.md", MENDED)
    project.write("b.md", b"\0\1")
    (project.root / "d.md").unlink()
    assert project.run("--write-baseline", "base.json", "a.md", "b.md").status == 2
    assert list(json.loads((project.root / "base.json").read_bytes())["files"]) == ["b.md", "c.md"]


def test_a_failed_write_leaves_the_old_baseline_whole(project, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    project.write("a.md", REPEAT)
    project.run("--write-baseline", "base.json")
    project.write("a.md", MENDED)
    before = {path: path.read_bytes() for path in project.root.iterdir()}
    monkeypatch.setattr("os.fsync", full)
    assert "No space left" in project.run("--write-baseline", "base.json").err
    assert {path: path.read_bytes() for path in project.root.iterdir()} == before


@pytest.mark.parametrize("option", ["--baseline", "--write-baseline"])
@pytest.mark.parametrize(
    "content", [REPEAT, '{"version": 9}', '{"version": 1, "files": [1]}', "[]"]
)
def test_another_file_is_neither_taken_for_a_baseline_nor_overwritten(project, option, content):
    path = project.write("other.md", content)
    result = project.run(option, "other.md")
    assert (result.status, result.err.count("\n"), path.read_text()) == (2, 1, content)
