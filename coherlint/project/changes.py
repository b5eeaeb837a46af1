"""What changed in git, for `--diff` and `--staged`."""

import os
from collections.abc import Iterable
from difflib import SequenceMatcher
from pathlib import Path

from coherlint.document import Source
from coherlint.document.decoding import decode
from coherlint.errors import InputError, SettingsError
from coherlint.project.git import Repository, repository_root
from coherlint.results import Finding


class Changes:
    """The index, or the working tree, compared with a commit."""

    def __init__(self, folder: Path, ref: str | None, staged: bool) -> None:
        if (root := repository_root(folder)) is None:
            raise SettingsError(f"{folder}: not a git repository, which --diff and --staged need")
        self._root, self._git, self.staged = root, Repository(root).run, staged
        self._base = self._base_commit(ref)
        self._old_names = self._changed_names()

    def has(self, path: Path) -> bool:
        return self._name(path) in self._old_names

    def staged_text(self, path: Path) -> str:
        return self._blob(f":0:{self._name(path)}")

    def touched(self, path: Path, source: Source, findings: Iterable[Finding]) -> list[Finding]:
        """Keep the findings whose window has a changed line, or lost a line."""
        if not (findings := list(findings)) or not (name := self._old_names.get(self._name(path))):
            return findings
        try:
            old = Source(self._blob(f"{self._base}:{name}")).lines
        except InputError:
            return findings
        changes = _changed_lines(old, source.lines)
        return [
            finding
            for finding in findings
            if any(
                a <= finding.window.end.line and finding.window.start.line <= b for a, b in changes
            )
        ]

    def _name(self, path: Path) -> str:
        return Path(os.path.relpath(path.resolve(), self._root.resolve())).as_posix()

    def _base_commit(self, ref: str | None) -> str:
        """Where HEAD left `ref`, so that later commits on `ref` do not count as changes here."""
        if ref is None:
            head = self._git("rev-parse", "-q", "--verify", "HEAD", check=False)
            return (head or self._git("hash-object", "-t", "tree", "--stdin")).decode().strip()
        query = ("rev-parse", "-q", "--verify", "--end-of-options", f"{ref}^{{commit}}")
        if not (commit := self._git(*query, check=False).decode().strip()):
            raise SettingsError(f"git knows no commit {ref!r}; in a shallow clone, fetch it first")
        return self._git("merge-base", commit, "HEAD", check=False).decode().strip() or commit

    def _changed_names(self) -> dict[str, str]:
        """Map each changed file to its name in the base commit, which is empty for a new file."""
        options = [
            "--name-status",
            "-z",
            "-M",
            "--no-ext-diff",
            "--no-textconv",
            "--ignore-submodules=all",  # git would run itself there, under other settings
            "--diff-filter=AMRT",
        ]
        listing = self._git("diff", *options, *["--cached"] * self.staged, self._base, "--")
        fields = iter(os.fsdecode(listing).split("\0")[:-1])
        names = {}
        for status in fields:
            old = next(fields)
            names[next(fields) if status[0] == "R" else old] = "" if status == "A" else old
        if not self.staged:
            untracked = self._git("ls-files", "-z", "--others", "--exclude-standard")
            names |= dict.fromkeys(os.fsdecode(untracked).split("\0")[:-1], "")
        return names

    def _blob(self, name: str) -> str:
        return decode(self._git("cat-file", "blob", name))


def _changed_lines(old: list[str], new: list[str]) -> list[tuple[int, int]]:
    """First and last line of each change. A new encoding or line end is no change."""
    changes = []
    for tag, _, _, start, stop in SequenceMatcher(None, old, new).get_opcodes():
        if tag == "delete":
            changes.append((start, start + 1))
        elif tag != "equal":
            changes.append((start + 1, stop))
    return changes
