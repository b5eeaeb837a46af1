"""From the command's paths to pages, and through them with one bad file stopping no other."""

import glob
import os
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from coherlint.analysis.scorer import Progress, default_threads
from coherlint.cli.console import Console, describe
from coherlint.document import Source
from coherlint.document.decoding import decode_source
from coherlint.errors import CoherlintError, InputError, SettingsError
from coherlint.index.files import MOST_FILES
from coherlint.index.project import MOST_PAGES, Project
from coherlint.project.discovery import Walk
from coherlint.project.indexes import Indexes
from coherlint.project.settings import Settings
from coherlint.project.workspace import Workspace
from coherlint.readers import check_format, read_page, size_limit

T = TypeVar("T")
STDIN = "-"


@dataclass
class Page:
    path: Path
    piped: Source | None = None
    is_named: bool = False
    done: float = 0.0

    @property
    def name(self) -> str:
        return self.path.as_posix()

    def text(self) -> str:
        if self.piped is None:
            return read_page(self.path)
        return self.piped.original.removeprefix(self.piped.byte_order_mark)


class Batch:
    def __init__(
        self,
        paths: Sequence[str],
        stdin_name: str | None,
        workspace: Workspace,
        console: Console,
        only_named: bool = False,
    ) -> None:
        self.workspace, self.console = workspace, console
        self.not_prose: list[Path] = []
        self.folders: list[Path] = []
        self._paths = [*_expand_patterns(paths)] or [STDIN if stdin_name else "."]
        self._takes_pages = bool(paths or stdin_name) or not only_named
        self._stdin_name = Path(stdin_name or "stdin.md")
        places = [self._stdin_name if given == STDIN else Path(given) for given in self._paths]
        self.places = places
        self.indexes = Indexes()
        self.anchors = [path / "page.md" if os.path.isdir(path) else path for path in places]
        """A page for each path that was given, which has that path's settings."""
        self.format = self._agreed(lambda settings: settings.format)
        self.dry_run = any(self._values(lambda settings: settings.dry_run))
        self._threads = self._agreed(lambda settings: settings.threads)
        model = self._agreed(lambda settings: settings.model)
        no_cache = self._agreed(lambda settings: settings.no_cache)
        self.model_name = workspace.linters.get(
            Settings(model=model, no_cache=no_cache, threads=self._threads)
        ).model_name

    def project(self, page: Page) -> Project:
        return self.indexes.project(page.path, self.workspace, self.places)

    def pages(self) -> list[Page]:
        found: dict[str, Page] = {}
        if not self._takes_pages:
            return []
        for given in dict.fromkeys(self._paths):
            try:
                for page in self._expand(given):
                    found.setdefault(os.path.realpath(page.path), page)
            except CoherlintError as error:
                self.console.error(str(error))
        self.not_prose = [path for path in self.not_prose if os.path.realpath(path) not in found]
        if not found and not self.console.errors and not self.folders:
            self.console.notice("every file that was named is excluded")
        return list(found.values())

    def _agreed(self, value_of: Callable[[Settings], T]) -> T:
        """A setting for the whole run: its paths' if they agree, else the current folder's."""
        if len(values := self._values(value_of)) == 1:
            return values.pop()
        return value_of(self.workspace.settings(Path("page.md") if values else self.anchors[0]))

    def _values(self, value_of: Callable[[Settings], T]) -> set[T]:
        values = set()
        for anchor in self.anchors:
            with suppress(SettingsError):  # it is reported with the pages that it governs
                values.add(value_of(self.workspace.settings(anchor)))
        return values

    def each(
        self, pages: Sequence[Page], work: Callable[[Page, Progress], T]
    ) -> Iterator[tuple[Page, T]]:
        """Work a few pages ahead, so that short pages still fill every core. Order is kept."""
        ahead = 1 + (self._threads or default_threads())
        pool = ThreadPoolExecutor(ahead)
        queue: deque[Future[T]] = deque()

        def start(page: Page) -> T:
            check_format(page.path)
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
                    result = future.result()
                except InputError as error:
                    self.console.error(f"{page.name}: {error}")
                except CoherlintError as error:
                    self.console.error(str(error))
                except Exception as error:
                    self.console.error(f"{page.name}: {describe(error)}")
                else:
                    yield page, result
        finally:
            self.console.clear_progress()
            for root in self.indexes.too_large:
                self.console.notice(
                    f"{root}: has more than {MOST_FILES:,} files or {MOST_PAGES:,} pages, so the "
                    "checks that need all of them were skipped"
                )
            pool.shutdown(wait=False, cancel_futures=True)

    def _expand(self, given: str) -> Iterator[Page]:
        path = self._stdin_name if given == STDIN else Path(given)
        if given != STDIN and os.path.isdir(path):
            yield from self._walk(path)
        elif (
            given != STDIN and not os.path.exists(path) and not self.workspace.settings(path).staged
        ):
            raise InputError(f"{given}: no such file or folder")
        elif not self.workspace.excludes(path):
            yield Page(path, _read_stdin(path.name) if given == STDIN else None, is_named=True)

    def _walk(self, folder: Path) -> Iterator[Page]:
        walk, settings = Walk(folder, self.workspace.excludes), self.workspace.settings
        self.folders.append(folder)
        self.not_prose += walk.not_prose
        for error in walk.errors:
            self.console.error(str(error))
        if not (walk.pages or walk.errors or settings(folder / "page.md").compares):
            raise InputError(
                f"{folder}: holds no page to check, or only pages that are ignored or excluded"
            )
        yield from map(
            Page, [*walk.pages, *(path for path in walk.missing if settings(path).staged)]
        )


def _expand_patterns(paths: Sequence[str]) -> Iterator[str]:
    """Windows' shells leave this to the program."""
    for given in paths:
        is_pattern = os.name == "nt" and not os.path.exists(given)
        yield from (is_pattern and sorted(glob.glob(given, recursive=True))) or [given]  # noqa: PTH207


def _read_stdin(name: str) -> Source:
    most = size_limit(name)
    try:
        return decode_source(sys.stdin.buffer.read(most + 1) if sys.stdin else b"", most)
    except (InputError, OSError) as error:
        raise InputError(f"standard input: {error}") from error
