"""From the tagger's doubts about a sentence to the one repair that it proposes."""

from collections.abc import Sequence
from typing import NamedTuple

from coherlint.models.tagger_text import LOWEST_ODDS, Doubt, unmarked


class Proposal(NamedTuple):
    """`right` should take the place of the tagger's words from `start` to `stop`."""

    start: int
    stop: int
    right: tuple[str, ...] | None
    """None if the tagger cannot name the words."""
    action: str
    """`insert`, `delete`, `replace`, `ending`, `swap`, `splice` or `cut`."""
    doubt: Doubt
    next_odds: float
    """Of the second likeliest doubt. A splice disturbs more words than a slip does."""


def propose(words: Sequence[str], doubts: Sequence[Doubt], tags: Sequence[str]) -> Proposal:
    """`words` are the tagger's, with their marks. `doubts` has the likeliest first."""
    top, last = doubts[0], len(words) - 2
    action, _, detail = tags[top.tag].partition(":")
    start = min(max(top.word, 1), last)
    stop, word = start + 1, unmarked(words[start])
    right: tuple[str, ...] | None = None
    if action == "insert":
        stop, right = start, (detail,) if detail else None
    elif action == "delete":
        also = {d.word for d in doubts if d.tag == top.tag and d.log_odds > top.log_odds / 2}
        while start > 1 and start - 1 in also:
            start -= 1
        while stop <= last and stop in also:
            stop += 1
        right = ()
    elif action == "swap" and start < last:
        stop, right = start + 2, (unmarked(words[start + 1]), word)
    elif action == "replace" and detail not in ("", word.lower()):
        right = (detail,)
    elif action == "ending":
        old, _, new = detail.partition(">")
        stem = word[: len(word) - len(old)]
        if word.lower().endswith(old) and _takes_ending(stem.lower(), old, new):
            right = (stem + new,)
    next_odds = doubts[1].log_odds if doubts[1:] else LOWEST_ODDS
    return Proposal(start, stop, right, action, top, next_odds)


def _takes_ending(stem: str, old: str, new: str) -> bool:
    """Whether English spelling lets the stem have both endings."""
    if "es" in (old, new):
        return len(stem) > 1 and stem.endswith(("s", "x", "z", "ch", "sh", "o"))
    return len(stem) > 1 and not ("s" in (old, new) and stem.endswith(("s", "ae")))
