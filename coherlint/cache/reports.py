"""Reports on disk, so that a page that has not changed is not even parsed."""

import hashlib
import json
from collections.abc import Callable, Sequence
from pathlib import Path

from coherlint.cache.store import Store, code_digest
from coherlint.document import Source
from coherlint.index.project import Project
from coherlint.results import Report

MAX_REPORTS = 20_000
_FILE = "reports.sqlite"  # its keys change with the code, so its format needs no number


class ReportCache:
    def __init__(self, folder: Path) -> None:
        self._store = Store(folder / _FILE, MAX_REPORTS)

    def report(
        self, check: Callable[[], Report], projects: Sequence[Project], text: str, *settings: object
    ) -> Report:
        """A stored report holds for as long as the projects give the answers that it rests on.

        `settings` must name all else that it depends on, but for the text and the code.
        """
        key = _key(text, [project.page for project in projects], *settings)
        if stored := self._store.get([key]).get(key):
            from msgspec import convert

            fields, asked = json.loads(stored)
            if all(map(Project.confirms, projects, asked)):
                return convert(fields, Report, dec_hook=lambda *_: Source(text))
        report = check()
        entry = report, [project.asked for project in projects]
        self._store.put({key: json.dumps(entry, default=_fields).encode()})
        return report

    def trials(self, run: Callable[[], list[bool]], *inputs: object) -> list[bool]:
        """Which of a page's fixes passed their trial."""
        if (stored := self._store.get([key := _key("trials", *inputs)]).get(key)) is None:
            self._store.put({key: (stored := bytes(run()))})
        return [*map(bool, stored)]

    def close(self) -> None:
        self._store.close()


def _key(*inputs: object) -> bytes:
    written = json.dumps([code_digest(), *inputs], default=_fields)
    return hashlib.sha256(written.encode()).digest()[:16]


def _fields(value: object) -> object:
    """The source is left out."""
    return "" if isinstance(value, Source) else vars(value)
