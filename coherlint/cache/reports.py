"""Reports on disk, so that a page that has not changed is not even parsed."""

import hashlib
import json
from functools import cache
from pathlib import Path

import msgspec

from coherlint.cache.store import Store
from coherlint.document import Source
from coherlint.results import Report

MAX_REPORTS = 20_000
_FILE = "reports.sqlite"  # its keys change with the code, so its format needs no number


class ReportCache:
    def __init__(self, folder: Path) -> None:
        self._store = Store(folder / _FILE, MAX_REPORTS)

    @staticmethod
    def key(text: str, *settings: object) -> bytes:
        """`settings` must name all else that the report depends on."""
        return hashlib.sha256(json.dumps([_code_digest(), text, *settings]).encode()).digest()[:16]

    def get(self, key: bytes, text: str) -> Report | None:
        if (stored := self._store.get([key]).get(key)) is None:
            return None
        return msgspec.convert(json.loads(stored), Report, dec_hook=lambda *_: Source(text))

    def put(self, key: bytes, report: Report) -> None:
        """The source is left out."""
        self._store.put(
            {key: json.dumps(msgspec.to_builtins(report, enc_hook=lambda _: "")).encode()}
        )

    def close(self) -> None:
        self._store.close()


@cache
def _code_digest() -> str:
    """An install from git can change the rules and keep the version number."""
    files = sorted(Path(__file__).parents[1].glob("**/*.py"))
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()
