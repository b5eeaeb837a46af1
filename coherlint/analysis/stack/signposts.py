"""The words with which a paragraph tells its place: "Second,", "Another", "In conclusion"."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from coherlint.regex import regex


class Stage(IntEnum):
    NONE = 0
    FIRST = 1
    SECOND = 2
    THIRD = 3
    LAST = 4
    CLOSING = 5
    FURTHER = 6
    """It adds to an earlier point, wherever that stands in the count."""


_POINT = (
    r"(?:\w+ ){0,3}?"
    r"(?:reasons?|examples?|points?|things?|ways?|steps?|options?|problem|benefit|advantage)"
)
_SIGNPOSTS = {
    Stage.CLOSING: r"(?:in|as an?|my|for) (?:conclusion|summary|closing|short|sum)|all in all"
    r"|to (?:conclude|sum|summari[sz]e|wrap|finish|close|end)|for (?:all )?(?:of )?these reasons"
    r"|overall|in the end|(?:yours|sincerely|kind regards|thank you for)",
    Stage.FIRST: rf"first(?:ly)?(?![ -]class)|(?:the|my) first|one {_POINT}"
    r"|to (?:begin|start)(?: with| off|,)|in the first place",
    Stage.SECOND: r"second(?:ly)?|(?:the|my|a) second|in the second place",
    Stage.THIRD: r"third(?:ly)?|(?:the|my|a) third",
    Stage.LAST: rf"finally|lastly|last(?:,| but| of all)|(?:the|my|a|one) (?:last|final) {_POINT}",
    Stage.FURTHER: r"another|also|next|then|in addition|additionally|furthermore|moreover|besides"
    r"|however|on the other hand|alternatively|similarly|likewise|otherwise",
}  # fmt: skip
_SIGNPOST = regex(
    r"(?:(?:and|so|now),? )?(?:"
    + "|".join(f"(?P<{stage.name}>{words})" for stage, words in _SIGNPOSTS.items())
    + r")(?:\b|(?<=,))",
    re.I,
)


class SignpostFaults(NamedTuple):
    counts_back: bool
    """An earlier paragraph has a later stage."""
    counts_on: bool
    """No fault: it has the stage that comes next."""
    lacks_earlier: bool
    """It builds on a point, and too few paragraphs come before it to hold one."""
    after_closing: bool


def stage_of(sentence: str) -> Stage:
    found = _SIGNPOST.match(sentence)
    return Stage[found.lastgroup] if found and found.lastgroup else Stage.NONE


def signpost_faults(openings: Sequence[str]) -> Iterator[SignpostFaults]:
    """For the first sentence of each paragraph of a section."""
    reached = previous = Stage.NONE
    for at, stage in enumerate(map(stage_of, openings)):
        place = Stage.SECOND if stage is Stage.FURTHER else stage
        is_counted = Stage.NONE < stage < Stage.FURTHER
        yield SignpostFaults(
            counts_back=is_counted and stage < reached,
            counts_on=Stage.NONE < reached < place or (reached is Stage.SECOND is place),
            lacks_earlier=at < min(place, 1 if stage is Stage.FURTHER else 3),
            after_closing=previous is Stage.CLOSING,
        )
        # The highest stage is forgotten once a new count starts.
        reached, previous = stage if is_counted else reached or place, stage
