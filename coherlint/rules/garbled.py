"""The `garbled` rule."""

import re
from collections.abc import Iterator

from coherlint.document.memo import memoised
from coherlint.document.terms import SMALL
from coherlint.rules.exemptions import LISTING, NOT_A_WHOLE_SENTENCE, word_count
from coherlint.rules.page import Candidate, Page, PageSentence
from coherlint.rules.rule import Check, Exemption, Needs, Rule

_JOINS_ON = re.compile(r"(?:and|but|by|of|which|is|are) [a-z]")
_STUTTER = re.compile(r"(?<![\w'’-])((?:[a-z]{2,20} ){1,5}[a-z]{2,20})\.? \1(?![\w'’-])")
_LINKS = frozenset("of to by on upon after and or".split())
_CODE = re.compile(r"`[^`]*`")
_SHORT_ITEM = Exemption(
    "it is a short list item",
    lambda s: s.opens_block and s.block.opens_item and word_count(s.text) < 10,
)


def _plain_breaks(page: Page) -> Iterator[Candidate]:
    for s in page.sentences:
        if s.text.count(" ") >= 4 and (_stutters(s.text) or _lost_its_start(s)):
            yield page.candidate(s.index)


def _lost_its_start(s: PageSentence) -> bool:
    """A paragraph opens on a joining word, right after one that has ended."""
    return (
        s.opens_block
        and s.before is not None
        and s.block.kind == s.before.block.kind == "paragraph"
        and not s.before.block.followed_by
        and s.before.text.endswith(".")
        and not s.before.text.endswith("..")
        and bool(_JOINS_ON.match(s.text))
    )


@memoised
def _stutters(text: str) -> bool:
    """A phrase stands twice in a row.

    That is sound where one clause ends and the next begins with "the file", and in chains such as
    "a list of lists of lists" or "more and more and more".
    """
    for match in _STUTTER.finditer(_CODE.sub("`", text)):
        words = match[1].split()
        chain = _LINKS.intersection(words) and not (SMALL.issuperset(words) or "." in match[0])
        if len(set(words)) > 1 and words[0] not in ("the", "an", "this", "your") and not chain:
            return True
    return False


RULE = Rule(
    name="garbled",
    position=3,
    message="This sentence has words lost or mixed up, or joins two wordings.",
    advice="Read it aloud and rewrite it; look for what is left of an earlier wording.",
    what="A sentence with words lost or mixed up, or two wordings spliced together.",
    why="Every word is spelled right, so other checks pass it, but readers must guess.",
    example="The server reads its settings at startup. If you change the port number you must "
    "is written to the log file on each request. A restart takes about a second.",
    fixed="The server reads its settings at startup. If you change the port number you must "
    "restart it. A restart takes about a second.",
    checks=(
        Check(_plain_breaks, exemptions=(LISTING,)),
        Check(
            lambda page: page.classified_as("garbled"),
            Needs.SCORES,
            (LISTING, *NOT_A_WHOLE_SENTENCE, _SHORT_ITEM),
        ),
    ),
)
