"""Find the earlier sentence that a doubted one repeats or contradicts, by reading them as pairs."""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from coherlint.analysis.scorer import Progress, Scorer
from coherlint.analysis.signals import Partner
from coherlint.models.adapters.base import Output, Request, SectionText, Verdict, logit, sigmoid
from coherlint.models.classes import CONTRADICTS, ENCODER_CLASSES, ENTAILS, NEITHER, RELATIONS
from coherlint.models.encoder_text import MOST_WORDS
from coherlint.models.folder import NETWORK, TOKENIZER, VECTORS

_RELATION = {"repeated": ENTAILS, "contradiction": CONTRADICTS}
_CONTRADICTION = ENCODER_CLASSES[1:].index("contradiction")
_DOUBTED = math.log(1 / 3)
"""The log odds of a fault from which a sentence is read beside others."""
_LIFT, _LIFTED = 3.0, 1.0
"""By how much, and up to what, a pair may raise the log odds of a contradiction.

A passage may not show both sentences. But a pair alone is often wrong, so it is never conclusive.
"""
_REPEATS_WITHIN, _CONTRADICTS_WITHIN = 2, 3
"""How many of the sentences just before it are tried."""
_MOST_ALIKE, _ALIKE_WITHIN = 3, 40
"""For a contradiction, so many more are chosen by their vectors, from so many sentences."""


class _Pair(NamedTuple):
    fault: str
    sentence: int
    earlier: int
    in_passage: float
    """The log odds of the fault, before the pair is read."""


def find_partners(
    sections: Sequence[SectionText],
    verdicts: Sequence[Verdict],
    scorer: Scorer,
    progress: Progress | None,
    screened: bool,
) -> dict[str, dict[int, Partner]]:
    """A partner's score joins two opinions: on the sentence in its passage, and on the pair alone.

    If `screened`, a contradiction is not sought where only the pair could show one.
    """
    words = [own for section in sections for own in section.words]
    pairs = [*_pairs(sections, verdicts, scorer, _DOUBTED - (0 if screened else _LIFT))]

    def infer(request: Request) -> Output:
        return tuple(scorer.parts.network.relations(*map(str.split, request)).tolist())

    requests = [
        tuple(" ".join(words[n][:MOST_WORDS]) for n in (p.earlier, p.sentence)) for p in pairs
    ]
    source = [*scorer.checksums(NETWORK, TOKENIZER), *RELATIONS]
    answers = scorer.answer(source, infer, requests, progress)
    odds = [x[_RELATION[p.fault]] - x[NEITHER] for p, x in zip(pairs, answers, strict=True)]
    partners: dict[str, dict[int, Partner]] = {fault: {} for fault in _RELATION}
    # The likeliest pair of a sentence comes last, and is kept.
    for as_pair, (fault, at, earlier, in_passage) in sorted(zip(odds, pairs, strict=True)):
        most = max(in_passage, min(in_passage + _LIFT * (fault == "contradiction"), _LIFTED))
        partners[fault][at] = Partner(sigmoid(-min(most, (in_passage + as_pair) / 2)), earlier)
    return partners


def _pairs(
    sections: Sequence[SectionText], verdicts: Sequence[Verdict], scorer: Scorer, least: float
) -> Iterator[_Pair]:
    texts = [unit.text for section in sections for unit in section.sentences]
    for start, stop in pairwise(accumulate((len(s.sentences) for s in sections), initial=0)):
        for at, verdict in enumerate(verdicts[start:stop], start):
            if verdict.fault == "repeated" and (odds := -logit(verdict.score)) > _DOUBTED:
                near = range(max(start, at - _REPEATS_WITHIN), at)
                yield from (_Pair("repeated", at, other, odds) for other in near)
            if (odds := verdict.odds[_CONTRADICTION]) > least:
                near = range(max(start, at - _CONTRADICTS_WITHIN), at)
                others = sorted({*near, *_most_alike(texts, at, scorer)})
                yield from (_Pair("contradiction", at, other, odds) for other in others)


def _most_alike(texts: Sequence[str], at: int, scorer: Scorer) -> list[int]:
    from coherlint.models.vectors import unit

    if VECTORS not in scorer.model.sha256:
        return []
    first = max(0, at - _ALIKE_WITHIN)
    vectors = unit(scorer.load_vectors().of(texts[first : at + 1]).astype("float32"))
    ranked = (-(vectors[:-1] * vectors[-1]).sum(1)).argsort(kind="stable")
    return [first + int(n) for n in ranked[:_MOST_ALIKE]]
