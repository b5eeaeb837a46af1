"""The `pair` kind of model."""

import math
from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean
from typing import TYPE_CHECKING

from coherlint.models.adapters.base import (
    OnePassAdapter,
    Output,
    Request,
    Scores,
    Verdict,
    Window,
    sliding,
)
from coherlint.models.passages import (
    MarkedSentence,
    model_text,
)

if TYPE_CHECKING:
    from coherlint.models.runtime import Runtime


class PairAdapter(OnePassAdapter):
    """Embeds each sentence alone, and compares neighbours by cosine, as a Siamese network does."""

    def requests(self, heading: str, units: Sequence[MarkedSentence]) -> list[Request]:
        return [(model_text(unit.text),) for unit in units]

    def infer(self, runtime: "Runtime", request: Request) -> Output:
        ids = runtime.encoder.tokens(request[0]) or [runtime.encoder.separator]
        return tuple(runtime.run(ids).tolist())

    def assemble(self, units: Sequence[MarkedSentence], outputs: Sequence[Output]) -> Scores:
        links = [(1 + _cosine(*pair)) / 2 for pair in pairwise(outputs)] or [1.0]
        # An intruder is like neither of its neighbours, so it needs two.
        verdicts = [
            Verdict(
                max(links[max(0, at - 1) : at + 1]), "off-topic" if 0 < at < len(links) else None
            )
            for at in range(len(units))
        ]
        windows = [Window(w, fmean(links[w[0] : w[-1]])) for w in sliding(len(units))]
        return Scores(verdicts, windows, fmean(links))


def _cosine(one: Output, other: Output) -> float:
    product = sum(a * b for a, b in zip(one, other, strict=True))
    return max(-1.0, min(1.0, product / (math.hypot(*one) * math.hypot(*other) or 1)))
