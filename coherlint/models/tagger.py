"""Run the word-level tagger on one sentence, or on a pair of them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from coherlint.models.adapters.base import Output
from coherlint.models.runtime import Logits, finite, open_session
from coherlint.models.tagger_text import LOWEST_ODDS, Doubt, EncodedWords, WordEncoder

_MOST_WORDS = 4
_TO_THE_END = {"margin": np.array(np.inf, np.float32)}
"""With this input, no screen stops the network."""


class TaggerRuntime:
    def __init__(self, network: bytes, tokenizer: Tokenizer, tags: Sequence[str]) -> None:
        self._session = open_session(network)
        self._encoder = WordEncoder(tokenizer)
        self._splice = tags.index("splice")

    def logits(self, words: Sequence[str]) -> Logits:
        """A row for each word and mark, whose first column is for `keep`.

        There are no rows if the network stopped early, because it found the sentence plainly sound.
        """
        return finite(self._session.run(["logits"], _feed(self._encoder.encode(words)))[0][0])

    def relations(self, first: str, second: str) -> Logits:
        """The logits of `RELATIONS`: what the first sentence means for the second."""
        feed = _feed(self._encoder.encode_pair(first, second)) | _TO_THE_END
        return finite(self._session.run(["relations"], feed)[0][0, 0])

    def infer(self, words: Sequence[str]) -> Output:
        """The fields of a `Doubt` for each of the few words that are least likely to be sound."""
        logits = self.logits(words)
        faults = np.logaddexp.reduce(logits[:, 1:], axis=1)
        odds, output = faults - logits[:, 0], list[float]()
        for at in np.argsort(-odds, kind="stable")[:_MOST_WORDS]:
            if odds[at] > LOWEST_ODDS:
                tag = 1 + int(logits[at, 1:].argmax())
                share = np.exp(logits[at, tag] - faults[at])
                splice = logits[at, self._splice] - logits[at, 0]
                output += map(float, Doubt(at, odds[at], tag, share, splice))
        return tuple(output)


def _feed(encoded: EncodedWords) -> dict[str, NDArray[np.int64]]:
    given = {"ids": [encoded.ids], "features": [encoded.features], "firsts": encoded.firsts}
    return {name: np.array(value, np.int64) for name, value in given.items()}
