"""Look up the spellings of a term in a tally."""

from array import array
from collections import Counter, defaultdict
from itertools import compress, count
from typing import NamedTuple
from zlib import crc32

from coherlint.rules.terms.spellings import AS_NAME, Tally, Use, compound


class Entry(NamedTuple):
    """All that a tally has of one term. It is quick to make, so that verdicts can be cached."""

    key: str
    words: tuple[tuple[str, int], ...]
    """Each with its count."""
    shapes: tuple[int, ...]

    def uses(self) -> Counter[Use]:
        uses = Counter({Use(word): times for word, times in self.words})
        for shape, times in Counter(self.shapes).items():
            # Two checksums may be the same by chance.
            if (use := compound(self.key, shape)).spelling[-1] not in " -":
                uses[use] = times
        return uses


class SpellingTable:
    """Of the compounds, it lists only those that are also written as one word."""

    def __init__(self, tally: Tally) -> None:
        self.tally, counts = tally, Counter(tally.words.split())
        keys = "\n".join(counts).lower().replace("-", "").replace(AS_NAME, "").split()
        self._words: dict[str, tuple[tuple[str, int], ...]] = {}
        self.varied: set[str] = set()
        """The keys that may have more than one spelling."""
        for key, counted in zip(keys, counts.items(), strict=True):
            if key in self._words:
                self._words[key] += (counted,)
                self.varied.add(key)
            else:
                self._words[key] = (counted,)
        checksums = map(crc32, map(str.encode, self._words))
        self.keys = dict(zip(checksums, self._words, strict=True))
        """By their checksums."""
        self.compounds, self._shapes = (memoryview(some).cast("I") for some in tally[1:])
        self._listed: dict[str, list[int]] = defaultdict(list)
        for at in compress(count(), map(self.keys.__contains__, self.compounds)):
            self._listed[self.keys[self.compounds[at]]].append(self._shapes[at])
        self.varied.update(self._listed)

    def entry(self, key: str) -> Entry:
        if words := self._words.get(key):
            return Entry(key, words, tuple(self._listed.get(key, ())))
        shapes, at, wanted = [], -1, array("I", [crc32(key.encode())]).tobytes()
        while (at := self.tally.keys.find(wanted, at + 1)) >= 0:
            if at % len(wanted) == 0:
                shapes.append(self._shapes[at // len(wanted)])
        return Entry(key, (), tuple(shapes))
