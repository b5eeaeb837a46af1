"""A sentence as the tagger reads it: words, with marks for its markup and its place in a block.

The trainer uses the same functions. No word of a page can look like a mark, since "<" is always a
word of its own.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from coherlint.document import Block, Sentence, Word

if TYPE_CHECKING:
    from tokenizers import Tokenizer

CODE, URL, LINK, EMPHASIS = "<code>", "<url>", "<link>", "<em>"
OPENERS = OPENS_ITEM, OPENS_BLOCK, GOES_ON = "<item>", "<block>", "<next>"
CLOSERS = {"": "<end>", "code": "<then-code>", "list": "<then-list>", "sentence": "<more>"}
FEWEST_WORDS, MOST_WORDS = 4, 100
"""The tagger reads sentences of this many words, with punctuation."""
LOWEST_ODDS = -3.0
"""A word with lower log odds of a slip is not doubted."""

_STYLES, _KINDS = {"": "", "link": LINK, "emphasis": EMPHASIS}, {"code": CODE, "url": URL}
_STAND_INS = {CODE: "foo", URL: "url"}
_PLAIN_QUOTES = str.maketrans("’‘“”", "''\"\"")
_MOST_PIECES, _MOST_PAIR_PIECES = 4, 62
_CLOSING = frozenset(".,;:!?)]%")
"""These follow a word without a space, and SentencePiece has other pieces for them there."""
_ENDING = re.compile(r"(?:'s|s|ed|ing|ly)$")
FEATURES = (
    *OPENERS, *CLOSERS.values(), CODE, URL, LINK, EMPHASIS,
    "none", "lower", "capital", "upper", "identifier", "punctuation", "vowel",
    "'s", "s", "ed", "ing", "ly",
)  # fmt: skip
"""What a word's pieces may not show. Each piece has four: shape, style, first letter, ending."""
_NO_FEATURES = (len(FEATURES),) * 4


class EncodedWords(NamedTuple):
    ids: list[int]
    features: list[tuple[int, ...]]
    firsts: list[int]
    """The index of each word's first piece, which carries its tag."""


class Doubt(NamedTuple):
    """The tagger's doubt about one word."""

    word: int
    """Its index among the tagger's words, which start with a mark."""
    log_odds: float
    tag: int
    share: float
    """How much of the doubt is for that tag."""
    splice_odds: float
    """The log odds of the tag `splice` against `keep`."""


def doubts_of(output: Sequence[float]) -> list[Doubt]:
    size = len(Doubt._fields)
    rows = (output[at : at + size] for at in range(0, len(output), size))
    return [Doubt(int(word), odds, int(tag), *rest) for word, odds, tag, *rest in rows]


def tagger_words(sentence: Sentence, block: Block) -> list[str]:
    """An opening mark, one entry for each of `sentence.words`, and a closing mark."""
    first, last = sentence is block.sentences[0], sentence is block.sentences[-1]
    opener = GOES_ON if not first else OPENS_ITEM if block.opens_item else OPENS_BLOCK
    closer = CLOSERS[block.followed_by if last else "sentence"]
    return [opener, *map(_marked, sentence.words), closer]


def unmarked(word: str) -> str:
    """One of the tagger's words, without the mark of its style."""
    return word.removeprefix(LINK).removeprefix(EMPHASIS)


def _marked(word: Word) -> str:
    text = word.text if word.text.isascii() else word.text.translate(_PLAIN_QUOTES)
    return _STYLES[word.style] + _KINDS.get(word.kind, text)


class WordEncoder:
    def __init__(self, tokenizer: "Tokenizer") -> None:
        self._tokenizer = tokenizer
        self._opener, self._closer = tokenizer.encode("").ids
        self._space = tokenizer.token_to_id("▁")
        self._word = lru_cache(50_000)(self._encode_word)

    def encode(self, words: Sequence[str]) -> EncodedWords:
        encoded = EncodedWords([], [], [])
        for pieces, features in map(self._word, words):
            encoded.firsts.append(len(encoded.ids))
            encoded.ids.extend(pieces)
            encoded.features.extend([features] * len(pieces))
        return encoded

    def encode_pair(self, first: str, second: str) -> EncodedWords:
        """Two sentences as plain text, as the base was taught entailment. Long ones are cut."""
        one, other = (self._pieces(text)[:_MOST_PAIR_PIECES] for text in (first, second))
        ids = [self._opener, *one, self._closer, *other, self._closer]
        return EncodedWords(ids, [_NO_FEATURES] * len(ids), [0])

    def _pieces(self, text: str) -> list[int]:
        if text in _CLOSING and (piece := self._tokenizer.token_to_id(text)) is not None:
            return [piece]
        ids = self._tokenizer.encode(text, add_special_tokens=False).ids
        return [piece for piece in ids if piece != self._space]

    def _encode_word(self, word: str) -> tuple[list[int], tuple[int, ...]]:
        style = next((mark for mark in (LINK, EMPHASIS) if word.startswith(mark)), "")
        word = unmarked(word)
        if word in OPENERS or word in CLOSERS.values():
            pieces = [self._opener if word in OPENERS else self._closer]
        else:
            pieces = self._pieces(_STAND_INS.get(word, word[:60])) or [self._closer]
        if len(pieces) > _MOST_PIECES:
            pieces = [*pieces[: _MOST_PIECES - 1], pieces[-1]]
        ending = _ENDING.search(word[2:])
        names = _shape(word), style, "vowel" * (word[:1] in "aeiouAEIOU"), ending and ending[0]
        return pieces, tuple(FEATURES.index(name or "none") for name in names)


def _shape(word: str) -> str:
    if word.startswith("<") and len(word) > 1:
        return word
    letters = word.replace("'", "").replace("-", "")
    if not letters.isalpha():
        return "identifier" if len(word) > 1 or word.isdigit() else "punctuation"
    if letters.islower():
        return "lower"
    if len(letters) == 1 or letters[1:].islower():
        return "capital"
    return "upper" if letters.isupper() else "identifier"
