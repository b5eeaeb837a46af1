import io
import json
import os
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

from coherlint import __version__
from coherlint.cli.batch import Page
from coherlint.document.decoding import MAX_BYTES
from pages import CLEAN, MENDED, REPEAT

pytestmark = pytest.mark.slow

COMMAND = [sys.executable, "-m", "coherlint"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX")
MANY = "\n\n".join(f"Job {n} starts at noon. It takes {n} minutes." for n in range(6000))


def test_exit_status_says_clean_findings_or_untrusted(project):
    project.write("clean.md", CLEAN)
    project.write("faulty.md", REPEAT)
    assert project.run("clean.md").status == 0
    assert project.run("check", "faulty.md").status == 1
    assert project.run("--exit-zero", "faulty.md").status == 0
    assert project.run("--exit-zero", "faulty.md", "missing.md").status == 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no such file"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "binary"),
        (b"x" * (MAX_BYTES + 1), "limit of 10 MB"),
    ],
    ids=["missing", "binary", "large"],
)
def test_a_bad_file_is_one_line_and_stops_no_other(project, content, cause):
    project.write("good.md", REPEAT)
    if content:
        project.write("bad.md", content)
    result = project.run("--format", "concise", "bad.md", "good.md")
    assert (result.status, result.places) == (2, ["good.md:3"])
    assert result.err.startswith("error: bad.md: ") and result.err.count("\n") == 1
    assert cause in result.err


@pytest.mark.posix
@pytest.mark.skipif(not sys.platform.startswith("linux"), reason="needs /proc")
def test_an_unreadable_file_is_one_line(project):
    (project.root / "bad.md").symlink_to("/proc/self/mem")  # unreadable even for root
    result = project.run("bad.md")
    assert (result.status, result.err) == (2, "error: bad.md: cannot be read: Input/output error\n")


@pytest.mark.parametrize("text", ["", "# Title\n\n```\ncode\n```\n", "One sentence stands alone."])
def test_too_little_prose_passes_with_no_score(project, text):
    project.write("a.md", text)
    result = project.run("--format", "json", "a.md")
    assert (result.status, result.files) == (
        0,
        {"a.md": {"path": "a.md", "score": None, "findings": []}},
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_any_usual_way_of_saving_gives_the_same_result(project, encoding):
    text = REPEAT.replace("Tokens", "Café “tokens”")
    project.write("a.md", text)
    expected = project.run("--format", "json").out
    project.write("a.md", text.replace("\n", "\r\n").encode(encoding))
    assert project.run("--format", "json").out == expected


def test_standard_input_takes_a_name(project, monkeypatch):
    for arguments, place in [
        (["-"], "stdin.md:3"),
        (["--stdin-filename", "a.txt", "-"], "a.txt:3"),
    ]:
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(REPEAT.encode())))
        assert project.places(*arguments) == [place]


@pytest.mark.parametrize(
    "arguments",
    [
        ["--format", "xml"],
        ["--select", "nope"],
        ["--threads", "0"],
        ["--nope"],
        ["explain", "nope"],
    ],
)
def test_a_bad_option_is_one_line(project, arguments):
    result = project.run(*arguments)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)


def test_select_and_ignore_take_lists(project):
    project.write("a.md", REPEAT)
    assert project.places("--select", "garbled,repeated") == ["a.md:3"]
    assert project.places("--select", "garbled") == []
    assert project.places("--ignore", "garbled", "--ignore", "repeated") == []


def test_version_and_explain(project):
    assert project.run("--version").out == f"coherlint {__version__}\n"
    assert "weak-flow" in project.run("explain").out
    assert "Finish the sentence" in project.run("explain", "truncated").out


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("sc", "score"),
        ("--sens", "--sensitivity"),
        ("--format sa", "sarif"),
        ("explain ga", "garbled"),
    ],
)
def test_shell_completion(project, monkeypatch, line, offered):
    assert "_COHERLINT_COMPLETE" in project.run("completion", "zsh").out
    monkeypatch.setenv("_COHERLINT_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", f"coherlint {line}")
    monkeypatch.setenv("COMP_CWORD", str(len(line.split())))
    assert project.run().out.split() == [f"plain,{offered}"]


