"""From the model's doubts about words to each sentence's likeliest slip."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from coherlint.document import Block, Sentence, Word
from coherlint.models.encoder_text import FEWEST_WORDS, MOST_WORDS, WordOdds, tagger_words
from coherlint.models.folder import ModelFolder
from coherlint.models.proposals import Proposal, propose

_SUSPECT_ODDS = 0.25
"""A slip that the model doubts less is dropped."""
_CUT_ODDS = -2.0


class Slip(NamedTuple):
    sentence: tuple[str, ...]
    """As the model reads it."""
    proposal: Proposal
    log_odds: float
    """That there is a slip."""
    cut_lead: float = 0.0

    @property
    def at(self) -> int:
        """The index of the first word at fault. For a lost word, that of the word after the gap."""
        return self.proposal.start - 1

    def words_in(self, sentence: Sentence) -> list[Word]:
        return sentence.words[self.at : max(self.at + 1, self.proposal.stop - 1)]

    @property
    def action(self) -> str:
        return self.proposal.action

    @property
    def new_word(self) -> str:
        """The word to insert or to write, if the model names one."""
        return "".join(self.proposal.right or ()) if self.action != "swap" else ""


def find_slips(
    blocks: Sequence[Block], doubts: Mapping[int, Sequence[WordOdds]], model: ModelFolder
) -> dict[int, Slip]:
    """The likeliest slip of each doubted sentence, by its index among the English ones."""
    slips = {}
    for at, (sentence, block) in readable_sentences(blocks).items():
        if doubts.get(at):
            words = tuple(tagger_words(sentence, block))
            proposal = propose(words, doubts[at], model.tags)
            if proposal.doubt.log_odds > (_CUT_ODDS if proposal.action == "cut" else _SUSPECT_ODDS):
                slip = slip_of(words, proposal)
                slips[at] = slip._replace(cut_lead=model.cut_lead)
    return slips


def readable_sentences(blocks: Sequence[Block]) -> dict[int, tuple[Sentence, Block]]:
    english = ((s, block) for block in blocks if block.english for s in block.sentences)
    return {at: place for at, place in enumerate(english) if _is_readable(place[0])}


def slip_of(sentence: tuple[str, ...], proposal: Proposal) -> Slip:
    # A doubt that is spread over many repairs is more often about jargon than about a slip.
    log_odds = proposal.doubt.log_odds + math.log(proposal.doubt.share) / 2
    # So is a doubt for which the model knows no word.
    log_odds -= proposal.right is None and proposal.action in ("insert", "replace")
    return Slip(sentence, proposal, log_odds)


def _is_readable(sentence: Sentence) -> bool:
    return (
        sentence.text.count(" ") < MOST_WORDS and FEWEST_WORDS <= len(sentence.words) <= MOST_WORDS
    )
