"""Run the word-level tagger on one sentence."""

from collections.abc import Sequence

import numpy as np
from tokenizers import Tokenizer

from coherlint.models.adapters.base import Output
from coherlint.models.runtime import Logits, finite, open_session
from coherlint.models.tagger_text import LOWEST_ODDS, Doubt, WordEncoder

_MOST_WORDS = 4


class TaggerRuntime:
    def __init__(self, network: bytes, tokenizer: Tokenizer, tags: Sequence[str]) -> None:
        self._session = open_session(network)
        self._encoder = WordEncoder(tokenizer)
        self._splice = tags.index("splice")

    def logits(self, words: Sequence[str]) -> Logits:
        """A row for each word and mark, whose first column is for `keep`.

        There are no rows if the network stopped early, because it found the sentence plainly sound.
        """
        ids, features, firsts = self._encoder.encode(words)
        given = {"ids": [ids], "features": [features], "firsts": firsts}
        feed = {name: np.array(value, np.int64) for name, value in given.items()}
        return finite(self._session.run(None, feed)[0][0])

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
