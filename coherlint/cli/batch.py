"""From the command's paths to pages, and through them with one bad file stopping no other."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from coherlint.cli.console import Console
from coherlint.document.decoding import read_file, read_stream
from coherlint.errors import CoherlintError, InputError
from coherlint.project.discovery import walk
from coherlint.project.settings import Settings
from coherlint.project.workspace import Workspace
from coherlint.scoring.scorer import Progress, default_threads

T = TypeVar("T")
STDIN = "-"


@dataclass
class Page:
    path: Path
    piped: str | None = None
    done: float = 0.0

    @property
    def name(self) -> str:
        return self.path.as_posix()

    def text(self) -> str:
        return read_file(self.path) if self.piped is None else self.piped


class Batch:
    def __init__(
        self, paths: Sequence[str], stdin_name: str | None, workspace: Workspace, console: Console
    ) -> None:
        self.workspace, self.console = workspace, console
        self._paths = paths or [STDIN if stdin_name else "."]
        self._stdin_name = Path(stdin_name or "stdin.md")
        first = self._stdin_name if self._paths[0] == STDIN else Path(self._paths[0])
        self.anchor = first / "page.md" if os.path.isdir(first) else first  # noqa: PTH112
        """Stands for the whole run: its settings choose the format and name the model."""
        self.settings: Settings = workspace.settings(self.anchor)
        self.model_name = workspace.linter(self.anchor).model_name

    def pages(self) -> list[Page]:
        found: dict[str, Page] = {}
        for given in dict.fromkeys(self._paths):
            try:
                for page in self._expand(given):
                    found.setdefault(os.path.realpath(page.path), page)
            except CoherlintError as error:
                self.console.error(str(error))
        if not found and not self.console.errors:
            self.console.notice("found no Markdown or text file to read")
        return list(found.values())

    def each(
        self, pages: Sequence[Page], work: Callable[[Page, Progress], T]
    ) -> Iterator[tuple[Page, T]]:
        """Work a few pages ahead, so that short pages still fill every core. Order is kept."""
        ahead = 1 + (self.settings.threads or default_threads())
        pool = ThreadPoolExecutor(ahead)
        queue: deque[Future[T]] = deque()

        def start(page: Page) -> T:
            return work(
                page, lambda done, total: setattr(page, "done", max(page.done, done / total))
            )

        try:
            for number, page in enumerate(pages):
                queue += (
                    pool.submit(start, p) for p in pages[number + len(queue) : number + ahead]
                )
                future = queue.popleft()
                while not wait([future], timeout=0.1).done:
                    self.console.progress(page.name, (number + page.done) / len(pages))
                try:
                    yield page, future.result()
                except InputError as error:
                    self.console.error(f"{page.name}: {error}")
                except CoherlintError as error:
                    self.console.error(str(error))
        finally:
            self.console.clear_progress()
            pool.shutdown(wait=False, cancel_futures=True)

    def _expand(self, given: str) -> Iterator[Page]:
        path = self._stdin_name if given == STDIN else Path(given)
        if given != STDIN and not os.path.exists(given):  # noqa: PTH110 never raises
            raise InputError(f"{given}: no such file or folder")
        if given != STDIN and path.is_dir():
            for found in walk(path, self.workspace.excludes):
                if isinstance(found, CoherlintError):
                    self.console.error(str(found))
                else:
                    yield Page(found)
        elif not self.workspace.excludes(path):
            yield Page(path, _read_stdin() if given == STDIN else None)


def _read_stdin() -> str:
    try:
        return read_stream(sys.stdin.buffer) if sys.stdin else ""
    except (InputError, OSError) as error:
        raise InputError(f"standard input: {error}") from error
