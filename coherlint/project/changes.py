"""What changed in git, for `--diff` and `--staged`."""

import os
import re
import tempfile
import threading
from bisect import bisect_left
from functools import cached_property, partial
from pathlib import Path, PurePosixPath

from coherlint.document import Range, Source
from coherlint.document.decoding import decode
from coherlint.errors import InputError, SettingsError
from coherlint.index.files import Versions
from coherlint.project.git import Repository, repository_root
from coherlint.readers import is_page, size_limit
from coherlint.regex import regex

_DIFF = ("diff", "--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules=all")
"""For a submodule, git would run itself under that repository's settings."""
_HUNK = regex(rb"^@@ -\S+ \+(\d+)(?:,(\d+))? @@", re.M)


class NotFetchedError(InputError):
    """A partial clone lacks the old text, and linting fetches nothing."""


class ChangedLines:
    def __init__(self, hunks: list[tuple[int, int]]) -> None:
        """Each hunk is its first and last line. A deletion has the lines on either side of it."""
        self._hunks = hunks

    def touch(self, place: Range) -> bool:
        at = bisect_left(self._hunks, place.start.line, key=lambda hunk: hunk[1])
        return at < len(self._hunks) and self._hunks[at][0] <= place.end.line


class Comparison:
    """One repository's index or work tree, compared with a commit."""

    def __init__(self, git: Repository, base: str, staged: bool) -> None:
        self.git, self.base, self.staged = git, base, staged
        self.deleted: set[str] = set()
        """With the old names of renamed files."""
        self.old_names = self._changed_names()
        """For each changed file, its name in the base commit, which is empty for a new file."""

    @cached_property
    def pages(self) -> frozenset[str]:
        """The names of all that changed, came or went."""
        names = (*self.old_names, *self.deleted)
        return frozenset(name for name in names if is_page(PurePosixPath(name)))

    def staged_versions(self) -> Versions:
        """Where the index differs from the work tree, if it is the index that is compared."""
        if not self.staged:
            return {}
        unstaged = self.git.names(*_DIFF, "--name-only", "-z", "--no-renames", "--", check=False)
        gone = dict.fromkeys(self.deleted.difference(self.old_names))
        return {**gone, **{name: partial(self._blob, ":0", name) for name in unstaged}}

    def old_versions(self) -> Versions:
        """Where the base commit differs from what it is compared with."""
        old = (*filter(None, self.old_names.values()), *self.deleted)
        return {
            **dict.fromkeys(self.old_names),
            **{x: partial(self._blob, self.base, x) for x in old},
        }

    def _blob(self, commit: str, name: str) -> bytes:
        return self.git.run("cat-file", "blob", f"{commit}:{name}")

    def name(self, path: Path) -> str:
        return Path(os.path.realpath(path)).relative_to(self.git.root).as_posix()

    def has(self, path: Path) -> bool:
        return self.name(path) in self.old_names

    def staged_text(self, path: Path) -> str:
        return decode(self._blob(":0", self.name(path)), size_limit(path.name))

    def old_text(self, path: Path) -> str | None:
        """None for a file that is new, or was not text."""
        if not (name := self.old_names.get(self.name(path), self.name(path))):
            return None
        try:
            return decode(self._blob(self.base, name), size_limit(name))
        except InputError:
            return None
        except SettingsError as error:
            raise NotFetchedError(
                "this clone lacks its old text, so all of it is checked; "
                f"`git diff {self.base[:12]}` fetches that text"
            ) from error

    def changed_lines(self, old: Source, new: Source) -> ChangedLines:
        """Git compares the decoded texts, so a new encoding or line end is no change."""
        with tempfile.TemporaryDirectory() as folder:
            files = [Path(folder, name) for name in ("old", "new")]
            for file, source in zip(files, (old, new), strict=True):
                file.write_bytes(source.text.rstrip("\n").encode(errors="replace") + b"\n")
            options = ("--no-index", "--text", "--unified=0", "--inter-hunk-context=0", "--")
            patch = self.git.run(*_DIFF, *options, *map(str, files), check=False)
        if not patch and old.text.rstrip("\n") != new.text.rstrip("\n"):
            raise SettingsError("git: cannot compare a page with its old text")
        hunks = [(int(first), int(count or 1)) for first, count in _HUNK.findall(patch)]
        return ChangedLines([(first, first + (count or 2) - 1) for first, count in hunks])

    def _changed_names(self) -> dict[str, str]:
        options = [
            *_DIFF,
            "--name-status",
            "-z",
            "--diff-filter=ADMRTU",
            *["--cached"] * self.staged,
        ]
        try:
            fields = iter(self.git.names(*options, "-M", self.base, "--"))
        except SettingsError:  # a partial clone has too little to compare files by likeness
            fields = iter(self.git.names(*options, "-M100%", self.base, "--"))
        names = {}
        for status in fields:
            old = next(fields)
            if status[0] in "DR":
                self.deleted.add(old)
            if status != "D":
                names[next(fields) if status[0] == "R" else old] = "" if status == "A" else old
        if not self.staged:
            names |= dict.fromkeys(
                self.git.names("ls-files", "-z", "--others", "--exclude-standard"), ""
            )
        return names


