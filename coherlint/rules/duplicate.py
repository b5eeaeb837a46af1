"""The `duplicate` rule."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Generic, NamedTuple, TypeVar

from coherlint.document import Document, Range
from coherlint.index.facts import Fact
from coherlint.index.project import Index, Project, query
from coherlint.rules.candidate import PLACE, Candidate, Elsewhere
from coherlint.rules.page import Page
from coherlint.rules.rule import Check, Rule, Scope

T = TypeVar("T")
_FEWEST_WORDS = 12
_LIKENESS = 0.7
"""The share of their pairs of neighbouring words that two copies have in common."""
_HASHES, _BANDS = 80, 20
_MOST_COMPARED = 30


class _Paragraph(NamedTuple):
    text: str
    range: Range


class _Copies(Generic[T]):
    """Texts in order, each with its place. MinHash finds the few that are worth comparing."""

    def __init__(self) -> None:
        from rensa import RMinHash, RMinHashLSH

        self._index = RMinHashLSH(_LIKENESS, _HASHES, _BANDS)
        self._texts: list[tuple[str, T]] = []
        self._sketches: list[RMinHash] = []

    def first_like(self, text: str, add_at: T | None = None) -> tuple[str, T] | None:
        """With `add_at`, a text that is like none is added with this place."""
        from rensa import RMinHash

        pairs, sketch = _word_pairs(text), RMinHash(_HASHES, 0)
        sketch.update(list(pairs))
        numbers: list[int] = sorted(self._index.query(sketch))[: 10 * _MOST_COMPARED]
        if len(numbers) > _MOST_COMPARED:
            numbers.sort(key=lambda number: -sketch.jaccard(self._sketches[number]))
        for number in sorted(numbers[:_MOST_COMPARED]):
            others = _word_pairs(self._texts[number][0])
            if len(pairs & others) > _LIKENESS * len(pairs | others):
                return self._texts[number]
        if add_at is not None:
            self._index.insert(len(self._texts), sketch)
            self._texts.append((text, add_at))
            self._sketches.append(sketch)
        return None


def _word_pairs(text: str) -> set[str]:
    return {f"{a} {b}" for a, b in pairwise(re.findall(r"\w+", text.lower()))}


def _paragraphs(page: Page) -> Iterator[Candidate]:
    for run in page.paragraphs:
        if page.sentences[run.start].listing != "licence":
            candidate = page.candidate(run)
            if candidate.text.count(" ") + 1 >= _FEWEST_WORDS:
                yield replace(candidate, window=candidate.span, lowers_scores_of=frozenset())


def _with_originals(page: Page) -> list[tuple[Candidate, Candidate | None]]:
    """Each paragraph, with an earlier one on its page that it copies."""
    return page.document.derived.get(_with_originals, lambda: [*_compared(page)])


def _compared(page: Page) -> Iterator[tuple[Candidate, Candidate | None]]:
    copies = _Copies[Candidate]()
    for paragraph in page.in_each_section(_paragraphs):
        found = copies.first_like(paragraph.text, paragraph)
        yield paragraph, found[1] if found else None


def _within_page(page: Page) -> Iterator[Candidate]:
    """A copy in the same section is for `repeated`."""
    for copy, original in _with_originals(page):
        if (
            original
            and len({id(page.sentences[c.sentences[0]].section) for c in (copy, original)}) > 1
        ):
            yield replace(_as_copy(copy, original.text), related=original.span)


def _across_pages(page: Page, project: Project) -> Iterator[Candidate]:
    for copy, original in _with_originals(page):
        if not original and (found := project.ask(_earlier_copy, copy.text)):
            yield replace(_as_copy(copy, found[0]), elsewhere=found[1])


def _as_copy(copy: Candidate, original: str) -> Candidate:
    verb = "also stands" if copy.text == original else "is nearly the same as the one"
    return replace(copy, message=f"This paragraph {verb} {PLACE}.")


def _page_paragraphs(document: Document) -> list[_Paragraph]:
    found = _paragraphs(Page(document, ""))
    return [_Paragraph(each.text, document.source.range(*each.span)) for each in found]


_PARAGRAPHS = Fact(_page_paragraphs, is_common=False)


def _first_copies(index: Index) -> _Copies[Elsewhere]:
    copies = _Copies[Elsewhere]()
    for page, paragraphs in index.facts(_PARAGRAPHS, index.ranks()).items():
        for text, place in paragraphs:
            copies.first_like(text, Elsewhere(page, place))
    return copies


@query
def _earlier_copy(index: Index, page: str, text: str) -> tuple[str, Elsewhere] | None:
    found, ranks = index.derived(_first_copies).first_like(text), index.ranks()
    return found if found and ranks[found[1].page] < ranks.get(page, len(ranks)) else None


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
    checks=(Check(_within_page), Check(_across_pages, Scope.PROJECT)),
    default=False,
)
