"""Remember what was worked out about a text, since an editor sends one page many times."""

from collections.abc import Callable, Hashable
from functools import lru_cache, wraps
from typing import Any, TypeVar

T = TypeVar("T")
_TEXTS, _LONGEST = 1024, 2000
_MISSING: Any = object()


class Memo:
    """Values under keys that name all that they depend on. Threads may share it."""

    __slots__ = ("_unused", "_used")

    def __init__(self) -> None:
        self._used: dict[Hashable, Any] = {}
        self._unused: dict[Hashable, Any] = {}

    def __contains__(self, key: Hashable) -> bool:
        return key in self._used or key in self._unused

    def __len__(self) -> int:
        return len(self._used.keys() | self._unused.keys())

    def get(self, key: Hashable, compute: Callable[..., T], *arguments: object) -> T:
        value: T = self._used.get(key, _MISSING)
        if value is _MISSING:
            value = self._unused.get(key, _MISSING)
            value = self._used[key] = compute(*arguments) if value is _MISSING else value
        return value

    def forget_unused(self) -> None:
        """Drop what nobody has asked for since the last call."""
        self._used, self._unused = {}, self._used


def memoised(function: Callable[[str], T]) -> Callable[[str], T]:
    """Cache a function of one text. Long texts are left out, so that the cache stays small."""
    cached = lru_cache(_TEXTS)(function)

    @wraps(function)
    def choose(text: str) -> T:
        return cached(text) if len(text) <= _LONGEST else function(text)

    return choose