class Changes:
    """Gives each page the comparison of its own repository."""

    def __init__(self) -> None:
        self._known: dict[tuple[Path, str | None, bool], Comparison | SettingsError] = {}
        self._lock = threading.RLock()

    def comparison(self, path: Path, ref: str | None, staged: bool) -> Comparison:
        if (root := repository_root(Path(os.path.realpath(path)).parent)) is None:
            raise SettingsError("not a git repository, which --diff and --staged need")
        with self._lock:
            if (key := (root, ref, staged)) not in self._known:
                try:
                    git = Repository(root)
                    base = self._recorded_commit(git, ref, staged) or _base_commit(git, ref)
                    self._known[key] = Comparison(git, base, staged)
                except SettingsError as error:
                    self._known[key] = error
        if isinstance(known := self._known[key], SettingsError):
            raise known
        return known

    def _recorded_commit(self, git: Repository, ref: str | None, staged: bool) -> str | None:
        """Seen from outside, a submodule starts at the commit that the outer base records."""
        root = repository_root(git.root.parent)
        if root is None or Path.cwd().is_relative_to(git.root):
            return None
        name = git.root.relative_to(root).as_posix()
        if (
            not Repository(root)
            .answer("ls-files", "--stage", "--", f":(literal){name}")
            .startswith("160000")
        ):
            return None
        outer = self.comparison(git.root, ref, staged)
        if not (commit := outer.git.answer("rev-parse", "-q", "--verify", f"{outer.base}:{name}")):
            return _empty_tree(git)
        if not _commit(git, commit):
            raise SettingsError(
                f"the submodule {name} lacks its old commit; run `git fetch origin {commit}` in it"
            )
        return commit


def _base_commit(git: Repository, ref: str | None) -> str:
    """Where HEAD left `ref`, so that later commits on `ref` do not count as changes here."""
    git.run("rev-parse", "--git-dir")  # if git refuses the repository, that is the cause
    if ref is None:
        return _commit(git, "HEAD") or _empty_tree(git)
    if ".." in ref:
        first = ref.partition("..")[0] or "HEAD"
        raise SettingsError(
            f"--diff takes one commit, not a range: `--diff {first}` compares the work tree with it"
        )
    if not (commit := _commit(git, ref)):
        raise SettingsError(f"git knows no commit {ref!r}; in a shallow clone, fetch it first")
    if not (base := git.answer("merge-base", commit, "HEAD")):
        raise SettingsError(
            f"HEAD and {ref!r} have no merge base; in a shallow clone, run `git fetch "
            f"--unshallow`, "
            "or check out with `fetch-depth: 0`"
        )
    return base


def _commit(git: Repository, ref: str) -> str:
    return git.answer("rev-parse", "-q", "--verify", "--end-of-options", f"{ref}^{{commit}}")


def _empty_tree(git: Repository) -> str:
    return git.answer("hash-object", "-t", "tree", "--stdin")
