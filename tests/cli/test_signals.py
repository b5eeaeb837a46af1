"""A signal ends the command at once, and leaves only whole files."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = [pytest.mark.posix, pytest.mark.slow, pytest.mark.usefixtures("default_signals")]

PAGE = "# Keys\n\nUsers can check the the signature.\n"
SIGNALLED = """
import os, sys, time

def send_twice(event, arguments):
    if event == {event!r} and {mark!r} in str(arguments):
        for _ in range(2):
            os.kill(os.getpid(), {number})
            time.sleep(0.2)

sys.addaudithook(send_twice)
import coherlint.__main__
"""
WRITING, COMPARING = ("os.rename", ".coherlint-"), ("subprocess.Popen", "--no-index")


@pytest.fixture
def run(project, tmp_path):
    """Runs the command, which is signalled while it has a temporary file. Gives what is left."""
    project.git("init")
    project.write("a.md", "# Keys\n")
    project.commit()
    project.write("a.md", PAGE)
    (temporary := tmp_path / "temporary").mkdir()

    def signalled(number, moment, *options, launcher=()):
        script = SIGNALLED.format(number=int(number), event=moment[0], mark=moment[1])
        done = subprocess.run(
            [*launcher, sys.executable, "-c", script, "--select", "garbled,grammar", *options],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env=os.environ | {"TMPDIR": str(temporary)},
        )
        assert b"Traceback" not in done.stderr
        left = {path.name for path in (*project.root.iterdir(), *temporary.iterdir())}
        return done.returncode, left - {".git"}

    return signalled


@pytest.mark.parametrize(
    ("name", "moment", "options"),
    [
        ("SIGTERM", WRITING, ["--fix"]),
        ("SIGHUP", WRITING, ["--fix"]),
        ("SIGINT", WRITING, ["--fix"]),
        ("SIGTERM", WRITING, ["--write-baseline", "base.json"]),
        ("SIGTERM", COMPARING, ["--diff", "HEAD"]),
        ("SIGTERM", COMPARING, ["--diff", "HEAD", "--fix"]),
    ],
)
def test_no_temporary_file_or_lock_is_left(run, name, moment, options):
    number = signal.Signals[name]
    assert run(number, moment, *options) == (128 + number, {"a.md"})
    assert Path("a.md").read_text() in (PAGE, PAGE.replace("the the", "the"))


def test_a_run_under_nohup_goes_on(run):
    assert run(signal.SIGHUP, WRITING, "--fix", launcher=["nohup"]) == (0, {"a.md"})
    assert "the the" not in Path("a.md").read_text()
