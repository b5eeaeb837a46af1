"""Run the tagger, which reads one sentence at a time."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from coherlint.analysis.scorer import Progress, Scorer
from coherlint.analysis.slips import readable_sentences
from coherlint.document import Document
from coherlint.models.adapters.base import Output
from coherlint.models.doubts import likeliest_doubts
from coherlint.models.encoder_text import WordEncoder, WordOdds, tagger_words
from coherlint.models.folder import TAGGER, TAGGER_TOKENIZER
from coherlint.models.runtime import finite, open_session


def tagger_doubts(
    document: Document, scorer: Scorer, progress: Progress | None
) -> dict[int, Sequence[WordOdds]]:
    """By a sentence's index among the page's English ones."""

    def infer(words: Sequence[str]) -> Output:
        tokenizer = scorer.parts.tokenizer(TAGGER_TOKENIZER)
        session, encoder = scorer.parts.load(
            TAGGER, lambda network: (open_session(network), WordEncoder(tokenizer))
        )
        ids, features, firsts = encoder.encode(words)
        given = {"ids": [ids], "features": [features], "firsts": firsts}
        feed = {name: np.array(value, np.int64) for name, value in given.items()}
        # There are no rows if it stopped early, because it found the sentence plainly sound.
        return tuple(chain(*likeliest_doubts(finite(session.run(["logits"], feed)[0][0]))))

    read, size = readable_sentences(document.blocks), len(WordOdds._fields)
    requests = [tuple(tagger_words(*place)) for place in read.values()]
    source = [*scorer.checksums(TAGGER, TAGGER_TOKENIZER), *WordOdds._fields]
    return {
        at: [WordOdds.of(output[start : start + size]) for start in range(0, len(output), size)]
        for at, output in zip(read, scorer.answer(source, infer, requests, progress), strict=True)
    }
