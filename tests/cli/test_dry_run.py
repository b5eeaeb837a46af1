"""`--fix --dry-run` prints what real git applies, or names the page that it left out."""

import io
import os
import re
import subprocess
from pathlib import Path

import pytest

from pages import HOSTILE_NAME

PAGE = "# Keys\n\nUsers can check the the signature.\n\nIt is in the café.\n"
ACTIVE = re.compile(r"[\x00\x1b\x07\x9b\u202e]|\r(?!\n)|##\[|^\s*::\w.*::", re.M)


@pytest.fixture
def dry_run(project, monkeypatch):
    """Gives the diff as bytes, and standard error. Neither may hold anything active."""

    def run(*paths):
        # As on Windows, this stream turns each line end of a text into CRLF.
        out = io.TextIOWrapper(io.BytesIO(), newline="\r\n")
        with monkeypatch.context() as patch:
            patch.setattr("sys.stdout", out)
            result = project.run("--fix", "--dry-run", "--select", "garbled,grammar", *paths)
        diff = out.buffer.getvalue()
        assert result.status == 1
        assert not ACTIVE.search(diff.decode(errors="replace") + result.err)
        return diff, result.err

    return run


def apply(diff, folder="."):
    subprocess.run(["git", "apply"], input=diff, cwd=folder, check=True)


def mended(saved):
    return saved.replace(b"the the", b"the")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("is_piped", [False, True])
def test_git_makes_the_same_bytes_as_a_fix(
    project, dry_run, monkeypatch, encoding, line_end, is_piped
):
    page = project.write("a.md", saved := PAGE.replace("\n", line_end).encode(encoding))
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(saved)))
    diff, _ = dry_run(*["--stdin-filename", "a.md", "-"] * is_piped)
    assert page.read_bytes() == saved
    apply(diff)
    assert page.read_bytes() == mended(saved)


@pytest.mark.parametrize(
    "text",
    [
        PAGE.rstrip(),
        PAGE.replace("\n", "\r\n", 2),
        PAGE + "\nOld.\rOlder.\n",
        PAGE.replace("\n\nIt", "\n\f\n\tIt"),
        PAGE.replace("It is", "::std::vector is"),
        PAGE.replace("It is", "`##[error]` is"),
        PAGE.replace("It is", "\x1b[2J is"),
        PAGE.replace("café", "cafÂ›2J").encode("cp1252"),
    ],
)
def test_odd_lines_near_a_fix_do_not_spoil_the_diff(project, dry_run, text):
    saved = (page := project.write("a.md", text)).read_bytes()
    apply(dry_run()[0])
    assert page.read_bytes() == mended(saved)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (PAGE.encode("utf-16"), "UTF-16"),
        (f"\ufeff{PAGE}".encode("utf-16-be"), "UTF-16"),
        (PAGE.replace("\n", "\r"), "CR alone"),
        (PAGE.replace(".\n", ". See `##[error]`.\n", 1), "would obey"),
        (PAGE.replace(".\n", ".\n::error::Stop \x1b[2J here.\n", 1), "would obey"),
    ],
)
def test_a_page_that_no_diff_can_hold_is_named_and_spoils_no_other(
    project, dry_run, content, cause
):
    saved = (odd := project.write("a.md", content)).read_bytes()
    plain = project.write("b.md", PAGE)
    diff, err = dry_run()
    assert re.search(f"warning: a.md: left out of the diff: .*{cause}", err)
    assert "\n  +Users can check the signature." in err
    apply(err.encode() + diff)
    assert (odd.read_bytes(), plain.read_bytes()) == (saved, mended(PAGE.encode()))


@pytest.mark.posix
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("name", ["my docs/a b.md", "東京 é.md", 'a"\\.md', "a\t.md", HOSTILE_NAME])
def test_any_name_reaches_git(project, dry_run, name, encoding):
    page = project.write(name, PAGE.encode(encoding))
    apply(dry_run()[0])
    assert page.read_bytes() == mended(PAGE.encode(encoding))


@pytest.mark.posix
@pytest.mark.parametrize(
    "path", ["{root}/docs/real/a.md", "../docs/real", "link.md", "linked/a.md"]
)
def test_the_diff_applies_in_the_current_folder(project, dry_run, monkeypatch, path):
    project.git("init")
    page = project.write("docs/real/a.md", PAGE)
    monkeypatch.chdir("docs")
    Path("link.md").symlink_to("real/a.md")
    Path("linked").symlink_to("real")
    apply(dry_run(path.format(root=project.root))[0])
    assert page.read_bytes() == mended(PAGE.encode())


def test_a_note_says_where_to_apply_a_diff_that_reaches_outside(project, dry_run, monkeypatch):
    pages = [project.write(name, PAGE) for name in ("a.md", "docs/b.md")]
    monkeypatch.chdir("docs")
    diff, err = dry_run(".", "../a.md")
    root = os.path.realpath(project.root)
    assert f"../a.md: lies outside this folder; apply the diff in {root}\n" in err
    apply(diff, root)
    assert {page.read_bytes() for page in pages} == {mended(PAGE.encode())}
