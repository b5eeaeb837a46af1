"""How widespread each word is among projects."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from coherlint.rules.names.spelling import NAME, parts

LEVELS = (3, 6, 12, 24, 48)
"""The fewest projects that use a word of each level."""
_LONGEST = 24


def words_of(texts: Iterable[str]) -> set[str]:
    """Whole names and their parts, in lower case."""
    names = {name for text in texts for name in NAME.findall(text)}
    plain = [name for name in names if name.isascii() and len(name) <= _LONGEST]
    words = {word for name in plain for word in (name.lower(), *parts(name))}
    return {word for word in words if not word[0].isdigit()}


def common_words(projects: Iterable[Collection[str]]) -> dict[str, int]:
    """With the number of projects that use each."""
    counts = Counter(word for words in projects for word in words)
    return {word: count for word, count in sorted(counts.items()) if count >= LEVELS[0]}


def vocabulary(counts: Mapping[str, int], own: Collection[str] = ()) -> dict[str, int]:
    """For a project's pages, its `own` words count once less: a user's project was not counted."""
    levels = {word: bisect_right(LEVELS, count - (word in own)) for word, count in counts.items()}
    return {word: level for word, level in levels.items() if level}
