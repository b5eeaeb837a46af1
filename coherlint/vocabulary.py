"""A project's own words and phrases, and where they stand in a text."""

import hashlib
import json
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from coherlint.document.prose import split_words
from coherlint.english.function_words import FUNCTION_WORDS, SMALL
from coherlint.regex import regex

_STRAIGHT = str.maketrans("‘’“”‐‑`", "''\"\"-- ")
_ENDINGS = (
    (regex(r"(.+)'s"), r"\1"),
    (regex(r"(.+)s"), r"\1"),
    (regex(r"(.+(?:[osxz]|[cs]h))es"), r"\1"),
    (regex(r"(.+)ies"), r"\1y"),
)
_NO_NOUNS = FUNCTION_WORDS | SMALL
"""With an ending, one of these is another word: "it" does not accept "its"."""


@dataclass(slots=True)
class _Node:
    """In a tree of phrases, whose branches are words in lower case."""

    next: dict[str, "_Node"] = field(default_factory=dict)
    spellings: list[list[str]] = field(default_factory=list)
    """Of the phrases that end here."""


class Vocabulary(tuple[str, ...]):
    """The phrases as they were given. A memo hashes them for each section, so the hash is kept."""

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self).encode()).hexdigest()

    def places(self, words: Sequence[str], in_exact_case: bool = False) -> Iterator[range]:
        """Where a phrase stands among some words, also as a plural or a possessive.

        A word that is accepted in lower case may have capitals. With `in_exact_case` it may have
        only that of the first word of a sentence.
        """
        for start in range(len(words)):
            node: _Node | None = self._tree
            for at in range(start, len(words)):
                if node is None:
                    break
                for last in _stems(words[at], is_alone=at == start):
                    end = node.next.get(last.lower())
                    if end and any(
                        _is_spelt([*words[start:at], last], own, in_exact_case, start == 0)
                        for own in end.spellings
                    ):
                        yield range(start, at + 1)
                        break
                node = node.next.get(words[at].lower())

    @cached_property
    def _hash(self) -> int:
        return hash(tuple(self))

    @cached_property
    def _tree(self) -> _Node:
        root = _Node()
        for words in map(words_of, self):
            node = root
            for word in words:
                node = node.next.setdefault(word.lower(), _Node())
            node.spellings.append(words)
        return root


def vocabulary(phrases: Iterable[str]) -> Vocabulary:
    """Equal lists give the same object, so that each is indexed once."""
    return phrases if isinstance(phrases, Vocabulary) else _shared(tuple(phrases))


def words_of(text: str) -> list[str]:
    """With each punctuation mark as a word, and with straight quotes."""
    plain = text.replace("`", " ") if text.isascii() else text.translate(_STRAIGHT)
    return [word for word, _ in split_words(unicodedata.normalize("NFC", plain))]


@lru_cache(32)
def _shared(phrases: tuple[str, ...]) -> Vocabulary:
    return Vocabulary(dict.fromkeys(" ".join(phrase.split()) for phrase in phrases))


def _stems(word: str, is_alone: bool) -> Iterator[str]:
    yield word
    for ending, stem in _ENDINGS if word.endswith("s") else ():
        if found := ending.fullmatch(word):
            bare = found.expand(stem)
            if not is_alone or (
                len(bare) > 1 and (bare.isupper() or bare.lower() not in _NO_NOUNS)
            ):
                yield bare


def _is_spelt(words: list[str], phrase: list[str], in_exact_case: bool, opens: bool) -> bool:
    """For words that differ from the phrase's in case at most."""
    if not in_exact_case:
        return all(own == word or own.islower() for word, own in zip(words, phrase, strict=True))
    is_opening = opens and phrase[0].islower() and words[0] == phrase[0].capitalize()
    return (words[0] == phrase[0] or is_opening) and words[1:] == phrase[1:]
