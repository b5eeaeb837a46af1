"""Model-written training text, of kinds that the open corpora lack."""

import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from coherlint_trainer.files import read_rows

PROSE = Path(__file__).with_name("prose.jsonl.xz")
"""Essays, letters, reports and articles, in the layout of a corpus file."""
ESSAYS = Path(__file__).with_name("essays.jsonl.xz")
"""Well ordered, in the rough English of learners. Only the page's score is fitted on them."""
SUMMARIES = Path(__file__).with_name("summaries.jsonl.xz")
"""A `good` and a `poor` summary of one event. These too only fit the score."""
_ENDINGS = Path(__file__).with_name("endings.jsonl.xz")
"""It names a story by its digest, and holds none of the story's own sentences."""


def digest(sentences: Iterable[str]) -> str:
    return hashlib.sha256(" ".join(sentences).encode()).hexdigest()[:10]


def endings_of(opening: Iterable[str]) -> tuple[str, str] | None:
    """A last sentence that follows from a story's other sentences, and one that does not."""
    return _endings().get(digest(opening))


@cache
def _endings() -> dict[str, tuple[str, str]]:
    return {row["story"]: (row["right"], row["wrong"]) for row in read_rows(_ENDINGS)}
