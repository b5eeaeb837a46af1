"""What `--fix --dry-run` prints: one patch for all pages, and the changes that it cannot hold."""

import os
from collections.abc import Iterable
from pathlib import Path

from coherlint.cli.console import Console
from coherlint.document import Source
from coherlint.errors import InputError
from coherlint.reports.diff import patch, preview
from coherlint.reports.reporter import Reporter, Tally
from coherlint.results import Report


class DryRun(Reporter[Report]):
    """Prints at the end, when it is known which folder holds every page with a fix."""

    shows_fixes = False
    """Its patch is of the fixes that were applied, and says nothing of those that remain."""

    def __init__(self, model_name: str, console: Console) -> None:
        super().__init__(model_name, console.columns)
        self._console = console
        self._fixed: dict[str, tuple[Source, Source]] = {}

    def page(self, report: Report) -> Iterable[str]:
        return ()

    def fixed_page(self, before: Source, after: Source, report: Report) -> Iterable[str]:
        self._fixed[report.path] = before, after
        return ()

    def end(self, tally: Tally) -> Iterable[str]:
        # Git applies no patch through a link, nor to a path that is absolute or has "..".
        files = {name: Path(os.path.realpath(name)) for name in self._fixed}
        folder = here = Path(os.path.realpath("."))
        for file in files.values():
            folder = next((f for f in (folder, *folder.parents) if f in file.parents), folder)
        for name, file in files.items():
            self._show(name, file, folder)
        if folder != here:
            outside = next(name for name, file in files.items() if here not in file.parents)
            self._console.note(f"{outside}: lies outside this folder; apply the diff in {folder}")
        return ()

    def _show(self, name: str, file: Path, folder: Path) -> None:
        before, after = self._fixed[name]
        try:
            if folder not in file.parents:
                raise InputError("it is on another drive")
            lines = patch(file.relative_to(folder).as_posix(), before, after)
        except InputError as error:
            self._console.notice(f"{name}: left out of the diff: {error}; --fix would change this:")
            self._console.show_aside(preview(before, after))
        else:
            self._console.show_encoded(lines, before.encoding)
