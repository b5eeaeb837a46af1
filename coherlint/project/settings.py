"""Settings files: finding the nearest one, checking it, and applying its overrides to a path."""

import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from coherlint.document.decoding import read_file
from coherlint.errors import InputError, SettingsError, unknown
from coherlint.models.folder import SENSITIVITIES
from coherlint.project.patterns import Patterns
from coherlint.reports import FORMATS
from coherlint.rules.registry import DEFAULT_RULES, RULES
from coherlint.selection import ALL_RULES

FILE_NAMES = ("coherlint.toml", ".coherlint.toml", "pyproject.toml")
VERSION = 1
MAX_THREADS = 256

_NAMES = tuple[str, ...]
KEYS: dict[str, tuple[Any, str]] = {
    "version": (int, "The version of this format."),
    "sensitivity": (str, "How readily the model's findings are reported."),
    "select": (_NAMES, "Report only these rules."),
    "extend-select": (_NAMES, "Report these rules as well."),
    "ignore": (_NAMES, "Do not report these rules."),
    "accept": (_NAMES, "Words and phrases of this project. No finding is about them."),
    "warn": (_NAMES, "Rules that are shown, but leave the exit status 0."),
    "include": (_NAMES, "Take only these paths. Patterns are those of .gitignore."),
    "exclude": (_NAMES, "Skip these paths. Patterns are those of .gitignore."),
    "baseline": (str, "A file of accepted findings, which are hidden."),
    "no-baseline": (bool, "Show accepted findings too."),
    "unsafe-fixes": (bool, "With --fix, apply the fixes that are not safe too."),
    "dry-run": (bool, "With --fix, print a diff and write nothing."),
    "model": (str, "A model folder to use in the place of the bundled one."),
    "format": (str, "How to report."),
    "diff": (str, "Report only on lines changed since this git ref."),
    "staged": (bool, "Report only on what is staged for a commit."),
    "exit-zero": (bool, "Exit 0 even when there are findings."),
    "no-cache": (bool, "Neither read nor write the cache."),
    "threads": (int, "Cores to use."),
    "overrides": (list[dict[str, Any]], "Other rules for some pages. The last that matches wins."),
    "paths": (_NAMES, "The pages that this override is for."),
    "config": (str, "A settings file, as an editor may name one."),
}
"""The type and the meaning of each."""
FILE_KEYS = [key for key in KEYS if key not in ("paths", "config")]
OVERRIDE_KEYS = ("paths", "sensitivity", "select", "extend-select", "ignore", "accept", "warn")
CHOICES = {
    "sensitivity": SENSITIVITIES,
    "format": FORMATS,
    "select": RULES,
    "ignore": RULES,
    "extend-select": RULES,
    "warn": (*RULES, ALL_RULES),
}


@dataclass(frozen=True)
class Settings:
    sensitivity: str = "normal"
    select: tuple[str, ...] = DEFAULT_RULES
    extend_select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    accept: tuple[str, ...] = ()
    warn: tuple[str, ...] = ()
    model: Path | None = None
    baseline: Path | None = None
    format: str = "full"
    diff: str | None = None
    staged: bool = False
    exit_zero: bool = False
    no_cache: bool = False
    threads: int | None = None
    no_baseline: bool = False
    unsafe_fixes: bool = False
    dry_run: bool = False

    @property
    def rules(self) -> frozenset[str]:
        return frozenset(self.select + self.extend_select) - frozenset(self.ignore)

    @property
    def compares(self) -> bool:
        """Whether only what changed in git is reported."""
        return self.staged or self.diff is not None

    def under(self, values: Mapping[str, Any]) -> "Settings":
        """With values that win, but `accept` adds up, as does `extend_select` until a `select`."""
        kept = () if "select" in values else self.extend_select
        sums: dict[str, Any] = {
            "extend_select": (*kept, *values.get("extend_select", ())),
            "accept": self.accept + tuple(values.get("accept", ())),
        }
        return replace(self, **{**values, **sums})


@dataclass(frozen=True)
class SettingsFile:
    path: Path | None = None
    settings: Settings = Settings()
    exclude: Patterns | None = None
    include: Patterns | None = None
    overrides: list[tuple[Patterns, dict[str, Any]]] = field(default_factory=list)

    def for_file(self, path: Path) -> Settings:
        settings = self.settings
        for patterns, values in self.overrides:
            if patterns.match(path):
                settings = settings.under(values)
        return settings


