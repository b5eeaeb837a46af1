"""Files that a checkout lacks, or that lie outside the project."""

import io

import pytest

from coherlint.index.files import Files

LINK = "# A\n\nSee [it]({})."


def test_a_link_follows_its_page_past_the_cache(site):
    site.write({"docs/a.md": LINK.format("../b%20c.md#setup")})
    for text, count in (("# Setup", 0), ("# Install", 1), ("# Setup", 0), ("{{ steps }}", 0)):
        site.write({"b c.md": text})
        assert len(site.findings("docs")) == count
    site.project.commit()
    (site.project.root / "b c.md").unlink()
    assert site.messages("docs") == ['This links to "../b c.md", but there is no such file.']


@pytest.mark.parametrize(
    "files",
    [
        {".gitignore": "/docs/api/"},
        {"docs/.gitignore": "b.md"},
        {".gitmodules": '[submodule "a"]\n\tpath = docs/api'},
        {"Makefile": "docs:\n\tcp CHANGES.md docs/api/b.md"},
        {"docs/build.sh": "typedoc docs/api"},
        {"docs/api/b.md.j2": ""},
    ],
)
def test_a_page_that_something_supplies_is_not_missing(site, files):
    site.write({"docs/a.md": LINK.format("api/b.md")})
    assert site.findings()
    site.check(files)


def test_a_sparse_checkout_lacks_no_tracked_page(site):
    site.write({"docs/a.md": "See [a](../api/b.md#b) and «[b](../api/c.md)».", "api/b.md": "# B"})
    site.project.commit()
    site.project.git("sparse-checkout", "set", "docs")
    assert not (site.project.root / "api").exists()
    site.check({}, "docs")


def test_nothing_outside_the_project_is_judged(site):
    site.project.write("../out.md", "# Private\n")
    site.check({"a.md": "See [a](../out.md#x), [b](../gone.md) and [c](.git/gone.md)."})


def test_a_path_that_no_file_can_have_is_passed_over(site):
    site.check({"README.md": f"See [a](a%00.md), [b](%ff%0a/b.md) and «[c]({'c' * 300}.md)»."})


def test_a_piped_text_without_a_name_has_no_folder(site, monkeypatch):
    for arguments, count in ((["-"], 0), (["--stdin-filename", "a.md"], 1)):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"See [it](b.md).")))
        assert len(site.findings(*arguments)) == count


def test_without_a_repository_only_the_given_paths_are_known(project):
    project.write("docs/a.md", "See [a](b.md).\n\nSee [b](../c.md).\n")
    assert project.places("--select", "dead-reference", "docs") == ["docs/a.md:1"]
    assert project.places("--select", "dead-reference", "docs/a.md") == []


@pytest.mark.posix
def test_a_page_is_also_read_from_where_a_symbolic_link_shows_it(site):
    site.write({"README.md": "See [a](b.md), [b](out/c.md) and «[c](d.md)».", "docs/b.md": "# B"})
    (site.project.root / "docs/index.md").symlink_to("../README.md")
    (site.project.root / "out").symlink_to("../nowhere")
    site.check({}, "README.md")


def test_past_the_limits_no_page_is_called_missing(site, monkeypatch):
    monkeypatch.setattr("coherlint.index.files.MOST_FILES", 1)
    site.check({"a.md": "See [a](gone.md) and «[b](b.md#gone)».", "b.md": "# B"})


def test_working_links_need_no_list_of_the_files(site, monkeypatch):
    site.write({"mkdocs.yml": "site_name: a", "LICENSE": "", "docs/b.md": "# B"})
    monkeypatch.setattr(Files, "_listed", property(lambda _: pytest.fail("they were listed")))
    site.check({"README.md": "# A\n\nSee [a](#a), [b](docs/b.md#b), [c](LICENSE)."}, "README.md")


def test_a_copy_of_some_pages_does_not_miss_the_others_until_an_edit_deletes_one(project):
    def links(count):
        return " ".join(f"Read [page {n}](p{n}.md)." for n in range(count))

    project.git("init")
    project.write("p0.md", "# Zero\n\nIt is here.\n")
    project.write("a.md", f"# A\n\n{links(4)}\n")
    assert len(project.places("--select", "dead-reference")) == 3
    project.write("a.md", f"# A\n\n{links(12)}\n")
    assert project.places("--select", "dead-reference") == []
    project.commit()
    project.git("rm", "p0.md")
    assert project.places("--select", "dead-reference", "--staged") == ["a.md:3"]


def test_a_missing_file_is_reported_once_for_a_page(project):
    project.git("init")
    project.write("a.md", "# A\n\nRead [one](b.md#one).\n\nRead [two](b.md#two) and [c](c.md).\n")
    assert project.places("--select", "dead-reference") == ["a.md:3", "a.md:5"]