def test_score_lists_every_sentence_and_windows_cross_paragraphs(project):
    project.write("a.md", CLEAN + "\n# Alone\n\nIt has no neighbours.\n")
    file = project.run("score", "--format", "json", "a.md").files["a.md"]
    assert [window["sentences"] for window in file["windows"]] == [[0, 1, 2], [1, 2, 3], [2, 3, 4]]
    assert file["sentences"][-1] == {
        "start": {"line": 11, "column": 1},
        "end": {"line": 11, "column": 22},
        "text": "It has no neighbours.",
        "score": None,
    }


def _on_terminal(*arguments, **environment):
    import pty

    reader, writer = pty.openpty()
    environment = os.environ | {"TERM": "xterm"} | environment
    process = subprocess.Popen(
        [*COMMAND, *arguments], stdout=writer, stderr=writer, env=environment
    )
    os.close(writer)
    return process, reader


def _read_until(reader, marker=b"\0"):
    seen = b""
    with suppress(OSError):
        while marker not in seen and (chunk := os.read(reader, 4096)):
            seen += chunk
    return seen


@posix
def test_colour_is_for_terminals_without_no_color(project):
    project.write("a.md", REPEAT)
    assert "\x1b" not in project.run().out
    assert b"\x1b[31m" in _read_until(_on_terminal()[1])
    plain = _read_until(_on_terminal(NO_COLOR="1")[1])
    assert b"a.md:3:34: repeated" in plain and b"\x1b[31m" not in plain


@pytest.mark.posix
@posix
def test_a_long_run_shows_progress_and_ctrl_c_ends_it_cleanly(project, default_signals):
    project.write("a.md", MENDED)
    expected = project.run("--format", "json", "a.md").out
    project.write("long.md", MANY)
    process, reader = _on_terminal("long.md")
    assert b"%" in _read_until(reader, b"long.md")
    process.send_signal(signal.SIGINT)
    assert b"Traceback" not in _read_until(reader)
    assert process.wait() == 130
    assert project.run("--format", "json", "a.md").out == expected


@posix
def test_a_closed_pipe_ends_it_quietly(project):
    project.write("a.md", REPEAT)
    process = subprocess.Popen(COMMAND, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_piped_output_is_utf8_whatever_the_locale(project):
    project.write("東京.md", REPEAT)
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    run = subprocess.run([*COMMAND, "--format", "json"], capture_output=True, env=environment)
    assert json.loads(run.stdout)["files"][0]["path"] == "東京.md"
    run = subprocess.run([*COMMAND, "score"], capture_output=True, env=environment)
    assert (run.returncode, run.stderr) == (0, b"") and run.stdout.startswith("東京.md".encode())


@pytest.mark.posix
@posix
def test_a_pipe_named_as_a_page_is_refused_at_once(project):
    os.mkfifo("a.md")
    result = project.run("a.md")
    assert (result.status, result.err) == (2, "error: a.md: is not a regular file\n")


def test_a_page_whose_name_looks_like_an_option(project):
    project.write("-b.md", REPEAT)
    assert project.run("check", "--format", "concise", "-b.md").places == ["-b.md:3"]


@posix
def test_closed_streams_give_no_traceback(project):
    project.write("a.md", REPEAT)
    run = subprocess.run(f"{sys.executable} -m coherlint >&-", shell=True, capture_output=True)
    assert (run.returncode, run.stderr) == (2, b"error: standard output is closed\n")
    assert subprocess.run(f"{sys.executable} -m coherlint b.md 2>&-", shell=True).returncode == 2


@pytest.mark.posix
def test_ctrl_c_while_starting_ends_it_cleanly(default_signals):
    script = (
        "import signal, sys; sys.addaudithook(lambda event, given: event == 'import' and "
        "given[0] == 'click' and signal.raise_signal(signal.SIGINT)); import coherlint.__main__"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True)
    assert (run.returncode, run.stderr) == (130, b"")


def test_a_bug_is_one_line_with_exit_2_and_stops_no_other_page(project, monkeypatch):
    project.write("a.md", REPEAT)
    project.write("b.md", "Another page is here.")
    real = Page.text
    monkeypatch.setattr(Page, "text", lambda page: real(page) if page.name == "a.md" else 1 / 0)
    result = project.run("--format", "concise")
    assert (result.status, result.places) == (2, ["a.md:3"])
    assert result.err.startswith("error: b.md: internal error") and result.err.count("\n") == 1


def test_a_paragraph_that_is_not_in_english_is_located(project):
    project.write("a.md", CLEAN + "\nDie Tür ist nicht offen.\n")
    assert project.run().err == "note: a.md:9:1: skipped a paragraph not in English\n"
