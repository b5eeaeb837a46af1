import json
import os
import re
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

from coherlint import Linter
from coherlint.cli import main


def pytest_addoption(parser):
    parser.addoption("--update-snapshots", action="store_true", help="Record outputs anew.")


def pytest_runtest_setup(item):
    if os.name == "nt" and item.get_closest_marker("posix"):
        pytest.skip("needs POSIX")


@pytest.fixture
def snapshot(request):
    """Gives the output that a file records, after writing it there if the option asks for that."""

    def recorded(path, output):
        if request.config.getoption("--update-snapshots"):
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(output.encode())
        return path.read_bytes().decode()

    return recorded


@pytest.fixture(scope="session", autouse=True)
def private_environment(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in [*(n for n in os.environ if n.startswith("GIT_")), "NO_COLOR", "FORCE_COLOR"]:
            if not name.startswith("GIT_SSL"):
                patch.delenv(name, raising=False)
        patch.delenv("GITHUB_STEP_SUMMARY", raising=False)
        patch.setenv("COHERLINT_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
        for role in ("AUTHOR", "COMMITTER"):
            patch.setenv(f"GIT_{role}_NAME", "test")
            patch.setenv(f"GIT_{role}_EMAIL", "test@example.invalid")
        yield


@pytest.fixture
def default_signals():
    """A child inherits an ignored signal, as from nohup or from a shell's background job."""
    numbers = signal.SIGINT, signal.SIGTERM, signal.SIGHUP
    before = {number: signal.signal(number, signal.SIG_DFL) for number in numbers}
    yield
    for number, handler in before.items():
        signal.signal(number, handler)


@pytest.fixture(scope="session")
def linter(private_environment):
    return Linter()


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def files(self):
        return {file["path"]: file for file in json.loads(self.out)["files"]}

    @property
    def places(self):
        """`path:line` of each finding in the concise format."""
        return [":".join(line.split(":")[:2]) for line in self.out.splitlines()]


class Project:
    """A working directory in which to write files and run the command."""

    def __init__(self, root, monkeypatch, capsys):
        self.root, self._monkeypatch, self._capsys = root, monkeypatch, capsys

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def run(self, *arguments, command=main):
        self._monkeypatch.setattr("sys.argv", ["coherlint", *map(str, arguments)])
        self._capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            command()
        return Result(stop.value.code, *self._capsys.readouterr())

    def places(self, *arguments):
        return self.run("--format", "concise", *arguments).places

    def git(self, *arguments):
        subprocess.run(["git", *arguments], cwd=self.root, check=True, capture_output=True)

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-m", "change")


@pytest.fixture
def project(tmp_path, monkeypatch, capsys):
    (root := tmp_path / "project").mkdir()
    monkeypatch.chdir(root)
    return Project(root, monkeypatch, capsys)


@pytest.fixture
def rule_snapshot(project, snapshot):
    """Compares one rule's report and fixes with their record, which `make snapshots` writes."""

    def compare(rule, text):
        project.write("page.md", text)
        options = "--select", rule, "--sensitivity", "high"
        output = (
            project.run(*options).out
            + project.run(*options, "--fix", "--unsafe-fixes", "--dry-run").out
        )
        # Processors round the model's sums differently, and each calibration moves a threshold.
        output = re.sub(r"(?<== It scores )0\.\d\d|(?<=threshold of )0\.\d\d", "0.xx", output)
        assert output == snapshot(Path(__file__).parent / f"rules/snapshots/{rule}.snap", output)

    return compare
