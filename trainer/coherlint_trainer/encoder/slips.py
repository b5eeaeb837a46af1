"""Plant slips in sound sentences, shaped like those that maintainers repair."""

from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

from coherlint_trainer.encoder.statistics import Statistics, Weighted, is_plain
from coherlint_trainer.encoder.tags import KEEP, Slip, repair_tags

_APART = 2
"""Sound words between two slips, so that each can be told from the other."""
_TRIES = 60


class Tagged(NamedTuple):
    words: list[str]
    tags: list[str]


class _Change(NamedTuple):
    """`wrong` takes the place of the sound words from `start` to `stop`."""

    start: int
    stop: int
    wrong: list[str]


def sound(words: Sequence[str]) -> Tagged:
    return Tagged(list(words), [KEEP] * len(words))


def tagged_slip(slip: Slip) -> Tagged:
    tagged = sound(slip.words)
    if slip.start < slip.stop or slip.right:
        tags = repair_tags(slip.words[slip.start : slip.stop], slip.right)
        tagged.tags[slip.start : slip.start + len(tags)] = tags
    return tagged


class SlipPlanter:
    """Sentences come with their opening and closing marks, which no slip touches."""

    def __init__(self, statistics: Statistics, families: dict[str, float], rng: Random) -> None:
        self._statistics, self._families, self._rng = statistics, Weighted(families), rng

    def plant(self, words: Sequence[str], count: int) -> Tagged:
        """Plant up to `count` slips of a word or a few."""
        changes: list[_Change] = []
        for _ in range(count):
            family = FAMILIES[self._families.draw(self._rng)]
            for _ in range(_TRIES):
                change = family(self, words, self._rng.randrange(1, len(words) - 1))
                if change and self._is_fault(words, change) and _is_apart(change, changes):
                    changes.append(change)
                    break
        tagged = sound(words)
        for start, stop, wrong in sorted(changes, reverse=True):
            tags = repair_tags(wrong, words[start:stop])
            tagged.words[start:stop] = wrong
            tagged.tags[start : stop + (not wrong)] = tags
        return tagged

    def _is_fault(self, words: Sequence[str], change: _Change) -> bool:
        """What published text also says is mostly sound. Agreement can still fail from afar."""
        before, after = words[max(0, change.start - 2) : change.start], words[change.stop :][:2]
        if not self._statistics.is_attested([*before, *change.wrong, *after]):
            return True
        return self._rng.random() < 0.15

    def _chance(self, rate: float) -> bool:
        return self._rng.random() < rate

    # Each family tries one place. It declines at random, so that likely slips are planted most.

    def _lost_word(self, words: Sequence[str], at: int) -> _Change | None:
        if is_plain(words[at]) and self._chance(self._statistics.lost_rate(words[at]) / 3):
            return _Change(at, at + 1, [])
        return None

    def _lost_phrase(self, words: Sequence[str], at: int) -> _Change | None:
        stop = at + self._rng.choice((2, 2, 3))
        if all(map(is_plain, words[at:stop])) and stop < len(words) - 1:
            return _Change(at, stop, [])
        return None

    def _doubled(self, words: Sequence[str], at: int) -> _Change | None:
        phrase = list(words[at : at + self._rng.choice((1, 1, 1, 2, 3))])
        if all(map(is_plain, phrase)) and self._chance(self._statistics.extra_rate(phrase[0]) / 2):
            return _Change(at + len(phrase), at + len(phrase), phrase)
        return None

    def _echoed(self, words: Sequence[str], at: int) -> _Change | None:
        """A word that was moved, and also left in its old place."""
        place = at + self._rng.choice((-2, -1, -1, 2, 2, 3))
        if is_plain(words[at]) and 1 < place < len(words) - 1:
            return _Change(place, place, [words[at]])
        return None

    def _left_over(self, words: Sequence[str], at: int) -> _Change | None:
        """Words that suit the text on one side only, as what is left of an earlier wording does."""
        statistics, size = self._statistics, self._rng.choice((1,) * 8 + (2, 3))
        follows = self._chance(0.6)
        place = statistics.place_of(words[at - follows], self._rng)
        if place is None or at == 1:
            return None
        start = place + 1 if follows else max(0, place - size)
        extra = statistics.text[start : start + size]
        if not extra or not all(map(is_plain, extra)) or extra[0] == words[at]:
            return None
        if statistics.is_attested([words[at - 1], *extra, words[at]]):
            return None
        rate = statistics.extra_rate(extra[0])
        return _Change(at, at, extra) if self._chance(rate * rate / 4) else None

    def _both_choices(self, words: Sequence[str], at: int) -> _Change | None:
        """A word stands beside the one that was meant to replace it."""
        if not is_plain(words[at]) or at == 1:
            return None
        statistics = self._statistics
        for _ in range(10):
            place = statistics.place_of(words[at - 1], self._rng)
            other = statistics.text[place + 1] if place is not None else ""
            if other == words[at] or not is_plain(other):
                continue
            if statistics.is_attested([words[at - 1], other, words[at + 1]]):
                place = at + self._chance(0.4)
                fits = statistics.is_attested([words[place - 1], other, words[place]])
                return None if fits else _Change(place, place, [other])
        return None

    def _swapped(self, words: Sequence[str], at: int) -> _Change | None:
        first, second = words[at : at + 2]
        if is_plain(first) and is_plain(second) and first != second:
            return _Change(at, at + 2, [second, first])
        return None

    def _wrong_word(self, words: Sequence[str], at: int) -> _Change | None:
        word = words[at].lower() if at == 1 and words[at][1:].islower() else words[at]
        if not is_plain(word):
            return None
        choices = self._statistics.wrong_words(word)
        if not self._chance(choices.total / 3):
            return None
        wrong = choices.draw(self._rng)
        return _Change(at, at + 1, [wrong if word == words[at] else wrong.capitalize()])


def _is_apart(change: _Change, others: Sequence[_Change]) -> bool:
    return all(change.start >= o.stop + _APART or o.start >= change.stop + _APART for o in others)


FAMILIES: dict[str, Callable[[SlipPlanter, Sequence[str], int], _Change | None]] = {
    "lost-word": SlipPlanter._lost_word,
    "lost-phrase": SlipPlanter._lost_phrase,
    "doubled": SlipPlanter._doubled,
    "echoed": SlipPlanter._echoed,
    "left-over": SlipPlanter._left_over,
    "both-choices": SlipPlanter._both_choices,
    "swapped": SlipPlanter._swapped,
    "wrong-word": SlipPlanter._wrong_word,
}
