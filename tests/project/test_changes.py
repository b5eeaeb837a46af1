"""`--diff` and `--staged`, with real git."""

import subprocess
import sys
from pathlib import Path

import pytest

from pages import CLEAN, MENDED, REPEAT, SECOND_REPEAT, TWICE


@pytest.fixture
def repository(project):
    project.git("init", "-b", "main")
    project.write("docs/old é.md", REPEAT + "\n" + CLEAN)
    project.commit()
    return project


def test_diff_reports_only_windows_that_a_change_touches(repository):
    assert repository.places("--diff", "HEAD") == []
    repository.write("docs/old é.md", REPEAT + "\n" + CLEAN + SECOND_REPEAT)
    repository.write("untracked.md", REPEAT)
    assert repository.places("--diff", "HEAD") == ["untracked.md:3", "docs/old é.md:15"]


def test_a_rename_or_new_line_ends_are_no_change(repository):
    repository.git("mv", "docs/old é.md", "docs/new.md")
    assert repository.places("--staged") == []
    repository.commit()
    repository.write("docs/new.md", (REPEAT + "\n" + CLEAN).replace("\n", "\r\n"))
    assert repository.places("--diff", "HEAD") == []


def test_deleting_the_line_between_two_copies_touches_them(repository):
    repository.write("a.md", f"{TWICE}\n# Between\n{TWICE}\n")
    repository.commit()
    repository.write("a.md", f"{TWICE}\n{TWICE}\n")
    assert repository.places("--diff", "HEAD") == ["a.md:2"]


BARE = "# Backups\n\nTo restore a backup, stop the service and then copy all archived\n"
QUEUE = "\n# Queue\n\nThe queue holds each job until a worker is free.\n"
WORKERS = "\n# Workers\n\nA worker always takes the oldest job first.\n"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (BARE + QUEUE + WORKERS, BARE + QUEUE + WORKERS.replace("always", "then")),
        (BARE + QUEUE, BARE + QUEUE + WORKERS),
        (BARE + QUEUE + WORKERS.replace(".", ""), BARE + QUEUE + WORKERS),
        (f"{BARE}\n{TWICE}\n\n{QUEUE}{WORKERS}", f"{BARE}\n{QUEUE}{WORKERS}"),
    ],
)
def test_an_untouched_paragraph_without_a_stop_is_not_blamed(repository, old, new):
    repository.write("a.md", old)
    repository.commit()
    repository.write("a.md", new)
    assert repository.places("a.md") == ["a.md:3"]
    assert repository.places("--diff", "HEAD") == []


def test_a_lead_in_that_lost_its_code_is_blamed(repository):
    repository.write("a.md", f"{BARE}\n```\nfiles\n```\n{QUEUE}{WORKERS}")
    repository.commit()
    repository.write("a.md", f"{BARE}\n{QUEUE}{WORKERS}")
    assert repository.places("--diff", "HEAD") == ["a.md:3"]


def test_diff_starts_where_the_branch_left(repository):
    repository.git("branch", "topic")
    repository.write("docs/old é.md", MENDED)
    repository.commit()
    repository.git("switch", "topic")
    assert repository.places("--diff", "main") == []


def test_staged_reads_the_index_and_not_the_working_tree(project, monkeypatch):
    project.git("init")
    project.write("docs/a.md", REPEAT)
    project.git("add", ".")
    project.write("docs/a.md", MENDED)
    project.write("docs/b.md", REPEAT)
    monkeypatch.chdir("docs")
    assert project.places("--staged") == ["a.md:3"]


@pytest.mark.parametrize("ref", ["nowhere", "--output=stolen"])
def test_an_unknown_ref_is_refused(repository, ref):
    result = repository.run(f"--diff={ref}")
    assert result.status == 2 and "git knows no commit" in result.err
    assert not (repository.root / "stolen").exists()


def test_diff_outside_a_repository_is_refused(project):
    result = project.run("--diff", "HEAD")
    assert result.status == 2 and "not a git repository" in result.err


