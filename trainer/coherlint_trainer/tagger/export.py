"""Put a trained tagger in a model folder, and check the file against the torch model."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np
import torch

from coherlint.models import folder
from coherlint.models.tagger import TaggerRuntime
from coherlint.models.tagger_text import WordEncoder
from coherlint_trainer.files import Row
from coherlint_trainer.onnx_export import check_agreement
from coherlint_trainer.tagger.corpus import DOCS, Corpus, apply_reviews
from coherlint_trainer.tagger.graph import tagger_graph
from coherlint_trainer.tagger.network import Tagger, load_tagger
from coherlint_trainer.tagger.slips import planted_breaks
from coherlint_trainer.tagger.tags import CUT, SPLICE, TAGS
from coherlint_trainer.tagger.training import fault_scores

_CHECKS, _FAULTS = 200, 600
_REPORTED_ODDS = 0.5
"""A fault that the last layer doubts less is seldom reported, so a screen may lose it."""
_LOST = 0.02
"""Of the other faults of any one sort, the share that a screen may take for sound."""
_NO_LIMIT = -100.0
_CUT_LEAD = 1.2
"""Cuts share the threshold of slips, though sound text is far less often taken for one."""


def export(weights: Path, held_out: Corpus, target: Path) -> Row:
    """Write the tagger's two files, and return what the manifest says of it."""
    tagger, runs = load_tagger(str(weights))
    docs = held_out.sentences[DOCS]
    slips = [slip.words for slip in [*held_out.slips, *apply_reviews(docs)[1]]]
    breaks = (planted_breaks(docs, tag, _FAULTS // 2, Random(0)) for tag in (SPLICE, CUT))
    faults = [slips[: 2 * _FAULTS], *([tagged.words for tagged in some] for some in breaks)]
    limits = _screen_limits(tagger.eval(), faults)

    def runtime(limits: dict[int, float]) -> TaggerRuntime:
        (target / folder.TAGGER).write_bytes(tagger_graph(tagger, limits).SerializeToString())
        return TaggerRuntime((target / folder.TAGGER).read_bytes(), tagger.tokenizer, TAGS)

    checks = slips[:_CHECKS] + docs[:_CHECKS]
    exported = [
        float((np.logaddexp.reduce(logits[:, 1:], axis=1) - logits[:, 0]).max())
        for logits in map(runtime(dict.fromkeys(limits, _NO_LIMIT)).logits, checks)
    ]
    agreement = check_agreement(fault_scores(tagger, checks).tolist(), exported)
    published, screened = docs[:: 1 + len(docs) // _FAULTS], runtime(limits)
    share = sum(bool(len(screened.logits(words))) for words in published) / len(published)
    (target / folder.TAGGER_TOKENIZER).write_text(tagger.tokenizer.to_str(), encoding="utf-8")
    screens = {"limits": limits, "read_to_the_end": round(share, 2)}
    record = {"quantisation": agreement, "screens": screens, "cut_lead": _CUT_LEAD}
    return tagger.described(runs) | record


@torch.no_grad()
def _screen_limits(tagger: Tagger, faults: Sequence[Sequence[list[str]]]) -> dict[int, float]:
    """`faults` has some sentences of each sort. With none that is found, nothing is screened."""
    encoder, limits = WordEncoder(tagger.tokenizer), []
    for sentences in faults:
        peaks = []
        for words in sentences:
            states = tagger.word_states([encoder.encode(words)])
            logits = tagger.head(states[-1])
            if (logits[:, 1:].logsumexp(1) - logits[:, 0]).max() > _REPORTED_ODDS:
                peaks.append([float(odds.max()) for odds in tagger.screen_odds(states)])
        limits += [np.quantile(peaks, _LOST, axis=0)] if peaks else []
    lowest = np.min(limits, axis=0) if limits else [_NO_LIMIT] * len(tagger.screens)
    return {int(n): round(float(x), 2) for n, x in zip(tagger.screens, lowest, strict=True)}
