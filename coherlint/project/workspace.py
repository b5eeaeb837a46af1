"""Lint a file under its project's settings and baseline, alike for the command and the server."""

import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from coherlint.linter import Linter
from coherlint.models.folder import BUNDLED, MANIFEST
from coherlint.project.baseline import Baseline
from coherlint.project.patterns import Patterns
from coherlint.project.settings import Settings, SettingsFinder, absolute
from coherlint.results import Report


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
                sensitivity=settings.sensitivity, select=settings.select, ignore=settings.ignore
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
        linters: Linters | None = None,
    ) -> None:
        """`options` are fields of `Settings`, and win over every settings file."""
        self.linters = linters or Linters()
        self._finder = SettingsFinder(options, config)
        self._exclude = Patterns(Path.cwd(), exclude) if exclude else None
        self._baselines: dict[Path, Baseline] = {}

    def settings(self, path: Path) -> Settings:
        return self._finder.for_file(absolute(path))

    def excludes(self, path: Path, is_folder: bool = False) -> bool:
        path = absolute(path)
        by_option = self._exclude is not None and bool(self._exclude.match(path, is_folder))
        return by_option or self._finder.excludes(path, is_folder)

    def linter(self, path: Path) -> Linter:
        return self.linters.get(self.settings(path))

    def without_baseline(self, path: Path, report: Report) -> Report:
        """Drop the findings that the file's baseline accepts."""
        if (file := self.settings(path).baseline) is None:
            return report
        if file not in self._baselines:
            self._baselines[file] = Baseline.load(file)
        return replace(report, findings=self._baselines[file].new_findings(path, report.findings))
