"""Find the project that a page belongs to, and keep one index for each."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from coherlint.cache.scores import default_folder
from coherlint.cache.store import Store
from coherlint.errors import CoherlintError
from coherlint.index.facts import FactCache
from coherlint.index.files import Files
from coherlint.index.project import Index, Project
from coherlint.project.discovery import listed_files, may_hold_docs, real_path, shown_repository
from coherlint.project.workspace import Workspace

if TYPE_CHECKING:
    from coherlint.project.changes import Comparison

MAX_FACTS = 300_000


class Indexes:
    """Each is one state of its project. Make a new `Indexes` to see later changes."""

    def __init__(self, facts: dict[bool, FactCache] | None = None) -> None:
        """`facts` may outlive this. It has a cache that uses the disk, and one that does not."""
        self.facts = facts or {}
        self._known: dict[tuple[object, ...], Index] = {}
        self._lock = threading.RLock()
        self._repository = cache(shown_repository)
        self._real_paths = cache(lambda paths: tuple(map(real_path, paths)))

    def project(self, page: Path, workspace: Workspace, given: Sequence[Path]) -> Project:
        """`given` are the paths of the run, which are the project if nothing else marks one."""
        index = self.index(page, workspace, given)
        return Project(index, _name(page, index.files.root))

    def compared(
        self, page: Path, workspace: Workspace, change: "Comparison"
    ) -> tuple[Index, Index]:
        """The project with the change, and without it."""
        on_disk = self.index(page, workspace, [change.git.root], change.git.root)
        with self._lock:
            if (change, False) not in self._known:
                now = on_disk.files.with_versions(change.staged_versions())
                before = now.with_versions(change.old_versions())
                facts, is_checked = self._facts(workspace, page), _checked(workspace, now.root)
                old = self._known[change, True] = Index(before, facts, is_checked, change.pages)
                self._known[change, False] = Index(now, facts, is_checked, change.pages, old)
            return self._known[change, False], self._known[change, True]

    @property
    def too_large(self) -> list[Path]:
        return sorted({index.files.root for index in self._known.values() if index.was_too_large})

    def close(self) -> None:
        for facts in self.facts.values():
            if facts.store:
                facts.store.close()

    def index(
        self, page: Path, workspace: Workspace, given: Sequence[Path], root: Path | None = None
    ) -> Index:
        root = root or self._repository(page.parent) or workspace.settings_folder(page)
        tops = (real_path(root),) if root else self._real_paths(tuple(given))
        if not root and {real := real_path(page), *real.parents}.isdisjoint(tops):
            tops = (real,)
        with self._lock:
            if (key := (tops, workspace.settings(page).no_cache)) not in self._known:
                files = _files(tops)
                facts = self._facts(workspace, page)
                self._known[key] = Index(files, facts, _checked(workspace, files.root))
            return self._known[key]

    def _facts(self, workspace: Workspace, page: Path) -> FactCache:
        on_disk = not workspace.settings(page).no_cache
        if on_disk not in self.facts:
            store = Store(default_folder() / "facts.sqlite", MAX_FACTS) if on_disk else None
            self.facts[on_disk] = FactCache(store)
        return self.facts[on_disk]


def _files(tops: Sequence[Path]) -> Files:
    folders = [top if os.path.isdir(top) else top.parent for top in tops]
    try:
        root = Path(os.path.commonpath(folders))
    except ValueError:  # on Windows, they may be on several drives
        root, tops = folders[0], tops[:1]
    within = ["" if top == root else top.relative_to(root).as_posix() for top in tops]

    def names() -> Iterator[str]:
        for top, name in zip(tops, within, strict=True):
            if os.path.isdir(top):
                yield from (f"{name}/{own}" if name else own for own in listed_files(top))
            else:
                yield name

    return Files(root, names, within)


def _checked(workspace: Workspace, root: Path) -> Callable[[str], bool]:
    @cache
    def enters(folder: str) -> bool:
        path = root / folder
        return not folder or (
            enters(folder.rpartition("/")[0])
            and may_hold_docs(path)
            and not workspace.excludes(path, is_folder=True)
        )

    def is_checked(name: str) -> bool:
        folder, _, own = name.rpartition("/")
        with suppress(CoherlintError):
            is_shown = enters(folder) and own[0] != "." and not os.path.islink(root / name)
            return is_shown and not workspace.excludes(root / name)
        return False

    return is_checked


def _name(page: Path, root: Path) -> str:
    real = real_path(page)
    return real.relative_to(root).as_posix() if real.is_relative_to(root) else f"../{page.name}"
