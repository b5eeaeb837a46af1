"""What a project is, and what its index reads."""

import os
from pathlib import Path

import pytest

from coherlint.document import Document
from coherlint.index import files, names
from coherlint.index.facts import Fact
from coherlint.project.indexes import Indexes
from coherlint.project.workspace import Workspace
from pages import LONG

READ = []


def _titles(document: Document) -> list[str]:
    READ.append(document.source.text)
    return [heading.text for heading in document.headings]


TITLES = Fact(_titles, is_common=False)
COPY = f"{LONG} It then moves the job to a list that you can inspect.\n"


def index_of(page, *given, **options):
    return Indexes().index(Path(page), Workspace(options), [*map(Path, given or [page])])


def write(project, *paths):
    for path in paths:
        project.write(path, f"# {Path(path).stem}\n")


def test_a_repository_is_the_project_whatever_is_named(project):
    project.git("init")
    write(project, "docs/a.md", "docs/old/b.rst", "z.md", "build/c.md", "node_modules/d.md")
    project.write(".gitignore", "build/\n")
    project.write("coherlint.toml", "exclude = ['docs/old/']")
    index = index_of("docs/a.md")
    assert index.pages() == ["z.md", "docs/a.md", "docs/old/b.rst", "node_modules/d.md"]
    assert index.checked_pages() == ["z.md", "docs/a.md"]


def test_without_a_repository_it_is_the_settings_folder_or_else_the_paths_given(project):
    write(project, "site/docs/a.md", "site/b.md", "site/more/c.md", "d.md")
    assert index_of("site/docs/a.md").pages() == ["a.md"]
    index = index_of("site/docs/a.md", "site/docs", "d.md")
    assert index.pages() == ["d.md", "site/docs/a.md"]
    assert not index.files.holds("site/b.md") and index.fact(TITLES, "site/b.md") is None
    project.write("site/coherlint.toml", "")
    project.write("site/.gitignore", "more/\n")
    assert index_of("site/docs/a.md").pages() == ["b.md", "docs/a.md"]


@pytest.mark.posix
def test_nothing_outside_the_project_is_read(project):
    project.git("init")
    write(project, "a.md", "../secret/page.md")
    project.write("../secret/key.py", "secret_name = 1")
    (project.root / "link.md").symlink_to("../secret/page.md")
    (project.root / "key.py").symlink_to("../secret/key.py")
    (project.root / "folder").symlink_to("../secret")
    os.mkfifo(project.root / "pipe.md")
    index = index_of("a.md")
    outside = [
        "link.md",
        "folder/page.md",
        "../secret/page.md",
        str(project.root.parent / "secret/page.md"),
    ]
    assert index.facts(TITLES, [*outside, "pipe.md", "a\0.md", "a.md"]) == {"a.md": ["a"]}
    assert index.text(".git/config") is None and not index.has_name("secret_name", "a.md")


def test_a_name_is_found_in_any_other_text_file_that_git_does_not_ignore(project):
    project.git("init")
    project.write("a.md", "Use `own_name`.")
    project.write("b.md", "Use `other_page`.")
    project.write("src/x.c", 'int max_retries; flag("--dry-run");')
    project.write("src/x.o", b"\0in_binary")
    project.write(".gitignore", "*.log\n")
    project.write("run.log", "in_ignored")
    index = index_of("a.md")
    asked = "own_name other_page max_retries max_retry --dry-run dry in_binary in_ignored".split()
    found = [name for name in asked if index.has_name(name, besides="a.md")]
    assert found == ["other_page", "max_retries", "--dry-run", "dry"]


def test_cached_names_follow_each_change_and_hold_no_text(project, monkeypatch, tmp_path):
    monkeypatch.setenv("COHERLINT_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(names, "_SETTLED_NS", 0)
    project.git("init")
    project.write("a.md", "# A\n")
    for number, name in enumerate(["first_name", "other_name", "first_name"]):
        os.utime(project.write("x.py", f"{name} = 1"), (number, number))
        assert index_of("a.md").has_name("first_name", "a.md") == (name == "first_name")
    (stored,) = (tmp_path / "cache").iterdir()
    assert b"first_name" not in stored.read_bytes()
    assert os.name == "nt" or not stored.stat().st_mode & 0o077


def test_a_page_is_read_once_for_each_content(project):
    project.git("init")
    write(project, "once.md", "twice.md")
    READ.clear()
    for text in "# Old\n", "# New\n", "# Old\n":
        project.write("twice.md", text)
        index = index_of("once.md")
        assert index.facts(TITLES, index.pages()) == {"once.md": ["once"], "twice.md": [text[2:5]]}
    assert READ == ["# once\n", "# Old\n", "# New\n"]


def test_it_is_not_built_unless_a_check_asks(project, monkeypatch):
    monkeypatch.setattr("coherlint.project.indexes.listed_files", lambda top: pytest.fail("listed"))
    project.git("init")
    project.write("a.md", "It is in the the vault.\n")
    assert project.places("--select", "leftover,unbalanced", "a.md") == []


def test_past_its_limit_a_run_says_so_and_goes_on(project, monkeypatch):
    project.git("init")
    project.write("a.md", COPY)
    project.write("b.md", COPY)
    assert project.places("--select", "duplicate", "b.md") == ["b.md:1"]
    monkeypatch.setattr(files, "MOST_FILES", 1)
    result = project.run("--select", "duplicate", "b.md")
    assert result.status == 0 and "checks that need all of them were skipped" in result.err


def test_a_cached_report_follows_changes_to_other_pages(project):
    project.git("init")
    project.write("docs/b.md", COPY)
    for text, places in (COPY, ["docs/b.md:1"]), ("Other.\n", []), (f"\n{COPY}", ["docs/b.md:1"]):
        project.write("a.md", text)
        assert project.places("--select", "duplicate", "docs/b.md") == places
    assert "in a.md:2." in project.run("--select", "duplicate", "docs/b.md").out


def test_staged_sees_the_other_pages_as_they_are_staged(project):
    project.git("init")
    project.write("a.md", COPY)
    project.commit()
    project.write("b.md", COPY)
    project.git("add", ".")
    project.write("a.md", "It is gone from the work tree alone.\n")
    assert project.places("--staged", "--select", "duplicate", "b.md") == ["b.md:1"]
    project.git("add", ".")
    assert project.places("--staged", "--select", "duplicate", "b.md") == []


def test_a_hook_that_names_no_page_still_finds_what_a_deletion_broke(project):
    project.git("init")
    project.write("a.md", "# A\n\nSee [the steps](b.md) for more.\n")
    project.write("b.md", "# B\n\nIt is easy.\n")
    project.commit()
    project.git("rm", "b.md")
    project.write("notes.txt", "It is in the the vault.\n")
    project.git("add", ".")
    assert project.places("--staged", "--only-named") == ["a.md:3"]
