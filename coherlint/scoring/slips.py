"""Ask the tagger about every sentence."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from coherlint.document import Document, Sentence, Word
from coherlint.models.proposals import Proposal, propose
from coherlint.models.tagger_text import FEWEST_WORDS, MOST_WORDS, doubts_of, tagger_words
from coherlint.scoring.scorer import Progress, Scorer

_SUSPECT_ODDS = 0.25
"""A slip that the tagger doubts less is dropped."""
_CUT_ODDS = -2.0


class Slip(NamedTuple):
    words: list[Word]
    """Those at fault. For a lost word, the word after the gap."""
    sentence: tuple[str, ...]
    """As the tagger reads it."""
    proposal: Proposal
    log_odds: float
    """That there is a slip."""
    cut_lead: float = 0.0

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
            if proposal.doubt.log_odds > (_CUT_ODDS if proposal.action == "cut" else _SUSPECT_ODDS):
                slip = slip_of(read[at][0].words, words, proposal)
                slips[at] = slip._replace(cut_lead=scorer.model.cut_lead)
    return slips


def slip_of(words: Sequence[Word], sentence: tuple[str, ...], proposal: Proposal) -> Slip:
    at_fault = words[proposal.start - 1 : max(proposal.start, proposal.stop - 1)]
    # A doubt that is spread over many repairs is more often about jargon than about a slip.
    log_odds = proposal.doubt.log_odds + math.log(proposal.doubt.share) / 2
    # So is a doubt for which the tagger knows no word.
    log_odds -= proposal.right is None and proposal.action in ("insert", "replace")
    return Slip(list(at_fault), sentence, proposal, log_odds)


def _is_readable(sentence: Sentence) -> bool:
    return (
        sentence.text.count(" ") < MOST_WORDS and FEWEST_WORDS <= len(sentence.words) <= MOST_WORDS
    )
