"""From the model's doubts about a sentence to the one repair that it proposes."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from coherlint.models.encoder_text import LOWEST_ODDS, WordOdds, unmarked

_TAKES_ES = r"(?:ss|x|sh|(?<!\bca)(?<!\bni)(?<!da)ch)"
_SPELLINGS = {
    ("s", ""): [(r"\w\w(?<!cook)(?<!mov)(?<!ser)ies", "ies", "y"), (f"{_TAKES_ES}es", "es", "")],
    ("", "s"): [("[^aeiou]y", "y", "ies"), (_TAKES_ES, "", "es")],
    ("", "d"): [("[^aeiou]y", "y", "ied"), ("[^e]", "", "ed")],
    ("", "ed"): [("[^aeiou]y", "y", "ied"), ("e", "", "d")],
    ("s", "d"): [("[^e]s", "s", "ed")],
    ("s", "ed"): [("es", "s", "d")],
    ("", "ing"): [(r"\w[^aeio]e", "e", "ing")],
}
"""For a change of ending, how a word must end to take another spelling of it."""


class Proposal(NamedTuple):
    """`right` should take the place of the model's words from `start` to `stop`."""

    start: int
    stop: int
    right: tuple[str, ...] | None
    """None if the model cannot name the words."""
    action: str
    """`insert`, `delete`, `replace`, `ending`, `swap`, `splice` or `cut`."""
    doubt: WordOdds
    next_odds: float
    """Of the second likeliest doubt. A splice disturbs more words than a slip does."""


def propose(words: Sequence[str], doubts: Sequence[WordOdds], tags: Sequence[str]) -> Proposal:
    """`words` are the model's, with their marks. `doubts` has the likeliest first."""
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
        old, new = _spelt_for(word.lower(), old, new)
        stem = word[: len(word) - len(old)]
        if word.lower().endswith(old) and _takes_ending(stem.lower(), old, new):
            right = (stem + new,)
    next_odds = doubts[1].log_odds if doubts[1:] else LOWEST_ODDS
    return Proposal(start, stop, right, action, top, next_odds)


def _spelt_for(word: str, old: str, new: str) -> tuple[str, str]:
    """The model may name the right ending in a spelling that suits other words."""
    spellings = _SPELLINGS.get((old, new), ())
    return next(((a, b) for ending, a, b in spellings if re.search(f"{ending}$", word)), (old, new))


def _takes_ending(stem: str, old: str, new: str) -> bool:
    """Whether English spelling lets the stem have both endings."""
    if "es" in (old, new):
        return len(stem) > 1 and stem.endswith(("s", "x", "z", "ch", "sh", "o"))
    return len(stem) > 1 and not ("s" in (old, new) and stem.endswith(("s", "ae")))
