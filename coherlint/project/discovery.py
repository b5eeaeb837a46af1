"""Find the pages under a folder."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from coherlint.document.decoding import read_bytes
from coherlint.errors import CoherlintError, InputError, SettingsError
from coherlint.project.git import Repository, repository_root
from coherlint.project.patterns import Patterns
from coherlint.project.settings import absolute
from coherlint.readers import holds_prose, is_page

_NOT_DOCS = frozenset({"node_modules", "site-packages", "__pycache__"})
_HIDDEN_DOCS = frozenset({".github", ".gitlab"})


class Walk:
    """The pages under `top`, each folder's files before its subfolders."""

    def __init__(self, top: Path, excluded: Callable[[Path, bool], bool]) -> None:
        self.errors: list[CoherlintError] = []
        self.pages: list[Path] = []
        self.not_prose: list[Path] = []
        self.missing: list[Path] = []
        """Pages that git tracks, and that are gone from the work tree."""
        self._top, self._excluded, self._project = top, excluded, project_root(top)
        self._enters = cache(self._may_hold_docs)
        if not real_path(top).is_relative_to(self._project):
            self.errors.append(
                InputError(
                    f"{top}: a link that leads out of the repository; name its target instead"
                )
            )
            return
        files = set(self._files())
        for path in sorted(files, key=lambda path: (path.parent.parts, path.name)):
            try:
                self._take(path)
            except InputError:
                self.pages.append(path)  # reading it will name the cause
            except CoherlintError as error:
                self.errors.append(error)

    def _take(self, path: Path) -> None:
        if not self._enters(path.parent) or self._excluded(path, False):
            return
        if not os.path.lexists(path):
            self.missing.append(path)
        elif os.path.isfile(path) and (not path.is_symlink() or _is_own_page(path, self._project)):
            is_prose = holds_prose(path.name, partial(read_bytes, path))
            (self.pages if is_prose else self.not_prose).append(path)

    def _may_hold_docs(self, folder: Path) -> bool:
        return folder == self._top or (
            self._enters(folder.parent)
            and may_hold_docs(folder)
            and not self._excluded(folder, True)
        )

    def _files(self) -> Iterator[Path]:
        """Git says what is ignored. Where it cannot, the .gitignore files on the way down do."""
        pending: list[tuple[Path, list[Patterns], Path | None]] = [
            (self._top, [], repository_root(self._top))
        ]
        while pending:
            folder, ignores, root = pending.pop()
            try:
                if not self._enters(folder):
                    continue
                if (paths := _listed_by_git(folder, root) if root else None) is None:
                    ignores = [*ignores, *_ignore_file(folder)]
                    paths = [path for path in folder.iterdir() if not _is_ignored(path, ignores)]
            except OSError as error:
                self.errors.append(InputError(f"{folder}: cannot be read: {error.strerror}"))
                continue
            except CoherlintError as error:
                self.errors.append(error)
                continue
            for path in paths:
                if path != folder and os.path.isdir(path):
                    nested = real_path(path) if os.path.lexists(path / ".git") else None
                    pending.append((path, [] if nested else ignores, nested))
                elif is_page(path) and not path.name.startswith("."):
                    yield path


def may_hold_docs(folder: Path) -> bool:
    is_hidden = folder.name.startswith(".") and folder.name not in _HIDDEN_DOCS
    return not (
        is_hidden
        or folder.name in _NOT_DOCS
        or os.path.islink(folder)
        or os.path.lexists(folder / "pyvenv.cfg")
    )


def listed_files(top: Path) -> Iterator[str]:
    """The path from `top` of every file that is not ignored. What cannot be read is left out."""
    if repository_root(top) == top:
        with suppress(SettingsError):
            if names := Repository(top).files(top, check=False):
                yield from names
                return
    pending: list[tuple[Path, str, list[Patterns]]] = [(top, "", [])]
    while pending:
        folder, prefix, ignores = pending.pop()
        with suppress(OSError, CoherlintError), os.scandir(folder) as entries:
            ignores = [*ignores, *_ignore_file(folder)]
            for entry in entries:
                if ignores and _is_ignored(folder / entry.name, ignores):
                    continue
                if not entry.is_dir(follow_symlinks=False):
                    yield prefix + entry.name
                elif may_hold_docs(folder / entry.name):
                    pending.append((folder / entry.name, f"{prefix}{entry.name}/", ignores))


def project_root(folder: Path) -> Path:
    """The repository that shows `folder`; or else the current folder, if that holds it."""
    real = real_path(folder)
    return shown_repository(folder) or (Path.cwd() if real.is_relative_to(Path.cwd()) else real)


def shown_repository(folder: Path) -> Path | None:
    seen, real = absolute(folder), real_path(folder)
    # A link that is part of a repository came with it, and need not be the user's own.
    links = filter(os.path.islink, reversed((seen, *seen.parents)))
    roots = (repository_root(link.parent) for link in links)
    return next(filter(None, roots), None) or repository_root(real)


def _is_own_page(path: Path, project: Path) -> bool:
    """Whether a path, with its links followed, is that of a page in the project."""
    target = real_path(path)
    return (
        target.is_relative_to(project)
        and is_page(target)
        and ".git" not in target.relative_to(project).parts
    )


def _listed_by_git(folder: Path, root: Path) -> list[Path] | None:
    """None where git is missing or refuses, and for an ignored folder, which a user may name."""
    repository, real = Repository(root), real_path(folder)
    try:
        names = repository.files(real)
        if (
            not names
            and real != root
            and repository.answer("check-ignore", "--", f"./{real.relative_to(root).as_posix()}")
        ):
            return None
    except SettingsError:
        return None
    depth = len(real.relative_to(root).parts)
    return [folder.joinpath(*name.split("/")[depth:]) for name in names]


def _ignore_file(folder: Path) -> list[Patterns]:
    if not (path := folder / ".gitignore").is_file():
        return []
    lines = path.read_text(encoding="utf-8-sig", errors="surrogateescape").splitlines()
    return [Patterns(absolute(folder), lines, lenient=True)]


def _is_ignored(path: Path, ignores: list[Patterns]) -> bool:
    verdicts = (
        patterns.match(absolute(path), os.path.isdir(path)) for patterns in reversed(ignores)
    )
    return next((verdict for verdict in verdicts if verdict is not None), False)


def real_path(path: Path) -> Path:
    return Path(os.path.realpath(path))
