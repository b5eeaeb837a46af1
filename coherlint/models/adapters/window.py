"""The `window` kind of model."""

from collections.abc import Sequence
from statistics import fmean
from typing import TYPE_CHECKING

from coherlint.models.adapters.base import (
    OnePassAdapter,
    Output,
    Request,
    Scores,
    Verdict,
    Window,
    sigmoid,
    sliding,
)
from coherlint.models.passages import MarkedSentence, model_text

if TYPE_CHECKING:
    from coherlint.models.runtime import Runtime


def document_windows(count: int) -> list[tuple[int, ...]]:
    """Sliding windows, then one-hop windows. Below three sentences, the text is its one window."""
    return (sliding(count) or [(0,)]) + [(i, i + 2, i + 4) for i in range(count - 4)]


class WindowAdapter(OnePassAdapter):
    """Classifies three sentences at a time, as Singh (2024) does. It cannot name a culprit."""

    def requests(self, heading: str, units: Sequence[MarkedSentence]) -> list[Request]:
        texts = [model_text(unit.text) for unit in units]
        return [(" ".join(texts[at] for at in window),) for window in document_windows(len(units))]

    def infer(self, runtime: "Runtime", request: Request) -> Output:
        return (runtime.run(runtime.encoder.whole(request[0])).item(),)

    def assemble(self, units: Sequence[MarkedSentence], outputs: Sequence[Output]) -> Scores:
        scores = [sigmoid(logit) for (logit,) in outputs]
        windows = [Window(*pair) for pair in zip(sliding(len(units)), scores, strict=False)]
        adjacent = scores[: max(1, len(windows))]
        verdicts = [Verdict(fmean(adjacent[max(0, at - 2) : at + 1])) for at in range(len(units))]
        return Scores(verdicts, windows, fmean(scores))
