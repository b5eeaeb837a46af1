import json
from pathlib import Path

import pytest

from coherlint.document import Position, Range
from coherlint.project.baseline import Baseline, Entry
from coherlint.results import Finding
from pages import CLEAN, INTRUDER, MENDED, REPEAT, SECOND_REPEAT, SLIP, TWICE


def test_a_baseline_survives_moves_and_rewrapping_but_hides_nothing_new(project, monkeypatch):
    project.write("docs/a.md", REPEAT)
    assert project.run("--write-baseline", "base.json").status == 0
    project.write("coherlint.toml", 'baseline = "base.json"')
    project.write("docs/a.md", CLEAN + "\n" + REPEAT.replace(" after ", "\r\nafter "))
    monkeypatch.chdir("docs")
    assert project.run().out == "No findings in 1 file. The baseline hides 1 finding.\n"
    project.write("docs/a.md", REPEAT + SECOND_REPEAT + f"\n# Again\n\n{TWICE} {TWICE}\n")
    assert project.places() == ["a.md:7", "a.md:11"]
    assert project.places("--no-baseline") == ["a.md:3", "a.md:7", "a.md:11"]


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


@pytest.fixture
def accepted(project):
    project.write("a.md", REPEAT + "\nThe relay then reads the the file from its own folder.\n")
    project.run("--write-baseline", "base.json")
    project.write("coherlint.toml", 'baseline = "base.json"')
    return project


@pytest.mark.posix
def test_a_renamed_or_linked_page_keeps_its_entries_but_a_copy_gets_none(accepted):
    Path("a.md").rename("b.md")
    accepted.write("other.md", "")
    Path("link.md").symlink_to("b.md")
    assert accepted.run("link.md").status == accepted.run().status == 0
    assert "match" not in accepted.run().out
    accepted.write("c.md", Path("b.md").read_bytes())
    assert accepted.places() == ["c.md:3", "c.md:5"]
    accepted.run("--write-baseline", "base.json", "other.md")
    assert accepted.places() == ["c.md:3", "c.md:5"]


@pytest.mark.parametrize(
    ("sentence", "is_new"),
    [
        ("The relay then loads the the file from its own folder.", False),
        ("The relay reads the the file from its own folder.", False),
        ("The relay then writes the the log to its own folder.", True),
        ("The relay then reads a old file from its own folder.", True),
    ],
)
def test_one_changed_word_does_not_bring_a_finding_back(accepted, sentence, is_new):
    accepted.write("a.md", f"{REPEAT}\n{sentence}\n")
    assert accepted.places() == ["a.md:5"] * is_new


def test_an_exact_finding_takes_only_an_entry_of_its_own_rule(accepted):
    accepted.write("base.json", Path("base.json").read_text().replace('"garbled"', '"off-topic"'))
    assert accepted.places() == ["a.md:5"]


@pytest.mark.parametrize(
    ("rule", "is_new"),
    [
        *((rule, False) for rule in ("garbled", "grammar", "truncated", "off-topic")),
        ("leftover", True),
    ],
)
def test_the_models_finding_stays_accepted_under_another_name(project, rule, is_new):
    project.write("a.md", SLIP)
    project.run("--write-baseline", "base.json")
    content = json.loads(Path("base.json").read_text())
    (entry,) = content["files"]["a.md"]
    entry["rule"] = rule
    project.write("base.json", json.dumps(content))
    result = project.run("--baseline", "base.json")
    assert (result.status, "matches nothing" in result.out) == (is_new, is_new)


def models_finding(rule, text):
    place = Range(Position(1, 1), Position(1, 2))
    return Finding(rule, "", 0.1, *place, place, text, threshold=0.5)


def new_findings(accepted, found):
    entries = [Entry(f.fingerprint, f.rule, f.text) for f in accepted]
    return Baseline(Path("base.json"), {"a.md": entries}).match(Path("a.md"), found).new


@pytest.mark.parametrize(
    ("old", "new", "is_new"),
    [
        (("garbled", SLIP), ("grammar", SLIP.replace("each", "every")), False),
        (("off-topic", INTRUDER), ("grammar", INTRUDER.replace("the ", "")), True),
        (("off-topic", INTRUDER), ("weak-flow", f"{TWICE} {INTRUDER} {SLIP}"), False),
        (("weak-flow", f"{TWICE} {INTRUDER} {SLIP}"), ("off-topic", INTRUDER), False),
        (("weak-flow", f"{TWICE} {INTRUDER} {SLIP}"), ("garbled", SLIP), True),
        (("garbled", SLIP), ("weak-flow", f"{TWICE} {INTRUDER} {SLIP}"), True),
    ],
)
def test_a_changed_text_is_matched_only_among_related_rules(old, new, is_new):
    assert bool(new_findings([models_finding(*old)], [models_finding(*new)])) == is_new


def test_an_entry_goes_to_its_own_rule_first_and_excuses_one_finding():
    renamed, own = models_finding("grammar", SLIP), models_finding("garbled", SLIP)
    assert new_findings([own], [renamed, own]) == [renamed]


def test_writing_for_some_rules_keeps_the_entries_of_the_others(accepted):
    before = Path("base.json").read_bytes()
    accepted.run("--write-baseline", "base.json", "--select", "leftover")
    assert Path("base.json").read_bytes() == before


def test_entries_that_match_nothing_are_counted(accepted):
    accepted.write("a.md", REPEAT)
    assert "1 entry matches nothing" in accepted.run().out
    assert "match" not in accepted.run("--select", "repeated").out
    Path("a.md").unlink()
    accepted.write("b.md", CLEAN)
    assert "2 entries match nothing" in accepted.run("--format", "json").err


@pytest.mark.posix
def test_a_link_loop_is_one_line(project):
    project.write("a.md", REPEAT)
    Path("loop").symlink_to("loop")
    for path in ("loop", "loop/base.json"):
        result = project.run("--write-baseline", path)
        assert (result.status, result.err.count("\n")) == (2, 1) and "internal" not in result.err
