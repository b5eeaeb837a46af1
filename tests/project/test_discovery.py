import subprocess

import pytest

from pages import REPEAT


def linted(project, *arguments):
    return list(project.run("--format", "json", *arguments).files)


@pytest.mark.posix
def test_a_folder_gives_its_prose_files_once_each(project):
    prose = ["a.md", "b.MDX", "notes.txt", ".github/c.md", "docs/d.markdown"]
    data = {
        "requirements-dev.txt": "# These are the tools that the tests need.\nruff>=0.12\npytest\n",
        "CMakeLists.txt": "project(relay C)\nadd_executable(relay main.c queue.c)\n",
        "words.txt": "apple\nbanana\n".encode("utf-16"),
    }
    for name in [*prose, "x.py", "node_modules/e.md", "env/pyvenv.cfg", "env/f.md", *data]:
        project.write(name, data.get(name, ""))
    (project.root / "docs/loop").symlink_to(project.root)
    (project.root / "docs/alias.md").symlink_to("../a.md")
    (project.root / "docs/self.md").symlink_to("self.md")
    assert linted(project, ".", "a.md") == prose
    assert linted(project, "CMakeLists.txt") == ["CMakeLists.txt"]


def test_gitignore_applies_from_above_and_below(project):
    project.git("init")
    project.write(".gitignore", "\ufeffbuild/\r\n*.gen.md\r\n!\r\n")
    project.write("docs/.gitignore", "!kept.gen.md\n/draft.md\n")
    for name in ("a.gen.md", "kept.gen.md", "draft.md", "deep/draft.md", "build/b.md"):
        project.write(f"docs/{name}", "")
    assert linted(project, "docs") == ["docs/kept.gen.md", "docs/deep/draft.md"]
    assert linted(project, "docs/build", "docs/draft.md") == ["docs/build/b.md", "docs/draft.md"]


def test_exclude_holds_for_named_files_too(project):
    project.write("coherlint.toml", 'exclude = ["./old/"]')
    for name in ("a.md", "b.md", "old/c.md"):
        project.write(name, "")
    assert linted(project, "--exclude", "b.*") == ["a.md"]
    assert linted(project, "a.md", "old/c.md") == ["a.md"]


def test_text_files_are_judged_by_their_text_and_the_summary_names_those_left_out(project):
    for name in ("system-requirements.txt", "privacy-notice.txt"):
        project.write(name, REPEAT)
    project.write("guide.txt", "click==8.2\nrich==13.0\n")
    assert project.places() == ["privacy-notice.txt:3", "system-requirements.txt:3"]
    assert "Left out 1 text file with no prose (guide.txt)." in project.run().out


@pytest.mark.parametrize(
    "patterns",
    [
        "site/**\n!site/a.md",
        "*\n!*/\n!*.md",
        "site/\n!site/a.md",
        "/*\n!/site",
        "**/deep",
        "[ab].md",
    ],
)
def test_in_a_repository_git_says_what_is_ignored(project, patterns):
    project.git("init")
    for name in ("a.md", "c.txt", "site/a.md", "site/b.md", "site/deep/c.md", "tracked/a.md"):
        project.write(name, "")
    project.git("add", "tracked")
    project.write(".gitignore", patterns)
    listed = subprocess.check_output(["git", "ls-files", "-co", "--exclude-standard"], text=True)
    assert set(linted(project)) == set(listed.split()) - {".gitignore"}


def test_without_a_repository_gitignore_still_holds_and_a_nested_one_is_asked(project):
    project.write(".gitignore", "build/\n")
    project.git("init", "inner")
    project.write("inner/.git/info/exclude", "b.md")
    for name in ("a.md", "build/a.md", "inner/a.md", "inner/b.md"):
        project.write(name, "")
    assert linted(project) == ["a.md", "inner/a.md"]


def test_include_narrows_and_a_pattern_can_take_a_file_back(project):
    project.write(
        "coherlint.toml", 'include = ["docs/"]\nexclude = ["docs/old/**", "!docs/old/a.md"]'
    )
    for name in ("a.md", "docs/a.md", "docs/old/a.md", "docs/old/b.md"):
        project.write(name, "")
    assert linted(project) == ["docs/a.md", "docs/old/a.md"]
    assert linted(project, "a.md", "docs/a.md") == ["docs/a.md"]
    assert linted(project, "--include", "/a.md") == ["a.md"]


def test_a_folder_with_no_page_is_an_error_unless_git_narrows_the_run(project):
    project.git("init")
    project.write("src/a.py", "")
    result = project.run("src")
    assert result.status == 2 and "src: holds no page" in result.err
    assert project.run("--staged", "src").status == 0
