"""What a corpus and its real slips say about which mistakes are likely."""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import accumulate
from random import Random

from coherlint.models.encoder_text import nameless
from coherlint_trainer.encoder.tags import ENDINGS, Slip

_REAL_WORD = 12
"""Uses that make a word real. A spelling checker finds the others."""
_PRIOR_SLIPS, _UNSEEN_RATE = 3.0, 0.3
_CONFUSED = """a/an its/it's/it your/you/you're their/there/they're is/are/be was/were has/have
do/does don't/doesn't be/been/being this/these that/those than/then to/too were/where lets/let's
whose/who's affect/effect lose/loose choose/chose run/ran write/written/wrote take/taken/took
give/given find/found make/made keep/kept hold/held get/got begin/began know/knew they/them we/us
no/not much/many other/another who/which/what""".split()
_PREPOSITIONS = "to for of in on at by with from as into".split()


class Weighted:
    """Choices with weights, made quick to draw from."""

    def __init__(self, weights: dict[str, float]) -> None:
        self._choices, self._totals = list(weights), list(accumulate(weights.values()))
        self.total = self._totals[-1] if weights else 0.0

    def draw(self, rng: Random) -> str:
        return rng.choices(self._choices, cum_weights=self._totals)[0]


class Statistics:
    def __init__(self, sentences: Iterable[Sequence[str]], slips: Sequence[Slip]) -> None:
        self.text = [sys.intern(nameless(word)) for sentence in sentences for word in sentence]
        self._places: dict[str, list[int]] = defaultdict(list)
        for at, word in enumerate(self.text):
            self._places[word].append(at)
        self._trigrams = set(map(hash, zip(self.text, self.text[1:], self.text[2:], strict=False)))
        self._real = {
            word: len(places)
            for word, places in self._places.items()
            if len(places) >= _REAL_WORD and is_plain(word) and (len(word) > 1 or word == "a")
        }
        self._one_shorter: dict[str, list[str]] = defaultdict(list)
        for word in self._real:
            for shorter in _shortened(word):
                self._one_shorter[shorter].append(word)
        self._lost = self._rates([s.right[0] for s in slips if s.start == s.stop and s.right])
        self._extra = self._rates(
            [s.words[s.start] for s in slips if s.start < s.stop and not s.right]
        )
        self._written_for: dict[str, Counter[str]] = defaultdict(Counter)
        for slip in slips:
            if (
                slip.stop - slip.start == len(slip.right) == 1
                and slip.words[slip.start] in self._real
            ):
                self._written_for[slip.right[0]][slip.words[slip.start]] += 1
        self.wrong_words = cache(self._wrong_words)

    def lost_rate(self, word: str) -> float:
        """How much more often than the average word it goes missing."""
        return self._lost.get(word, _UNSEEN_RATE)

    def extra_rate(self, word: str) -> float:
        return self._extra.get(word, _UNSEEN_RATE)

    def is_attested(self, words: Sequence[str]) -> bool:
        """Whether the corpus has every three words in a row of these."""
        words = [*map(nameless, words)]
        runs = zip(words, words[1:], words[2:], strict=False)
        return all(hash(run) in self._trigrams for run in runs)

    def place_of(self, word: str, rng: Random) -> int | None:
        """One of the word's uses in `text`."""
        places = self._places.get(nameless(word))
        return rng.choice(places) if places else None

    def _rates(self, slipped: Sequence[str]) -> dict[str, float]:
        seen, each_use = Counter(slipped), len(slipped) / len(self.text)
        return {
            word: (seen[word] + _UNSEEN_RATE * _PRIOR_SLIPS) / (each_use * uses + _PRIOR_SLIPS)
            for word, uses in self._real.items()
        }

    def _wrong_words(self, word: str) -> Weighted:
        """The real words that are written for `word`, each with its rate for one use of it."""
        rates: dict[str, float] = defaultdict(float)
        share = len(self._places.get(word, ())) / len(self.text)
        for other, count in self._written_for.get(word, {}).items():
            rates[other] += count / (1000 * share + 1.5)
        for pair, weight in ENDINGS.items() if len(word) > 2 else ():
            for old, new in (pair, pair[::-1]):
                other = word.removesuffix(old) + new
                if word.endswith(old) and other in self._real and len(other) > 2:
                    rates[other] += weight / 12
        for group in (group.split("/") for group in _CONFUSED):
            for other in group if word in group else ():
                rates[other] += 1.2 / len(group)
        for other in _PREPOSITIONS if word in _PREPOSITIONS else ():
            rates[other] += 0.025
        near = {other for key in _shortened(word) for other in self._one_shorter.get(key, ())}
        # A slip of the fingers more often gives a common word than a rare one.
        pulls = {other: self._real[other] ** 0.4 for other in sorted(near - {word})}
        for other, pull in pulls.items():
            rates[other] += 0.45 * pull / (sum(pulls.values()) + 8)
        rates.pop(word, None)
        return Weighted(rates)


def is_plain(word: str) -> bool:
    """A word in lower case outside links and emphasis. Real slips are nearly all of these."""
    return word.islower() and word.isascii() and word.replace("'", "").isalpha()


def _shortened(word: str) -> list[str]:
    """Two words are one letter apart when they share one of these."""
    return [word, *sorted({word[:at] + word[at + 1 :] for at in range(len(word))})]
