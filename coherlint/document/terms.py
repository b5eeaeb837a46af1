"""Words reduced to what matters when sentences are compared."""

import re
from functools import lru_cache

from coherlint.document.memo import memoised

SMALL = frozenset(
    "a an the this that these those it its is are be been being was were will would can could may "
    "also then so just simply now please note of to in on at for with by as and or which you your "
    "we our us there here do does has have".split()
)
FUNCTION_WORDS = frozenset(
    "a about above across after against along also although among an and any are around as at be "
    "because been before behind below between but by can could did do does during each either "
    "else every for from had has have here if in instead into is it its itself may might must nor "
    "not of on once onto or our over should since so than that the their then there these they "
    "this those through to too twice under unless until upon was we were when where whether which "
    "while who will with within without would you your".split()
)
"""No article stands before one of these, unless it is named as a word."""
_COMMON = SMALL | frozenset(
    "not but from when what how all any some more most other such only into than they them their "
    "one two each like about out use used using should must need want make get way very well even "
    "still where while because however example same new first see let".split()
)
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|e|s|ly)$")
_WORD = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{3,}(?![a-z])")


@lru_cache(20_000)
def stem(word: str) -> str:
    return _ENDING.sub("", word)


@memoised
def topic_terms(text: str) -> frozenset[str]:
    """The stems that tell what a text is about, with names in camel case taken apart."""
    words = (word.lower() for word in _WORD.findall(text))
    return frozenset(stem(word) for word in words if len(word) > 2 and word not in _COMMON)
