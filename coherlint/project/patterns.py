"""Path patterns, written as in .gitignore."""

import re
from collections.abc import Iterable
from pathlib import Path

from coherlint.errors import SettingsError


class Patterns:
    def __init__(self, root: Path, lines: Iterable[str], lenient: bool = False) -> None:
        """`lenient` passes over lines that are no pattern, as git does."""
        from pathspec import GitIgnoreSpec

        self._root = root
        valid = []
        for line in lines:
            line = line if lenient else re.sub(r"^(!?)\./", r"\1/", line)
            try:
                GitIgnoreSpec.from_lines([line])
                valid.append(line)
            except (ValueError, re.error) as error:
                if not lenient:
                    raise SettingsError(f"{line!r} is not a valid path pattern") from error
        self._takes_back = any(line.startswith("!") for line in valid)
        self._spec = GitIgnoreSpec.from_lines(valid)

    def covers(self, path: Path, is_folder: bool) -> bool:
        """A folder is covered only if no `!` pattern could take back something in it."""
        return not (is_folder and self._takes_back) and bool(self.match(path, is_folder))

    def match(self, path: Path, is_folder: bool = False) -> bool | None:
        """True if a pattern matches, False if a `!` pattern takes the path back, else None."""
        inside = path.is_relative_to(self._root)
        name = path.relative_to(self._root if inside else path.anchor).as_posix()
        return self._spec.check_file(name + "/" * is_folder).include
