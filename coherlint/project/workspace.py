"""Lint a file under its project's settings and baseline, alike for the command and the server."""

import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from coherlint.linter import Linter
from coherlint.models.folder import BUNDLED, MANIFEST
from coherlint.project.baseline import Baseline
from coherlint.project.patterns import Patterns
from coherlint.project.settings import Settings, SettingsFinder, absolute


class Linters:
    """Loads each model once, and again when its folder is written anew."""

    def __init__(self) -> None:
        self._loaded: dict[tuple[object, ...], tuple[int, Linter]] = {}
        self._lock = threading.Lock()

    def get(self, settings: Settings) -> Linter:
        key, written = (settings.model, settings.no_cache, settings.threads), 0
        with suppress(OSError):
            written = ((settings.model or BUNDLED) / MANIFEST).stat().st_mtime_ns
        with self._lock:
            if key not in self._loaded or self._loaded[key][0] != written:
                linter = Linter(
                    settings.model, cache=not settings.no_cache, threads=settings.threads
                )
                self._loaded[key] = written, linter
            return self._loaded[key][1].with_rules(
                sensitivity=settings.sensitivity,
                select=settings.rules,
                accept=settings.accept,
                warn=settings.warn,
            )

    def close(self) -> None:
        with self._lock:
            for _, linter in self._loaded.values():
                linter.close()


class Workspace:
    """Reads each settings file and baseline once. Make a new one to see changes to them."""

    def __init__(
        self,
        options: Mapping[str, Any],
        config: Path | None = None,
        exclude: Sequence[str] = (),
        include: Sequence[str] = (),
        linters: Linters | None = None,
    ) -> None:
        """`options` are fields of `Settings`, and win over every settings file."""
        self.linters = linters or Linters()
        self._finder = SettingsFinder(options, config)
        self._exclude = Patterns(Path.cwd(), exclude) if exclude else None
        self._include = Patterns(Path.cwd(), include) if include else None
        self._baselines: dict[Path, Baseline] = {}
        self._lock = threading.Lock()

    def settings(self, path: Path) -> Settings:
        return self._finder.for_file(absolute(path))

    def settings_file(self, path: Path) -> Path | None:
        """The one that governs the page."""
        return self._finder.nearest(absolute(path).parent).path

    def settings_folder(self, path: Path) -> Path | None:
        """That of the page's settings file, if the page lies in it."""
        path, file = absolute(path), self.settings_file(path)
        return file.parent if file and path.is_relative_to(file.parent) else None

    def excludes(self, path: Path, is_folder: bool = False) -> bool:
        path = absolute(path)
        nearest = self._finder.nearest(path.parent)
        include = None if is_folder else self._include or nearest.include
        if include and not include.match(path):
            return True
        return any(e.covers(path, is_folder) for e in (self._exclude, nearest.exclude) if e)

    def linter(self, path: Path) -> Linter:
        return self.linters.get(self.settings(path))

    def baseline(self, path: Path) -> Baseline | None:
        settings = self.settings(path)
        if settings.baseline is None or settings.no_baseline:
            return None
        file = absolute(settings.baseline)
        with self._lock:
            if file not in self._baselines:
                self._baselines[file] = Baseline.load(settings.baseline)
            return self._baselines[file]

    def orphans(self, folders: Sequence[Path]) -> int:
        """Count the baselines' entries for pages that are gone from these folders."""
        return sum(baseline.orphans(folders) for baseline in self._baselines.values())
