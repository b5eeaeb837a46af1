"""The `duplicate` rule."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from coherlint.results import Finding
from coherlint.rules.page import Candidate, Page
from coherlint.rules.rule import Check, Confirm, Needs, ReadPage, Rule
from coherlint.rules.word_edits import place_of

_FEWEST_WORDS = 12
_LIKENESS = 0.7
"""The share of their pairs of neighbouring words that two copies have in common."""
_HASHES, _BANDS = 80, 20
_MOST_COMPARED = 30


def _paragraphs(page: Page) -> Iterator[Candidate]:
    for s in page.sentences:
        if s.opens_block and s.listing != "licence":
            candidate = page.candidate(range(s.index, s.index + len(s.block.sentences)))
            if candidate.text.count(" ") + 1 >= _FEWEST_WORDS:
                candidate.window, candidate.fact = candidate.span, str(s.section.start)
                yield candidate


def _word_pairs(text: str) -> set[str]:
    return {f"{a} {b}" for a, b in pairwise(re.findall(r"\w+", text.lower()))}


class _Index:
    """Holds the first copy of each paragraph. MinHash finds the few that are worth comparing."""

    def __init__(self) -> None:
        from rensa import RMinHash, RMinHashLSH

        self._index = RMinHashLSH(_LIKENESS, _HASHES, _BANDS)
        self._paragraphs: list[tuple[Path, Finding, str]] = []
        self._sketches: list[RMinHash] = []

    def confirm(self, path: Path, finding: Finding, section: str) -> Finding | None:
        from rensa import RMinHash

        pairs, sketch = _word_pairs(finding.text), RMinHash(_HASHES, 0)
        sketch.update(list(pairs))
        numbers = self._index.query(sketch)[: 10 * _MOST_COMPARED]
        if len(numbers) > _MOST_COMPARED:
            numbers.sort(key=lambda number: -sketch.jaccard(self._sketches[number]))
        for number in sorted(numbers[:_MOST_COMPARED]):
            other_path, other, other_section = self._paragraphs[number]
            others = _word_pairs(other.text)
            if len(pairs & others) > _LIKENESS * len(pairs | others):
                if (path, section) == (other_path, other_section):
                    return None  # that is for `repeated`
                return _as_copy(
                    finding, other, None if other_path == path else other_path.as_posix()
                )
        self._index.insert(len(self._paragraphs), sketch)
        self._paragraphs.append((path, finding, section))
        self._sketches.append(sketch)
        return None


def _as_copy(finding: Finding, original: Finding, path: str | None) -> Finding:
    place = (
        f"in {path}:{original.start.line}" if path else place_of(original.start.line, original.cell)
    )
    verb = "also stands" if finding.text == original.text else "is nearly the same as the one"
    return replace(
        finding,
        message=f"This paragraph {verb} {place}.",
        related=original.range,
        related_path=path,
    )


def _join(read_page: ReadPage) -> Confirm:
    return _Index().confirm


RULE = Rule(
    name="duplicate",
    message="This paragraph also stands elsewhere.",
    advice="Keep one copy, and link to it or include it from the other place.",
    what="A paragraph that also stands, nearly or exactly, in another section or file.",
    exactly="A paragraph that also stands, nearly or exactly, in another section or file",
    why="The next edit mends one copy and leaves the other wrong.",
    example="# Linux\n\nThe agent keeps its keys in a folder that only its own user can read.\n\n"
    "# macOS\n\nThe agent keeps its keys in a folder that only its own user can read.",
    fixed=(
        "# Linux and macOS\n\nThe agent keeps its keys in a folder that only its own user can read."
    ),
    checks=(Check(_paragraphs, Needs.OTHER_PAGES),),
    join=_join,
    default=False,
)
