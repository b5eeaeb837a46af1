"""Network outputs on disk, keyed by model and text. When it fails, it only stops helping."""

import os
import sqlite3
import struct
import threading
import zlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from coherlint.scoring.kinds import Output

MAX_ENTRIES = 200_000
"""About 60 MB, or 15 million words. The oldest entries leave first."""
_FILE = "scores-1.sqlite"  # a change to encoding or pooling needs a new number


def default_folder() -> Path:
    if chosen := os.environ.get("COHERLINT_CACHE_DIR"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_cache_path("coherlint", appauthor=False)


class ScoreCache:
    def __init__(self, folder: Path, max_entries: int = MAX_ENTRIES) -> None:
        self._path, self._max_entries = folder / _FILE, max_entries
        self._lock = threading.Lock()
        self._db: sqlite3.Connection | None = None
        self._failures = 0

    def get(self, keys: Sequence[bytes]) -> dict[bytes, Output]:
        found = {}

        def read(db: sqlite3.Connection) -> None:
            for key in keys:
                row = db.execute("SELECT value FROM scores WHERE key = ?", (key,)).fetchone()
                if row and (output := _unpack(key, row[0])):
                    found[key] = output

        self._attempt(read)
        return found

    def put(self, outputs: Mapping[bytes, Output]) -> None:
        def write(db: sqlite3.Connection) -> None:
            with db:
                rows = [(key, _pack(key, output)) for key, output in outputs.items()]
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
            if self._failures >= 3:
                return
            try:
                action(self._db or self._connect())
            except (sqlite3.Error, OSError, ValueError) as error:
                self._failures += 1
                self._disconnect()
                # Locked, full and read-only are OperationalErrors; damage is not.
                if type(error) is sqlite3.DatabaseError:
                    with suppress(OSError):
                        self._path.unlink()

    def _connect(self) -> sqlite3.Connection:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._db = db = sqlite3.connect(self._path, timeout=1, check_same_thread=False)
        db.execute("PRAGMA synchronous = OFF")  # each value carries a checksum instead
        db.execute("CREATE TABLE IF NOT EXISTS scores (key BLOB PRIMARY KEY, value BLOB)")
        return db

    def _disconnect(self) -> None:
        if self._db:
            self._db.close()
        self._db = None


def _pack(key: bytes, output: Output) -> bytes:
    body = struct.pack(f"<{len(output)}f", *output)
    return body + zlib.crc32(key + body).to_bytes(4)


def _unpack(key: bytes, value: object) -> Output | None:
    if not isinstance(value, bytes) or value[-4:] != zlib.crc32(key + value[:-4]).to_bytes(4):
        return None
    return struct.unpack(f"<{len(value) // 4 - 1}f", value[:-4])
