"""`--fix` on real files."""

import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from coherlint.cli import fixing

FAULTY = "# Café\n\nThe relay reads the the file. It waits for the the worker.\n\nThere are two ways:\n\n- a\n- b\n- c\n"
FIXED = FAULTY.replace("the the", "the")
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


def test_suppressed_accepted_and_untouched_findings_are_not_fixed(project):
    def page(*faults):
        return "".join(f"# {n}\n\n{fault}\n\n" for n, fault in enumerate(faults))

    project.git("init")
    project.write("a.md", page("It waits for the the worker."))
    project.run("--write-baseline", "base.json")
    old = ["It waits for the the worker.", "It needs the the answer."]
    project.write("a.md", page(*old))
    project.commit()
    new = ["<!-- coherlint-disable-next -->\nIt is in the the queue.", "It has the the key."]
    project.write("a.md", page(*old, "Some words.", *new))
    project.run("--fix", "--diff", "HEAD", *EXACT)
    assert Path("a.md").read_text() == page(*old, "Some words.", new[0], "It has the key.")
    project.run("--fix", "--baseline", "base.json", *EXACT)
    assert "the the worker" in (text := Path("a.md").read_text()) and "needs the answer" in text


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


@pytest.mark.posix
def test_a_hook_with_staged_fixes_refuses_the_commit_until_the_fix_is_staged(project):
    def commit():
        return subprocess.run(["git", "commit", "-m", "page"], capture_output=True).returncode

    project.git("init")
    hook = f'#!/bin/sh\nexec "{sys.executable}" -m coherlint --staged --fix\n'
    project.write(".git/hooks/pre-commit", hook).chmod(0o755)
    page = project.write("a.md", "# Keys\n\nUse the the key to sign it.\n")
    project.git("add", ".")
    assert commit() == 1 and "the the" not in page.read_text()
    assert commit() == 1
    project.git("add", ".")
    assert commit() == 0


@pytest.mark.parametrize(
    ("settings", "options", "status"),
    [("staged = true", [], 1), ("", ["--staged"], 1), ("", ["--staged", "--exit-zero"], 0)],
)
def test_a_fault_that_is_still_staged_counts_as_a_finding(project, settings, options, status):
    project.git("init")
    project.write("coherlint.toml", settings)
    page = project.write("a.md", "Use the the key to sign it.\n")
    project.git("add", ".")
    assert project.run("--fix", *options).status == status and "the the" not in page.read_text()
