"""Whether words that follow each other in a sentence also stand side by side in the source."""

from collections.abc import Sequence
from itertools import pairwise

from coherlint.document.structure import Word
from coherlint.regex import regex

_SPACE = regex(r" ?(?:\n[ \t>]*+)?|~|\\ ")
_UNSEEN = regex(r"<[\w/!]|!\[|\{|::|//|%|\\[a-zA-Z]")
_PARTING_MARKUP = regex(r"(?<!<)</?\w|!\[|\[\^|~~|footnote|\\[a-zA-Z]*cite|\[[.#]")
_ADDRESS = regex(r"\]\([^()]*+\)|<[^<>]*+>`")


def are_neighbours(words: Sequence[Word], text: str) -> bool:
    """One space or a line wrap parts each from the next. Emphasis or a link may open or close."""
    for first, second in pairwise(words):
        if not _SPACE.fullmatch(text, first.outer.end, second.outer.start):
            return False
        if _PARTING_MARKUP.search(_ADDRESS.sub("", text[first.end : second.start])):
            return False
    return True


def have_unseen_between(first: Word, second: Word, text: str) -> bool:
    """An image, a tag, a comment or a condition, which the sentence's text leaves out."""
    return bool(_UNSEEN.search(text, first.outer.end, second.outer.start))
