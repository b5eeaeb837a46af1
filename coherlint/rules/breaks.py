"""Breaks that the words alone give away, so they need no model and no threshold."""

import re
from collections.abc import Iterator

from coherlint.document.memo import memoised
from coherlint.document.terms import SMALL
from coherlint.rules.suspect import Suspect
from coherlint.scoring.page import ScoredSection, ScoredSentence

_NEEDS_A_NOUN = re.compile(r"(?:[A-Za-z]{2} a| (?:an|the|our|your|its|their|every))$")
_JOINS_ON = re.compile(r"(?:and|but|by|of|which|is|are) [a-z]")
_STUTTER = re.compile(r"(?<![\w'’-])((?:[a-z]{2,20} ){1,5}[a-z]{2,20})\.? \1(?![\w'’-])")
_LINKS = frozenset("of to by on upon after and or".split())
_CODE = re.compile(r"`[^`]*`")
_FEWEST_WORDS = 5


def break_suspects(section: ScoredSection) -> Iterator[Suspect]:
    sentences = section.sentences
    for at, scored in enumerate(sentences):
        text = scored.sentence.text
        if text.count(" ") + 1 < _FEWEST_WORDS:
            continue
        if _breaks_off(scored, sentences[at + 1 : at + 2]):
            yield Suspect("truncated", 0.0, range(at, at + 1), exact=True)
        elif _stutters(text) or (at and _lost_its_start(scored, sentences[at - 1])):
            yield Suspect("garbled", 0.0, range(at, at + 1), exact=True)


def _breaks_off(scored: ScoredSentence, following: list[ScoredSentence]) -> bool:
    """It ends on an article, and no list or later paragraph goes on with it."""
    if not _NEEDS_A_NOUN.search(scored.sentence.text[-10:]) or scored.block.followed_by == "list":
        return False
    return all(after.sentence.text[0].isupper() and not after.block.styled for after in following)


def _lost_its_start(scored: ScoredSentence, before: ScoredSentence) -> bool:
    """A paragraph opens on a joining word, right after one that has ended."""
    block, earlier = scored.block, before.block
    return (
        block is not earlier
        and block.kind == earlier.kind == "paragraph"
        and not earlier.followed_by
        and before.sentence.text.endswith(".")
        and not before.sentence.text.endswith("..")
        and bool(_JOINS_ON.match(scored.sentence.text))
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
