"""Bytes on disk under a key, for the caches. When it fails, it only stops helping."""

import hashlib
import os
import sqlite3
import stat
import threading
import time
import zlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from coherlint.regex import regex

_REST_SECONDS = 30
_CACHE_FILE = regex(r"(?:reports|facts|scores-\d+)\.sqlite(?:-journal)?")


class Store:
    """The oldest entries leave first."""

    def __init__(self, path: Path, max_entries: int) -> None:
        self._path, self._max_entries = path, max_entries
        self._lock = threading.Lock()
        self._db: sqlite3.Connection | None = None
        self._failures, self._failed_at = 0, 0.0

    def get(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        found = {}

        def read(db: sqlite3.Connection) -> None:
            for key in keys:
                for (value,) in db.execute("SELECT value FROM scores WHERE key = ?", (key,)):
                    if isinstance(value, bytes) and value[-4:] == _checksum(key, value[:-4]):
                        found[key] = value[:-4]

        self._attempt(read)
        return found

    def put(self, values: Mapping[bytes, bytes]) -> None:
        def write(db: sqlite3.Connection) -> None:
            with db:
                rows = [(key, value + _checksum(key, value)) for key, value in values.items()]
                db.executemany("INSERT OR REPLACE INTO scores VALUES (?, ?)", rows)
                db.execute(
                    "DELETE FROM scores WHERE rowid <= (SELECT max(rowid) FROM scores) - ?",
                    (self._max_entries,),
                )

        self._attempt(write)

    def close(self) -> None:
        with self._lock:
            self._disconnect()

    def _attempt(self, action: Callable[[sqlite3.Connection], None]) -> None:
        with self._lock:
            # After three failures in a row it rests, since each may have cost a second of waiting.
            if self._failures >= 3 and time.monotonic() < self._failed_at + _REST_SECONDS:
                return
            try:
                action(self._db or self._connect())
                self._failures = 0
            except (sqlite3.Error, OSError, ValueError) as error:
                self._failures, self._failed_at = self._failures + 1, time.monotonic()
                self._disconnect()
                # Locked, full and read-only are OperationalErrors; damage is not.
                if type(error) is sqlite3.DatabaseError:
                    with suppress(OSError):
                        self._path.unlink()

    def _connect(self) -> sqlite3.Connection:
        _make_private(self._path)
        self._db = db = sqlite3.connect(self._path, timeout=1, check_same_thread=False)
        db.execute("PRAGMA synchronous = OFF")  # each value carries a checksum instead
        db.execute("CREATE TABLE IF NOT EXISTS scores (key BLOB PRIMARY KEY, value BLOB)")
        return db

    def _disconnect(self) -> None:
        if self._db:
            self._db.close()
        self._db = None


@cache
def code_digest() -> str:
    """For keys. An install from git can change the rules and keep the version number."""
    package = Path(__file__).parents[1]
    files = sorted([*package.glob("**/*.py"), *package.glob("rules/**/*.json")])
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()


def _make_private(path: Path) -> None:
    """Create the file for this user alone, and close to others what an earlier run left open."""
    folder = path.parent
    folder.mkdir(0o700, parents=True, exist_ok=True)
    with suppress(FileExistsError):
        path.touch(0o600, exist_ok=False)
    if not _is_own_file(path):
        raise PermissionError(f"{path} is a link, or belongs to another user")
    entries = list(folder.iterdir())
    caches = [entry for entry in entries if _CACHE_FILE.fullmatch(entry.name)]
    # A folder that holds other things too is the user's to manage.
    for entry in [*filter(_is_own_file, caches), *[folder] * (caches == entries)]:
        with suppress(OSError):
            if (mode := entry.stat().st_mode) & 0o077:
                entry.chmod(mode & 0o700)


def _is_own_file(path: Path) -> bool:
    with suppress(FileNotFoundError):
        status = path.lstat()
        return stat.S_ISREG(status.st_mode) and (os.name == "nt" or status.st_uid == os.getuid())
    return False


def _checksum(key: bytes, value: bytes) -> bytes:
    return zlib.crc32(key + value).to_bytes(4)
