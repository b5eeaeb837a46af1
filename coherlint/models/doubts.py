"""From the logits of a sentence's tags to its likeliest slips."""

import numpy as np

from coherlint.models.encoder_text import LOWEST_ODDS, WordOdds
from coherlint.models.runtime import Logits

_MOST_WORDS = 4
_SPLICE = 5
"""The column of that tag. The first is for `keep`."""


def likeliest_doubts(logits: Logits) -> list[WordOdds]:
    """`logits` has a row for each word and mark. The likeliest doubt comes first."""
    peaks = logits[:, 1:].max(1)
    faults = peaks + np.log(np.exp(logits[:, 1:] - peaks[:, None]).sum(1))
    odds, doubts = faults - logits[:, 0], []
    for at in np.argsort(-odds, kind="stable")[:_MOST_WORDS]:
        if odds[at] > LOWEST_ODDS:
            tag, share = 1 + logits[at, 1:].argmax(), np.exp(peaks[at] - faults[at])
            splice = logits[at, _SPLICE] - logits[at, 0]
            doubts.append(WordOdds.of([*map(float, (at, odds[at], tag, share, splice))]))
    return doubts
