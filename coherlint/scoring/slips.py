"""Ask the tagger about every sentence, and the judge about the few slips that it suspects."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from coherlint.document import Document, Sentence, Word
from coherlint.models.proposals import Proposal, propose
from coherlint.models.tagger_text import FEWEST_WORDS, MOST_WORDS, doubts_of, tagger_words
from coherlint.scoring.scorer import Progress, Scorer

SUSPECT_ODDS = 0.25
"""A slip that the tagger doubts less is dropped unjudged. About one sentence in 30 has more."""
_CUT_ODDS = -2.0


class Slip(NamedTuple):
    words: list[Word]
    """Those at fault. For a lost word, the word after the gap."""
    sentence: tuple[str, ...]
    """As the tagger reads it."""
    proposal: Proposal
    log_odds: float
    """That there is a slip."""

    @property
    def action(self) -> str:
        return self.proposal.action

    @property
    def new_word(self) -> str:
        """The word to insert or to write, if the tagger names one."""
        return "".join(self.proposal.right or ()) if self.action != "swap" else ""


def find_slips(
    document: Document, scorer: Scorer, progress: Progress | None = None
) -> dict[int, Slip]:
    """The likeliest slip of each doubted sentence, by its index among the page's English ones."""
    english = ((s, block) for block in document.blocks if block.english for s in block.sentences)
    read = {at: pair for at, pair in enumerate(english) if _is_readable(pair[0])}
    requests = [tuple(tagger_words(*pair)) for pair in read.values()]
    slips = {}
    for at, words, output in zip(read, requests, scorer.tag(requests, progress), strict=True):
        if doubts := doubts_of(output):
            proposal = propose(words, doubts, scorer.model.tags)
            if proposal.doubt.log_odds > (_CUT_ODDS if proposal.action == "cut" else SUSPECT_ODDS):
                slips[at] = slip_of(read[at][0].words, words, proposal)
    return slips


def slip_of(words: Sequence[Word], sentence: tuple[str, ...], proposal: Proposal) -> Slip:
    at_fault = words[proposal.start - 1 : max(proposal.start, proposal.stop - 1)]
    # A doubt that is spread over many repairs is more often about jargon than about a slip.
    log_odds = proposal.doubt.log_odds + math.log(proposal.doubt.share) / 2
    return Slip(list(at_fault), sentence, proposal, log_odds)


def judge_slips(
    slips: Mapping[int, Slip], scorer: Scorer, progress: Progress | None = None
) -> dict[int, Slip]:
    """The slips with the judge's odds. One that is broken past its repair becomes a splice."""
    evidence = gather_evidence([(s.sentence, s.proposal) for s in slips.values()], scorer, progress)
    judged = {}
    for (at, slip), some in zip(slips.items(), evidence, strict=True):
        repair, broken = scorer.parts.judge.weigh(some)
        judged[at] = slip._replace(log_odds=max(repair, broken))
        if repair < min(broken - 1, 1) and slip.proposal.right is not None:
            spliced = slip.proposal._replace(action="splice", right=None)
            judged[at] = judged[at]._replace(proposal=spliced)
    return judged


def gather_evidence(
    doubted: Sequence[tuple[Sequence[str], Proposal]],
    scorer: Scorer,
    progress: Progress | None = None,
) -> list[dict[str, float]]:
    """What the judge weighs, for each sentence of the tagger's words and its proposal."""
    from coherlint.models.judge import evidence_on, readings

    asked = [readings(words, p.start, p.stop, p.right) for words, p in doubted]
    outputs = iter(scorer.probe([reading for some in asked for reading in some], progress))
    return [
        evidence_on(*pair, [next(outputs) for _ in some])
        for pair, some in zip(doubted, asked, strict=True)
    ]


def _is_readable(sentence: Sentence) -> bool:
    return (
        sentence.text.count(" ") < MOST_WORDS and FEWEST_WORDS <= len(sentence.words) <= MOST_WORDS
    )
