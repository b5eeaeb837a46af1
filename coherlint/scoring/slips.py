"""Ask the tagger about every sentence, and keep the likeliest slip of each."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from coherlint.document import Document, Sentence, Word
from coherlint.models.tagger_text import FEWEST_WORDS, MOST_WORDS, Doubt, doubts_of, tagger_words
from coherlint.scoring.scorer import Progress, Scorer

_LOWEST_ODDS = -1.0


class Slip(NamedTuple):
    words: list[Word]
    """Those at fault. For a lost word, the word after the gap."""
    action: str
    """The repair: `insert`, `delete`, `replace`, `ending`, `swap`, `splice` or `cut`."""
    detail: str
    """The word to insert or to write, or the change of ending, if the tagger names one."""
    certainty: float
    """How likely that repair is, if there is a slip."""
    log_odds: float
    """That there is a slip."""


def find_slips(
    document: Document, scorer: Scorer, progress: Progress | None = None
) -> dict[int, Slip]:
    """By the index of each sentence among the page's English ones."""
    english = ((s, block) for block in document.blocks if block.english for s in block.sentences)
    read = {at: pair for at, pair in enumerate(english) if _is_readable(pair[0])}
    outputs = scorer.tag([tuple(tagger_words(*pair)) for pair in read.values()], progress)
    slips = {}
    for (at, (sentence, _)), output in zip(read.items(), outputs, strict=True):
        if (doubts := doubts_of(output)) and doubts[0].log_odds > _LOWEST_ODDS:
            slips[at] = _slip(sentence.words, doubts, scorer.model.tags)
    return slips


def _is_readable(sentence: Sentence) -> bool:
    return (
        sentence.text.count(" ") < MOST_WORDS and FEWEST_WORDS <= len(sentence.words) <= MOST_WORDS
    )


def _slip(words: Sequence[Word], doubts: Sequence[Doubt], tags: Sequence[str]) -> Slip:
    top = doubts[0]
    action, _, detail = tags[top.tag].partition(":")
    first = last = min(max(top.word, 1), len(words))
    if action == "delete":
        also = {d.word for d in doubts if d.tag == top.tag and d.log_odds > top.log_odds / 2}
        while first - 1 in also - {0}:
            first -= 1
        while last + 1 in also:
            last += 1
    # A doubt that is spread over many repairs is more often about jargon than about a slip.
    log_odds = top.log_odds + math.log(top.share) / 2
    return Slip(
        list(words[first - 1 : last + (action == "swap")]), action, detail, top.share, log_odds
    )
