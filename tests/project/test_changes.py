"""`--diff` and `--staged`, with real git."""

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