class SettingsFinder:
    """Gives each path the settings of the nearest file above it, under the caller's options."""

    def __init__(self, options: Mapping[str, Any], config: Path | None = None) -> None:
        self._options = dict(options)
        self._chosen = _load(absolute(config), required=True) if config else None
        self._by_folder: dict[Path, SettingsFile | SettingsError] = {}

    def for_file(self, path: Path) -> Settings:
        return self.nearest(path.parent).for_file(path).under(self._options)

    def nearest(self, folder: Path) -> SettingsFile:
        if self._chosen:
            return self._chosen
        if folder not in self._by_folder:
            try:
                self._by_folder[folder] = self._search(folder)
            except SettingsError as error:
                self._by_folder[folder] = error
        if isinstance(found := self._by_folder[folder], SettingsError):
            raise found
        return found

    def _search(self, folder: Path) -> SettingsFile:
        for above in (folder, *folder.parents):
            if above != folder and above in self._by_folder:
                return self.nearest(above)
            for path in (above / name for name in FILE_NAMES):
                if os.path.isfile(path) and (found := _load(path)):
                    return found
        return SettingsFile()


def absolute(path: Path) -> Path:
    """Links stay unresolved, so that a file has the settings of the place where it is seen."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def check_values(table: Mapping[str, Any], keys: Collection[str] = FILE_KEYS) -> dict[str, Any]:
    """Check a table of settings, and return it with the names and types of `Settings`."""
    from coherlint.schema import checked

    values = {}
    for key, given in table.items():
        if key in ("write-baseline", "fix"):
            raise SettingsError(f"{key} writes files, so it is for the command line only")
        if key == "statistics":
            raise SettingsError(f"{key} is for the command line only")
        if key not in keys:
            raise SettingsError(unknown("setting", key, keys))
        value = values[key.replace("-", "_")] = checked(given, KEYS[key][0], key)
        for item in value if isinstance(value, tuple) else [value]:
            if isinstance(item, str) and "\0" in item:
                raise SettingsError(f"{key} must not hold a NUL character")
            if key in CHOICES and item not in CHOICES[key]:
                what = "rule" if isinstance(value, tuple) else key
                raise SettingsError(unknown(what, item, CHOICES[key]))
    if not all(map(str.strip, values.get("accept", ()))):
        raise SettingsError("accept must not hold an empty phrase")
    if not 1 <= values.get("threads", 1) <= MAX_THREADS:
        raise SettingsError(f"threads must be between 1 and {MAX_THREADS}")
    return values


def _load(path: Path, required: bool = False) -> SettingsFile | None:
    try:
        return _parsed(path, read_file(path), required)
    except InputError as error:
        raise SettingsError(f"{path}: {error}") from error


@lru_cache(32)
def _parsed(path: Path, text: str, required: bool) -> SettingsFile | None:
    """The server reads the file again on each edit of a page, and `accept` may be long."""
    import tomllib

    try:
        if path.name == "pyproject.toml" and "coherlint" not in text and not required:
            return None
        table = tomllib.loads(text)
        tools = table.get("tool")
        if isinstance(tools, dict) and "coherlint" in tools:
            if not isinstance(table := tools["coherlint"], dict):
                raise SettingsError("tool.coherlint must be a table")
        elif path.name == "pyproject.toml":
            if required:
                raise SettingsError("has no [tool.coherlint] table")
            return None
        return _settings_file(path, check_values(table))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise SettingsError(f"{path}: not valid TOML: {error}") from error
    except (InputError, SettingsError) as error:
        raise SettingsError(f"{path}: {error}") from error


def _settings_file(path: Path, values: dict[str, Any]) -> SettingsFile:
    if (version := values.pop("version", 1)) != VERSION:
        raise SettingsError(f"has version {version}, and this release reads version {VERSION}")
    overrides = []
    for table in values.pop("overrides", ()):
        override = check_values(table, OVERRIDE_KEYS)
        if "paths" not in override:
            raise SettingsError("each of overrides needs paths")
        overrides.append((Patterns(path.parent, override.pop("paths")), override))
    lines = values.pop("exclude", ()), values.pop("include", ())
    exclude, include = (Patterns(path.parent, some) if some else None for some in lines)
    for key in values.keys() & {"model", "baseline"}:
        values[key] = absolute(path.parent / values[key])
    return SettingsFile(path, Settings(**values), exclude, include, overrides)
