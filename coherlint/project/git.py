"""Ask git about a repository, in a way that runs no other program and fetches nothing."""

import os
from functools import cached_property
from pathlib import Path

from coherlint.errors import SettingsError

_SAFE_SETTINGS = (
    "safe.bareRepository=explicit",
    "core.fsmonitor=false",
    f"core.hooksPath={os.devnull}",
)
_SAFE_VARIABLES = {
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",
    "GIT_OPTIONAL_LOCKS": "0",
    "LC_ALL": "C",
    "GIT_DIFF_OPTS": "",
}
_NO_FILTER = ("clean=", "smudge=", "process=", "required=false")
_LOCATING_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")
"""Git sets these for a hook. They hold for the hook's own repository, from its own folder."""


def repository_root(folder: Path) -> Path | None:
    """The nearest work tree that holds `folder`.

    A clone can bring a folder that git takes for a repository, but nothing named `.git`.
    """
    folder, named = Path(os.path.realpath(folder)), _named_work_tree()
    above = (folder, *folder.parents)
    return next((f for f in above if f == named or os.path.lexists(f / ".git")), None)


class Repository:
    def __init__(self, root: Path) -> None:
        self.root = root

    def run(self, *arguments: str, stdin: bytes = b"", check: bool = True) -> bytes:
        """Git's output. Without `check`, a failure gives what it wrote until then."""
        return self._run([*_SAFE_SETTINGS, *self._without_filters], arguments, stdin, check)

    def files(self, folder: Path, check: bool = True) -> list[str]:
        """What git tracks or would track there, from the root. A nested repository is one name."""
        within = f":(literal){folder.relative_to(self.root).as_posix()}"
        return self.names(
            "ls-files",
            "-z",
            "--cached",
            "--others",
            "--exclude-standard",
            "--",
            within,
            check=check,
        )

    def names(self, *arguments: str, check: bool = True) -> list[str]:
        return os.fsdecode(self.run(*arguments, check=check)).split("\0")[:-1]

    def answer(self, *arguments: str) -> str:
        """One line of output, or nothing if git fails."""
        return os.fsdecode(self.run(*arguments, check=False)).strip()

    @cached_property
    def _without_filters(self) -> list[str]:
        """Settings that turn off every filter, since a clone's attributes choose among them."""
        query = ("config", "-z", "--name-only", "--get-regexp", r"^filter\..*\.")
        keys = os.fsdecode(self._run([*_SAFE_SETTINGS], query, b"", False)).split("\0")[:-1]
        drivers = sorted({key.rpartition(".")[0] for key in keys})
        if any("=" in driver for driver in drivers):
            raise SettingsError("git: a filter with '=' in its name cannot be turned off")
        return [f"{driver}.{setting}" for driver in drivers for setting in _NO_FILTER]

    @cached_property
    def _environment(self) -> dict[str, str]:
        inherited = dict(os.environ)
        located = {
            k: str(Path(v).absolute()) for k in _LOCATING_VARIABLES if (v := inherited.pop(k, ""))
        }
        if self.root != (_named_work_tree() or repository_root(Path())):
            located = {}
        return (
            inherited
            | located
            | _SAFE_VARIABLES
            | {"GIT_CEILING_DIRECTORIES": str(self.root.parent)}
        )

    def _run(
        self, settings: list[str], arguments: tuple[str, ...], stdin: bytes, check: bool
    ) -> bytes:
        import subprocess

        command = [_program(), *(part for s in settings for part in ("-c", s)), *arguments]
        try:
            run = subprocess.run(
                command, cwd=self.root, env=self._environment, input=stdin, capture_output=True
            )
        except OSError as error:
            raise SettingsError(f"git cannot be run: {error.strerror}") from error
        # Git passes over a folder that it cannot read, which would leave its pages unchecked.
        if check and (run.returncode or b"could not open directory" in run.stderr):
            lines = run.stderr.decode(errors="replace").strip().splitlines() or ["it failed"]
            cause = next((line for line in lines if line.startswith("fatal: ")), lines[0])
            raise SettingsError(f"git: {cause.removeprefix('fatal: ')}")
        return run.stdout


def _named_work_tree() -> Path | None:
    named = os.environ.get("GIT_DIR") and os.environ.get("GIT_WORK_TREE")
    return Path(os.path.realpath(named)) if named else None


def _program() -> str:
    """Windows, and a relative entry of PATH, would take `git` from the folder that is linted."""
    name = "git.exe" if os.name == "nt" else "git"
    for folder in filter(os.path.isabs, os.get_exec_path()):
        if os.access(path := Path(folder, name), os.X_OK) and path.is_file():
            return str(path)
    raise SettingsError("git is not installed, or is not on PATH")
