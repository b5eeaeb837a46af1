"""The tags of words. Each is a repair, as in GECToR (Omelianchuk et al., 2020)."""

import os
from collections.abc import Sequence
from typing import NamedTuple

KEEP, DELETE, SWAP, INSERT, REPLACE, SPLICE, CUT = (
    "keep", "delete", "swap", "insert", "replace", "splice", "cut"
)  # fmt: skip

_INSERTED = """the to a an of be is are as in and it we that by you on for use have not at how if
will has this been there from can with or they do than was when which about into up like""".split()
_REPLACEMENTS = """a an the its it's it you your you're is are was were be been being has have had
do does don't doesn't and or of to too two for from in into on at by with as if that than then
this these those they them their there they're our out we us where when which who what will would
can may no not now so but any lets let's through though run ran choose chose lose whose one way
many more some such use make see get go up""".split()
ENDINGS = {
    ("", "s"): 10.0, ("", "es"): 10.0, ("y", "ies"): 10.0,
    ("", "ed"): 6.0, ("", "d"): 8.0, ("y", "ied"): 6.0, ("", "n"): 3.0, ("d", "t"): 3.0,
    ("", "ing"): 2.5, ("e", "ing"): 2.5, ("", "ly"): 4.0, ("e", "y"): 4.0,
    ("s", "ed"): 1.0, ("s", "d"): 1.5, ("ies", "ied"): 1.0, ("ed", "ing"): 1.0,
    ("s", "ing"): 0.7, ("es", "ing"): 0.7, ("", "'s"): 1.5, ("s", "'s"): 2.0,
    ("e", "ion"): 1.0, ("", "ion"): 1.0, ("t", "ce"): 2.0,
}  # fmt: skip
"""Endings that are written for each other, either way round, and how readily."""

TAGS = (
    KEEP, DELETE, SWAP, INSERT, REPLACE, SPLICE, CUT,
    *(f"{INSERT}:{word}" for word in _INSERTED),
    *(f"{REPLACE}:{word}" for word in _REPLACEMENTS),
    *(f"ending:{old}>{new}" for a, b in ENDINGS for old, new in ((a, b), (b, a))),
)  # fmt: skip
INDEX = {tag: index for index, tag in enumerate(TAGS)}


class Slip(NamedTuple):
    """In `words`, a writer put `right` in the place of the words from `start` to `stop`."""

    words: list[str]
    start: int
    stop: int
    right: list[str]

    @classmethod
    def between(cls, wrong: list[str], right: list[str]) -> "Slip":
        start = _shared(wrong, right)
        tail = _shared(wrong[start:][::-1], right[start:][::-1])
        return cls(wrong, start, len(wrong) - tail, right[start : len(right) - tail])


def _shared(one: list[str], other: list[str]) -> int:
    return len(os.path.commonprefix([one, other]))  # noqa: RUF071 they are not paths


def repair_tags(wrong: Sequence[str], right: Sequence[str]) -> list[str]:
    """Tags for the words `wrong`, which stand for `right`. If none, for the word after the gap."""
    wrong, right = [word.lower() for word in wrong], [word.lower() for word in right]
    if not wrong:
        return [_known(f"{INSERT}:{' '.join(right)}", INSERT)]
    if not right:
        return [DELETE] * len(wrong)
    if len(wrong) == 2 and wrong == right[::-1]:
        return [SWAP, KEEP]
    if len(wrong) > 1 or len(right) > 1:
        return [REPLACE] * len(wrong)
    (old,), (new,) = wrong, right
    endings = (
        f"ending:{a}>{b}"
        for pair in ENDINGS
        for a, b in (pair, pair[::-1])
        if old.endswith(a) and old.removesuffix(a) + b == new
    )
    return [_known(f"{REPLACE}:{new}", next(endings, REPLACE))]


def _known(tag: str, otherwise: str) -> str:
    return tag if tag in INDEX else otherwise
