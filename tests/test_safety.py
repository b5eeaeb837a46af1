"""A repository from a stranger runs nothing and leaks nothing, and stored text stays private."""

import json
import os
import stat
import subprocess
import sys

import pytest

from coherlint import Linter
from coherlint.project.baseline import Baseline
from pages import CLEAN, REPEAT


@pytest.fixture
def trap(tmp_path):
    """A program that leaves a mark when it runs."""
    program = tmp_path / "trap"
    program.write_text(f"#!/bin/sh\n: > {program}.ran\nexit 1\n")
    program.chmod(0o755)
    yield program
    assert not program.with_suffix(".ran").exists()


@pytest.mark.posix
def test_a_committed_git_folder_is_not_taken_for_the_repository(project, trap):
    project.git("init", "--bare", "docs")
    project.write("docs/a.md", CLEAN)
    project.write("docs/.gitattributes", "* filter=x")
    inner = ("-C", "docs", "--git-dir=.")
    project.git(*inner, "config", "core.bare", "false")
    project.git(*inner, "config", "core.worktree", ".")
    project.git(*inner, "add", "a.md")
    project.git(*inner, "commit", "-m", "page")
    project.git(*inner, "config", "filter.x.clean", str(trap))
    project.write("docs/a.md", REPEAT.ljust(len(CLEAN)))
    project.write("docs/coherlint.toml", 'diff = "HEAD"')
    assert "not a git repository" in project.run("docs").err
    project.git("init")
    project.git("commit", "--allow-empty", "-m", "start")
    assert project.places("docs") == ["docs/a.md:3"]


@pytest.mark.posix
@pytest.mark.parametrize(
    "setting",
    ["filter.x.clean", "filter.x.process", "diff.x.textconv", "diff.x.command", "core.fsmonitor"],
)
@pytest.mark.parametrize("option", ["--diff=HEAD", "--staged"])
def test_git_runs_no_program_that_attributes_or_settings_name(project, trap, setting, option):
    project.git("init")
    project.write("a.md", CLEAN)
    project.write(".gitattributes", "* filter=x diff=x")
    project.commit()
    project.write("a.md", REPEAT.ljust(len(CLEAN)))
    project.git("add", ".")
    project.git("config", setting, str(trap))
    project.git("config", "filter.x.required", "true")
    os.utime("a.md", (1, 1))
    assert project.places(option) == ["a.md:3"]


@pytest.mark.posix
def test_git_is_not_taken_from_the_linted_folder(project, trap, monkeypatch):
    project.git("init")
    project.write("a.md", REPEAT)
    project.git("add", ".")
    (project.root / "git").symlink_to(trap)
    monkeypatch.setenv("PATH", f".{os.pathsep}{os.pathsep}{os.environ['PATH']}")
    assert project.places("--staged") == ["a.md:3"]


def modes(folder):
    return {path.name: stat.S_IMODE(path.stat().st_mode) for path in (folder, *folder.iterdir())}


@pytest.mark.posix
def test_the_cache_is_private_even_if_it_was_open(tmp_path, monkeypatch):
    monkeypatch.setenv("COHERLINT_CACHE_DIR", str(cache := tmp_path / "cache"))
    private = {"cache": 0o700, "reports.sqlite": 0o600, "scores-1.sqlite": 0o600}
    Linter().check(REPEAT)
    assert modes(cache) == private
    for path in (cache, *cache.iterdir()):
        path.chmod(0o755 if path == cache else 0o644)
    Linter().check(REPEAT)
    assert modes(cache) == private


@pytest.mark.posix
def test_a_shared_cache_folder_keeps_its_mode_and_its_links_are_not_followed(project, monkeypatch):
    monkeypatch.setenv("COHERLINT_CACHE_DIR", str(project.root))
    project.root.chmod(0o755)
    other = project.write("other", "")
    (project.root / "reports.sqlite").symlink_to(other)
    assert Linter().check(REPEAT).findings
    assert (modes(project.root)["project"], other.read_bytes()) == (0o755, b"")


@pytest.mark.posix
@pytest.mark.parametrize("in_git", [False, True])
def test_a_folder_run_follows_links_only_to_the_projects_own_pages(project, in_git):
    if in_git:
        project.git("init")
    targets = {"out.md": "../private.md", "env.md": ".env", "git.md": ".git/a.md", "in.md": "a.md"}
    (project.root / "docs").mkdir()
    for link, target in targets.items():
        if in_git or link != "git.md":
            (project.root / "docs" / link).symlink_to(project.write(target, REPEAT))
    assert project.places("docs") == ["docs/in.md:3"]


@pytest.mark.posix
@pytest.mark.parametrize("folder", ["docs", "docs/deep"])
def test_a_repositorys_link_to_a_folder_outside_it_is_refused(project, folder):
    project.git("init")
    project.write("../private/deep/a.md", REPEAT)
    (project.root / "docs").symlink_to("../private")
    result = project.run(folder)
    assert (result.status, result.out) == (2, "") and "leads out of the repository" in result.err


@pytest.mark.posix
def test_the_baseline_is_not_written_through_a_planted_link(project):
    project.write("a.md", REPEAT)
    victim = project.write("../victim", "mine")
    (project.root / f".base.json.{os.getpid()}").symlink_to(victim)
    assert project.run("--write-baseline", "base.json").status == 0
    assert victim.read_text() == "mine"


def test_overlapping_runs_keep_each_others_baseline_entries(project, linter):
    names = [f"{number}.md" for number in range(5)]
    for name in names:
        project.write(name, REPEAT)
    opened_early = Baseline.to_update(project.root / "base.json")
    command = [sys.executable, "-m", "coherlint", "--write-baseline", "base.json"]
    runs = [subprocess.Popen([*command, name]) for name in names[1:]]
    assert [run.wait() for run in runs] == [0] * 4
    opened_early.write({project.root / names[0]: (["repeated"], linter.check(REPEAT).findings)})
    assert list(json.loads((project.root / "base.json").read_bytes())["files"]) == names
    assert sorted(path.name for path in project.root.iterdir()) == [*names, "base.json"]
