def linted(project, *arguments):
    return list(project.run("--format", "json", *arguments).files)


def test_a_folder_gives_its_prose_files_once_each(project):
    prose = ["a.md", "b.MDX", "notes.txt", ".github/c.md", "docs/d.markdown"]
    others = ["requirements-dev.txt", "CMakeLists.txt", "LICENSE.txt", "requirements/base.txt"]
    for name in [*prose, *others, "x.py", "node_modules/e.md", "env/pyvenv.cfg", "env/f.md"]:
        project.write(name, "")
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
