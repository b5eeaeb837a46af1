"""Sentence vectors: the sum of a learnt vector for each word piece."""

import io
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from coherlint.document.memo import memoised
from coherlint.regex import regex

if TYPE_CHECKING:
    from tokenizers import Tokenizer

Matrix = NDArray[np.floating[Any]]
PieceSets = tuple[frozenset[int], ...]
OPENING_COLUMNS, OPENING_STEP = 3, 1 / 32
"""A row ends with log odds that its sentence opens a paragraph, in steps of this size.

They are for the piece as the sentence's first, as its second, and anywhere in it.
"""
_LONGEST, _MATCHES = 1000, 1024
_TELLING = 200
"""A piece with a shorter vector says less about its topic, and makes a weaker match."""
_NO_TOPIC = regex(r"\b[a-z]+://\S+|(?<=[a-z])(?=[A-Z])")
"""Addresses, and the seams of names in camel case."""
_CODE = regex(r"`[^`]*`")


class _Sentence(NamedTuple):
    vector: NDArray[np.int32]
    opening: float
    pieces: frozenset[int]


class SentenceVectors:
    def __init__(self, table: bytes, tokenizer: "Tokenizer") -> None:
        self._table, self._tokenizer = np.load(io.BytesIO(table), allow_pickle=False), tokenizer
        if self._table.ndim != 2 or len(self._table) < tokenizer.get_vocab_size():
            raise ValueError("its vectors do not fit its tokenizer")
        self._sentence = memoised(self._encode)
        self._sizes = np.sqrt(
            np.einsum("ij,ij->i", *[self._table[:, :-OPENING_COLUMNS]] * 2, dtype=np.float32)
        )
        self.piece_match = lru_cache(_MATCHES)(self._piece_match)

    def of(self, texts: Sequence[str]) -> Matrix:
        """A row for each text. A long row is one with much to say about its topic."""
        return np.array([self._sentence(text[:_LONGEST]).vector for text in texts], np.float64)

    def opening_odds(self, text: str) -> float:
        """Log odds that it is the first sentence of a paragraph, less a constant."""
        return self._sentence(text[:_LONGEST]).opening

    def cosine(self, one: str, other: str) -> float:
        return float(unit(self.of([one, other])).prod(0).sum())

    def piece_sets(self, texts: Iterable[str]) -> PieceSets:
        return tuple([self._sentence(text[:_LONGEST]).pieces for text in texts])

    def word_match(self, texts: Iterable[str], others: Iterable[str]) -> float:
        return self.piece_match(self.piece_sets(texts), self.piece_sets(others))

    def _piece_match(self, texts: PieceSets, others: PieceSets) -> float:
        """The mean cosine of each piece with the nearest of `others`. Telling pieces count more.

        A sum of vectors can be near another for its style alone, while none of its words is.
        """
        pieces = [np.array(sorted(frozenset().union(*some)), np.intp) for some in (texts, others)]
        if not all(map(len, pieces)):
            return 0.0
        own, other = (self._table[some, :-OPENING_COLUMNS].astype(np.float32) for some in pieces)
        sizes, other_sizes = (self._sizes[some] + 1e-6 for some in pieces)
        # The products are whole numbers, and so the same however they are summed.
        # A product with `@` would wake the threads of BLAS, which costs far more than it saves.
        nearest = (np.einsum("ik,jk->ij", own, other) / np.maximum(other_sizes, _TELLING)).max(1)
        return float((nearest * sizes).sum() / (sizes * sizes).sum())

    def topic_pieces(self, text: str) -> list[int]:
        """The pieces whose vectors add up to the text's."""
        return self._pieces(_NO_TOPIC.sub(" ", text[:_LONGEST]))

    def _encode(self, text: str) -> _Sentence:
        pieces = self.topic_pieces(text)
        vector = self._table[pieces, :-OPENING_COLUMNS].sum(0, np.int32)
        prose = self._pieces(_CODE.sub("", text)) if "`" in text else pieces
        rows, columns = opening_cells(prose)
        odds = self._table[rows, [column - OPENING_COLUMNS for column in columns]]
        return _Sentence(vector, OPENING_STEP * int(odds.sum()), frozenset(pieces))

    def _pieces(self, text: str) -> list[int]:
        ids: list[int] = self._tokenizer.encode(text, add_special_tokens=False).ids
        return ids


def opening_cells(pieces: Sequence[int]) -> tuple[list[int], list[int]]:
    """The rows, and the opening column in each, that add up to a sentence's odds."""
    firsts, anywhere = pieces[:2], sorted(set(pieces[:40]))
    return [*firsts, *anywhere], [*range(len(firsts)), *[2] * len(anywhere)]


def unit(vectors: Matrix) -> Matrix:
    """Each row at length 1, unless it is all zeros."""
    scaled: Matrix = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-6)
    return scaled
