"""Remember what was worked out about a text, since an editor sends one page many times."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import TypeVar

T = TypeVar("T")
_TEXTS, _LONGEST = 1024, 2000


def memoised(function: Callable[[str], T]) -> Callable[[str], T]:
    """Cache a function of one text. Long texts are left out, so that the cache stays small."""
    cached = lru_cache(_TEXTS)(function)

    @wraps(function)
    def choose(text: str) -> T:
        return cached(text) if len(text) <= _LONGEST else function(text)

    return choose
