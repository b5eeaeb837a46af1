"""Network outputs on disk, keyed by model and text."""

import os
import struct
from collections.abc import Mapping, Sequence
from pathlib import Path

from coherlint.cache.store import Store
from coherlint.models.adapters.base import Output

MAX_ENTRIES = 200_000
"""Passages and pairs of sentences."""
_FILE = "scores-1.sqlite"  # a change to encoding or pooling needs a new number


def default_folder() -> Path:
    if chosen := os.environ.get("COHERLINT_CACHE_DIR"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_cache_path("coherlint", appauthor=False)


class ScoreCache:
    def __init__(self, folder: Path, max_entries: int = MAX_ENTRIES) -> None:
        self._store = Store(folder / _FILE, max_entries)

    def get(self, keys: Sequence[bytes]) -> dict[bytes, Output]:
        found = self._store.get(keys)
        return {key: struct.unpack(f"<{len(data) // 4}f", data) for key, data in found.items()}

    def put(self, outputs: Mapping[bytes, Output]) -> None:
        self._store.put({key: struct.pack(f"<{len(x)}f", *x) for key, x in outputs.items()})

    def close(self) -> None:
        self._store.close()
