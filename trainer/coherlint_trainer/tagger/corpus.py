"""Sentences and real slips, as the words that the tagger reads."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from coherlint.document import Document
from coherlint.models.tagger_text import FEWEST_WORDS, MOST_WORDS, tagger_words
from coherlint.readers import read
from coherlint_trainer.data import (
    find_data,
    general_file,
    general_split,
    general_text,
    readable_name,
)
from coherlint_trainer.files import Row, read_rows
from coherlint_trainer.tagger.pairs import LabelledPair
from coherlint_trainer.tagger.reviews import SLIP, SOUND, review_of

DOCS = "docs"


class Slip(NamedTuple):
    """In `words`, a writer put `right` in the place of the words from `start` to `stop`."""

    words: list[str]
    start: int
    stop: int
    right: list[str]
    kind: str

    @property
    def repaired(self) -> list[str]:
        return [*self.words[: self.start], *self.right, *self.words[self.stop :]]


class Corpus(NamedTuple):
    sentences: Mapping[str, list[list[str]]]
    """By source, in the order of their pages."""
    slips: list[Slip]
    """Those that maintainers repaired."""
    pairs: Sequence[LabelledPair] = ()


def sentence_words(document: Document) -> Iterator[list[str]]:
    for block in document.blocks:
        for sentence in block.sentences if block.english else ():
            if FEWEST_WORDS <= len(sentence.words) <= MOST_WORDS:
                yield tagger_words(sentence, block)


def docs_sentences(row: Row) -> list[str]:
    """A page's sentences, each as its words joined by spaces."""
    return [*map(" ".join, sentence_words(read(row["markdown"], readable_name(row["id"]))))]


def general_sentences(data: Path, source: str, most: int) -> Iterator[str]:
    """The first sentences of a source, less the texts that every recipe holds out."""
    path = general_file(data, source)
    for row in read_rows(path, id=str):
        if most > 0 and not general_split(row["id"]):
            for words in sentence_words(read(general_text(row, path), "page.txt")):
                most -= 1
                yield " ".join(words)


def real_slips(data: Path) -> Iterator[tuple[str, Slip]]:
    """Each slip of the train split with its project, if the repair is within one sentence."""
    path = find_data(data, "docs/slips-train")
    fields = dict.fromkeys(("project", "kind", "before", "after"), str)
    for row in read_rows(path, **fields) if path else ():
        before, after = ([*sentence_words(read(row[side]))] for side in ("before", "after"))
        changed = [(a, b) for a, b in zip(before, after, strict=False) if a != b]
        if len(before) == len(after) and len(changed) == 1:
            ((wrong, right),) = changed
            start = _shared(wrong, right)
            tail = _shared(wrong[start:][::-1], right[start:][::-1])
            repair = right[start : len(right) - tail]
            yield row["project"], Slip(wrong, start, len(wrong) - tail, repair, row["kind"])


def apply_reviews(
    sentences: Iterable[list[str]],
) -> tuple[list[list[str]], list[Slip], list[list[str]]]:
    """The sentences with their known slips repaired, those slips, and the hard negatives."""
    mended, slips, hard = [], [], []
    for words in sentences:
        if (review := review_of(words)) is None:
            mended.append(words)
        elif review.verdict == SOUND:
            mended.append(words)
            hard.append(words)
        elif review.verdict == SLIP:
            slips.append(Slip(words, review.start, review.stop, [*(review.right or ())], SLIP))
            mended.append(slips[-1].repaired)
    return mended, slips, hard


def _shared(one: list[str], other: list[str]) -> int:
    return len(os.path.commonprefix([one, other]))  # noqa: RUF071 they are not paths
