"""The files of a project, as they are or as git has them. Nothing outside it is ever read."""

import os
import stat
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from functools import cache, cached_property
from itertools import accumulate, islice
from pathlib import Path, PurePath

from coherlint.errors import CoherlintError

MOST_FILES = 200_000

Versions = Mapping[str, Callable[[], bytes] | None]
"""Files whose content is not the one on disk. None stands for a file that is not there."""


class Files:
    """A name is a path from the root, with forward slashes."""

    def __init__(
        self,
        root: Path,
        list_names: Callable[[], Iterable[str]],
        within: Collection[str] = ("",),
        versions: Versions | None = None,
    ) -> None:
        """The root has no link in it. `within` has the project's paths, if it is not all of it."""
        self.root, self.within, self.versions = root, frozenset(within), versions or {}
        self._list_names, self._prefix = list_names, os.path.join(root, "")  # noqa: PTH118
        self._real_folder = cache(self._resolve)

    def with_versions(self, versions: Versions) -> "Files":
        return Files(self.root, lambda: self._listed, self.within, {**self.versions, **versions})

    @cached_property
    def names(self) -> list[str]:
        """What git does not ignore, in order. Empty if there are too many. Listing them is slow."""
        if self.is_too_large:
            return []
        names = {*self._listed, *self.versions}
        return sorted(names - {name for name, read in self.versions.items() if read is None})

    @property
    def is_too_large(self) -> bool:
        return len(self._listed) > MOST_FILES

    def holds(self, name: str) -> bool:
        """Whether the name lies in the project, so that it is known whether it is there."""
        parts = name.split("/")
        if (
            (not parts[0] and name)
            or ".." in parts
            or ".git" in map(str.lower, parts)
            or "\0" in name
            or "\\" in name
        ):
            return False
        is_within = "" in self.within or not self.within.isdisjoint(
            accumulate(parts, "{}/{}".format)
        )
        return is_within and not PurePath(name).drive and self._place(name) is not None

    def is_file(self, name: str) -> bool:
        """Git may ignore it."""
        if name in self.versions:
            return self.versions[name] is not None
        return self.holds(name) and os.path.isfile(self._prefix + name)

    def is_folder(self, name: str) -> bool:
        return self.holds(name) and os.path.isdir(self._prefix + name)

    def read(self, name: str, most: int) -> bytes | None:
        """None for what is not there, is no plain file, cannot be read, or has more bytes."""
        with suppress(OSError, CoherlintError):
            if name in self.versions:
                read = self.versions[name]
                return content if read and len(content := read()) <= most else None
            if self.holds(name) and (place := self._place(name)):
                status = os.stat(place)  # noqa: PTH116
                if stat.S_ISREG(status.st_mode) and status.st_size <= most:
                    return Path(place).read_bytes()
        return None

    def status(self, name: str) -> os.stat_result | None:
        """Of one of `names` on disk. A link is not followed."""
        try:
            return os.lstat(self._prefix + name)
        except OSError:
            return None

    @cached_property
    def _listed(self) -> list[str]:
        return [*islice(self._list_names(), MOST_FILES + 1)]

    def _place(self, name: str) -> str | None:
        """With its links followed. None if they lead out of the project."""
        folder, _, last = name.rpartition("/")
        if (real := self._real_folder(self._prefix + folder)) is None:
            return None
        path = os.path.join(real, last)  # noqa: PTH118
        return self._resolve(path) if os.path.islink(path) else path

    def _resolve(self, path: str) -> str | None:
        try:
            real = Path(os.path.realpath(path))
        except (OSError, ValueError):
            return None
        is_own = real.is_relative_to(self.root) and ".git" not in real.relative_to(self.root).parts
        return str(real) if is_own else None
