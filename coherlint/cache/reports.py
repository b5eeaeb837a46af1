"""Reports on disk, so that a page that has not changed is not even parsed."""

import hashlib
import json
from collections.abc import Callable
from functools import cache
from pathlib import Path

from coherlint.cache.store import Store
from coherlint.document import Source
from coherlint.results import Report

MAX_REPORTS = 20_000
_FILE = "reports.sqlite"  # its keys change with the code, so its format needs no number


class ReportCache:
    def __init__(self, folder: Path) -> None:
        self._store = Store(folder / _FILE, MAX_REPORTS)

    def remembered(self, check: Callable[[], Report], text: str, *settings: object) -> Report:
        """`settings` must name all that the report depends on, but for the text and the code."""
        key = hashlib.sha256(json.dumps([_code_digest(), text, *settings]).encode()).digest()[:16]
        if stored := self._store.get([key]).get(key):
            from msgspec import convert

            return convert(json.loads(stored), Report, dec_hook=lambda *_: Source(text))
        report = check()
        self._store.put({key: json.dumps(report, default=_fields).encode()})
        return report

    def close(self) -> None:
        self._store.close()


def _fields(value: object) -> object:
    """The source is left out."""
    return "" if isinstance(value, Source) else vars(value)


@cache
def _code_digest() -> str:
    """An install from git can change the rules and keep the version number."""
    files = sorted(Path(__file__).parents[1].glob("**/*.py"))
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()
