"""Find the earlier sentence that a doubted one repeats or contradicts, by reading them as pairs."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from coherlint.analysis.scorer import Progress, Scorer
from coherlint.analysis.signals import Partner
from coherlint.models.adapters.base import Output, Request, SectionText, Verdict
from coherlint.models.classes import CONTRADICTS, ENTAILS, NEITHER, RELATIONS
from coherlint.models.encoder_text import MOST_WORDS
from coherlint.models.folder import NETWORK, TOKENIZER

_SOUGHT = {"repeated": (ENTAILS, 2), "contradiction": (CONTRADICTS, 6)}
"""By a sentence's fault, its relation to its partner, and how far back that may stand."""
_DOUBTED = 0.75


def find_partners(
    sections: Sequence[SectionText],
    verdicts: Sequence[Verdict],
    scorer: Scorer,
    progress: Progress | None,
) -> dict[int, Partner]:
    words = [own for section in sections for own in section.words]
    bounds = [*accumulate((len(section.sentences) for section in sections), initial=0)]
    pairs = [
        (at, other, relation)
        for start, stop in pairwise(bounds)
        for at in range(start, stop)
        if (verdict := verdicts[at]).score < _DOUBTED and verdict.fault in _SOUGHT
        for relation, reach in [_SOUGHT[verdict.fault]]
        for other in range(max(start, at - reach), at)
    ]

    def infer(request: Request) -> Output:
        return tuple(scorer.parts.network.relations(*map(str.split, request)).tolist())

    requests = [tuple(" ".join(words[n][:MOST_WORDS]) for n in (b, a)) for a, b, _ in pairs]
    source = [*scorer.checksums(NETWORK, TOKENIZER), *RELATIONS]
    partners: dict[int, Partner] = {}
    for (at, other, relation), logits in zip(
        pairs, scorer.answer(source, infer, requests, progress), strict=True
    ):
        found = Partner(logits[relation] - logits[NEITHER], other)
        partners[at] = max(found, partners.get(at, found))
    return partners