def test_a_range_is_refused_with_what_to_write_instead(repository):
    assert "`--diff main`" in repository.run("--diff", "main...HEAD").err


def clone(repository, monkeypatch, *options):
    """The branch `topic` adds a repeat to a page that has one, while `main` goes on."""
    repository.git("config", "uploadpack.allowFilter", "true")
    repository.git("switch", "-c", "topic")
    repository.git("mv", "docs/old é.md", "docs/new.md")
    repository.write("docs/new.md", REPEAT + "\n" + CLEAN + SECOND_REPEAT)
    repository.commit()
    repository.git("switch", "main")
    repository.write("later.md", CLEAN)
    repository.commit()
    repository.git("clone", "-b", "topic", *options, repository.root.as_uri(), "../clone")
    monkeypatch.chdir("../clone")


def test_a_shallow_clone_says_how_to_get_a_merge_base(repository, monkeypatch):
    clone(repository, monkeypatch, "--depth=1", "--no-single-branch")
    result = repository.run("--diff", "origin/main")
    assert (result.status, result.out) == (2, "")
    assert "no merge base" in result.err and "git fetch --unshallow" in result.err


def test_a_blobless_clone_is_checked_without_fetching(repository, monkeypatch):
    monkeypatch.delenv("GIT_NO_LAZY_FETCH", raising=False)
    clone(repository, monkeypatch, "--filter=blob:none")
    packs = sorted(Path(".git/objects/pack").iterdir())
    assert "docs/new.md:15" in repository.places("--diff", "origin/main")
    assert sorted(Path(".git/objects/pack").iterdir()) == packs


def test_a_staged_page_that_is_gone_from_the_work_tree_is_checked(repository):
    page = repository.write("site/a.md", REPEAT)
    repository.git("add", ".")
    page.unlink()
    page.parent.rmdir()
    assert (
        repository.places("--staged")
        == repository.places("--staged", "site/a.md")
        == ["site/a.md:3"]
    )
    assert "no such file" in repository.run("--staged", "site/b.md").err


@pytest.mark.posix
def test_a_hook_in_a_linked_work_tree_sees_the_staged_page(repository):
    repository.git("worktree", "add", "../linked")
    hook = f"#!/bin/sh\nexec {sys.executable} -m coherlint --staged site/guide/a.md\n"
    repository.write(".git/hooks/pre-commit", hook).chmod(0o755)
    repository.write("../linked/site/guide/a.md", REPEAT)
    repository.git("-C", "../linked", "add", ".")
    run = subprocess.run(["git", "-C", "../linked", "commit", "-m", "a"], capture_output=True)
    assert run.returncode == 1 and b"site/guide/a.md:3:34" in run.stderr


def test_diff_looks_into_a_submodule(repository):
    repository.git("clone", ".", "../theme")
    repository.git("-c", "protocol.file.allow=always", "submodule", "add", "../theme")
    repository.commit()
    assert repository.places("--diff", "HEAD") == []
    repository.write("theme/docs/old é.md", REPEAT + "\n" + CLEAN + SECOND_REPEAT)
    repository.git("-C", "theme", "commit", "-am", "edit")
    assert repository.places("--diff", "HEAD") == ["theme/docs/old é.md:15"]


@pytest.mark.parametrize("option", ["--staged", "--diff=HEAD"])
def test_a_renamed_heading_is_reported_at_the_links_that_it_broke(repository, option):
    guide = (
        "# Kiln\n\nRead about [cooling](#cooling).\n\n## Lid\n\nClose it.\n\n## Cooling\n\nWait.\n"
    )
    repository.write("guide.md", guide)
    repository.write(
        "index.md", f"{REPEAT}\nSee [it](guide.md#cooling).\n\nSee [that](guide.md#never).\n"
    )
    repository.commit()
    repository.write("guide.md", guide.replace("## Cooling", "## Resting"))
    repository.git("add", ".")
    assert repository.places(option) == ["index.md:5", "guide.md:3"]
