"""`--fix` on real files."""

import os
import stat
import subprocess
from pathlib import Path

import pytest

from coherlint.cli import fixing

FAULTY = "# Café\n\nThe relay reads the the file. It needs a answer.\n\nThere are two ways:\n\n- a\n- b\n- c\n"
FIXED = FAULTY.replace("the the", "the").replace("a answer", "an answer")
EXACT = ("--select", "garbled,grammar,miscount", "--format", "concise")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_only_the_bytes_of_the_edits_change(project, encoding, line_end):
    def saved(text):
        return ("\ufeff" * (encoding == "utf-16-be") + text.replace("\n", line_end) + "\n").encode(
            encoding
        )

    page = project.write("a.md", saved(FAULTY))
    result = project.run("--fix", *EXACT)
    assert (result.status, result.places, page.read_bytes()) == (1, ["a.md:5"], saved(FIXED))


def test_unsafe_fixes_need_their_option_or_setting_and_a_second_run_changes_nothing(project):
    page = project.write("a.md", FAULTY)
    project.write("coherlint.toml", "unsafe-fixes = true")
    project.run(*EXACT)
    assert page.read_text() == FAULTY
    assert project.run("--fix", *EXACT).status == 0
    assert page.read_text() == FIXED.replace("two", "three")
    written = page.stat().st_mtime_ns
    assert project.run("--fix", *EXACT).err == "" and page.stat().st_mtime_ns == written


@pytest.mark.posix
def test_permissions_and_links_are_kept(project):
    page = project.write("real/a.md", FAULTY)
    page.chmod(0o640)
    Path("link.md").symlink_to(page)
    project.run("--fix", *EXACT, "link.md")
    assert Path("link.md").is_symlink() and page.read_text() == FIXED
    assert stat.S_IMODE(page.stat().st_mode) == 0o640 and list(page.parent.iterdir()) == [page]


@pytest.mark.posix
@pytest.mark.parametrize(
    ("prepare", "cause"),
    [
        (lambda: os.link("a.md", "copy"), "hard links"),
        (lambda: Path("a.md").chmod(0o444), "read-only"),
    ],
)
def test_a_file_that_cannot_be_replaced_safely_is_left_with_its_findings(project, prepare, cause):
    page = project.write("a.md", FAULTY)
    prepare()
    result = project.run("--fix", *EXACT)
    assert (result.status, len(result.places), page.read_text()) == (2, 3, FAULTY)
    assert cause in result.err


def test_a_file_that_changes_meanwhile_is_not_written(project, monkeypatch):
    def edit_meanwhile(*arguments):
        page.write_text("Newer text.")
        return fix_all(*arguments)

    page, fix_all = project.write("a.md", FAULTY), fixing.fix_all
    monkeypatch.setattr(fixing, "fix_all", edit_meanwhile)
    assert "changed during the check" in project.run("--fix", *EXACT).err
    assert page.read_text() == "Newer text." and list(project.root.iterdir()) == [page]


@pytest.mark.parametrize("text", [FAULTY, FAULTY.replace("\n", "\r\n"), "It is\tthe the end."])
def test_a_dry_run_prints_a_diff_that_gives_the_same_file(project, text):
    page = project.write("my docs/a.md", text)
    result = project.run("--fix", "--dry-run", *EXACT)
    assert (result.status, page.read_bytes()) == (1, text.encode())
    subprocess.run(["git", "apply"], input=result.out.encode(), check=True)
    assert (
        page.read_bytes()
        == text.replace("the the", "the").replace("a answer", "an answer").encode()
    )


def test_suppressed_accepted_and_untouched_findings_are_not_fixed(project):
    def page(*faults):
        return "".join(f"# {n}\n\n{fault}\n\n" for n, fault in enumerate(faults))

    project.git("init")
    project.write("a.md", page("It waits for the the worker."))
    project.run("--write-baseline", "base.json")
    old = ["It waits for the the worker.", "It needs a answer."]
    project.write("a.md", page(*old))
    project.commit()
    new = ["<!-- coherlint-disable-next -->\nIt is is late.", "It has to to wait."]
    project.write("a.md", page(*old, "Some words.", *new))
    project.run("--fix", "--diff", "HEAD", *EXACT)
    assert Path("a.md").read_text() == page(*old, "Some words.", *new).replace("to to", "to")
    project.run("--fix", "--baseline", "base.json", *EXACT)
    assert "the the" in (text := Path("a.md").read_text()) and "an answer" in text


def test_staged_fixes_the_work_tree_unless_it_has_other_changes(project):
    project.git("init")
    page = project.write("a.md", FAULTY)
    project.git("add", ".")
    project.write("a.md", FAULTY + "\nMore.\n")
    result = project.run("--fix", "--staged", *EXACT)
    assert result.status == 2 and "unstaged changes" in result.err and "the the" in page.read_text()
    project.write("a.md", FAULTY)
    assert "stage it again" in project.run("--fix", "--staged", *EXACT).err
    assert page.read_text() == FIXED
