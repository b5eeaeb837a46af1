"""The judge.

It is the passage network's second opinion on what the tagger proposes. It reads the words around
the doubted place, as written and as repaired. Linear probes on its inner states say which reads
better. Two logistic regressions then weigh that with the tagger's own odds.
"""

import json
import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from coherlint.analysis.scorer import Progress, Scorer
from coherlint.analysis.slips import Slip
from coherlint.models.adapters.base import Output, Request
from coherlint.models.encoder_text import CODE, OPENS_ITEM, URL, unmarked
from coherlint.models.folder import JUDGE, NETWORK, TOKENIZER
from coherlint.models.proposals import Proposal

if TYPE_CHECKING:
    from coherlint.models.runtime import Logits, Runtime

_PROBES = ("written", "repaired", "alone")
"""The first two add up to how much a repair is needed. `alone` needs no repair to compare with."""
_WORDS_BEFORE, _WORDS_AFTER, _LONGEST_WORD = 12, 10, 40
_STAND_INS = {CODE: "`foo`", URL: "URL"}


class Judgement(NamedTuple):
    """Both are log odds."""

    repair: float
    """That the sentence has a slip which the proposal mends."""
    broken: float
    """That it is broken there in some other way, such as a splice."""


class Judge:
    def __init__(self, described: bytes) -> None:
        table = json.loads(described)
        self._layers = int(table["layers"])
        self._probes = np.array([table["probes"][name] for name in _PROBES], np.float64)
        self._weights = [
            {key: float(weight) for key, weight in table["weights"][name].items()}
            for name in Judgement._fields
        ]

    def infer(self, runtime: "Runtime", request: Request) -> Output:
        """What each of the probes says."""
        said = (self._probes * _states_around(runtime, request, self._layers)).sum(1)
        return tuple(said.astype(np.float32).tolist())

    def weigh(self, evidence: Mapping[str, float]) -> Judgement:
        repair, broken = (
            sum(weight * evidence.get(name, 0.0) for name, weight in weights.items())
            for weights in self._weights
        )
        return Judgement(repair if "pair" in evidence else -math.inf, broken)


def judge_slips(
    slips: Mapping[int, Slip], scorer: Scorer, progress: Progress | None = None
) -> dict[int, Slip]:
    """The slips with the judge's odds. One that is broken past its repair becomes a splice."""
    judge = scorer.parts.load(JUDGE, Judge)
    asked = [_readings(slip.sentence, slip.proposal) for slip in slips.values()]
    outputs = iter(
        scorer.answer(
            scorer.checksums(NETWORK, TOKENIZER, JUDGE),
            lambda reading: judge.infer(scorer.parts.network, reading),
            [reading for some in asked for reading in some],
            progress,
        )
    )
    judged = {}
    for (at, slip), some in zip(slips.items(), asked, strict=True):
        evidence = _evidence(slip.sentence, slip.proposal, [next(outputs) for _ in some])
        repair, broken = judge.weigh(evidence)
        judged[at] = slip._replace(log_odds=max(repair, broken))
        if repair < min(broken - 1, 1) and slip.proposal.right is not None:
            spliced = slip.proposal._replace(action="splice", right=None)
            judged[at] = judged[at]._replace(proposal=spliced)
    return judged


def _readings(words: Sequence[str], proposal: Proposal) -> list[Request]:
    """The text before, at and after the place: as written, and as repaired if that is known."""
    start, stop, right = proposal.start, proposal.stop, proposal.right
    before, after = words[max(1, start - _WORDS_BEFORE) : start], words[stop:-1][:_WORDS_AFTER]
    middles = [words[start:stop]] if right is None else [words[start:stop], right]
    return [(_text(before), _text(middle), _text(after)) for middle in middles]


def _states_around(runtime: "Runtime", request: Request, layers: int) -> "Logits":
    """The network's states just before the place, at it, just after it, and on average."""
    encoder = runtime.encoder
    before, middle, after = (encoder.tokens(text)[:100] for text in request)
    states = runtime.states([encoder.opener, *before, *middle, *after, encoder.separator], layers)
    at = 1 + len(before)
    return np.concatenate([states[at - 1], states[at], states[at + len(middle)], states.mean(0)])


def _evidence(
    words: Sequence[str], proposal: Proposal, outputs: Sequence[Output]
) -> dict[str, float]:
    """What the regressions weigh. `outputs` answer the proposal's readings."""
    (written, _, alone), *repaired = outputs
    return {
        "bias": 1.0,
        proposal.action: 1.0,
        "opens_item": float(words[0] == OPENS_ITEM),
        "odds": proposal.doubt.log_odds,
        "share": math.log(proposal.doubt.share),
        "splice_odds": proposal.doubt.splice_odds,
        "next_odds": proposal.next_odds,
        "alone": alone,
    } | ({"pair": written + repaired[0][1]} if repaired else {})


def _text(words: Sequence[str]) -> str:
    return " ".join(_STAND_INS.get(word, word[:_LONGEST_WORD]) for word in map(unmarked, words))
