"""A page as checks see it, and what they find there."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from coherlint.document import Block, Document, Edit, Section, Sentence, Span, Word
from coherlint.document.listings import Listing, listing_kind
from coherlint.document.neighbours import are_neighbours
from coherlint.scoring.sections import PageScores
from coherlint.scoring.slips import Slip

if TYPE_CHECKING:
    from coherlint.models.vectors import Matrix, SentenceVectors

CODE = "\ufffc"
LONGEST_SENTENCE = 3000
"""Anything longer is data, and each finding in it would repeat all of it."""
_NOT_WORDS = re.compile(r"`[^`]*`|\b(?:https?|ftp)://\S*[^\s.,;:!?)\]>\"']")


class Repair(NamedTuple):
    """A fix as a rule proposes it, before it is tried."""

    title: str
    edits: tuple[Edit, ...]
    safe: bool = False
    """Whether it is on the list in `safe_edits.py`."""
    renames: bool = False
    """Whether the fault is a name in inline code, which the edit replaces whole."""


@dataclass(slots=True)
class Candidate:
    """A possible finding, before exemptions, thresholds, merging and suppression."""

    span: Span
    text: str
    window: Span
    sentences: range = range(0)
    """Indices into `Page.sentences`. Empty for a fault outside the prose, such as a heading."""
    disturbs: frozenset[int] = frozenset()
    """The sentences whose scores such a fault lowers."""
    message: str = ""
    score: float = 0.0
    focus: Span | None = None
    related: Span | None = None
    repair: Repair | None = None
    fact: str | None = None
    """What to look up in other pages."""
    exemption: str = ""
    """Why the check has nothing to say here."""
    outranks: bool = False
    """Whether it goes before the model's candidates on its own sentences, whatever their scores."""
    rule: str = ""
    threshold: str = ""
    """The name of the threshold that its score must be below. The pipeline sets this and `rule`."""

    @property
    def exact(self) -> bool:
        return not self.threshold


@dataclass(slots=True, eq=False, repr=False)
class PageSentence:
    """A sentence in its place. `before` and `after` stay within the section."""

    index: int
    sentence: Sentence
    block: Block
    section: Section
    listing: Listing | None
    before: "PageSentence | None" = None
    after: "PageSentence | None" = None
    _word_starts: list[int] | None = None

    @property
    def text(self) -> str:
        return self.sentence.text

    @property
    def prose(self) -> str:
        """The text, with each character of code and URLs replaced by `CODE`."""
        text = self.sentence.text
        return (
            _NOT_WORDS.sub(lambda m: CODE * len(m[0]), text)
            if "`" in text or "://" in text
            else text
        )

    def words_between(self, start: int, end: int) -> list[Word]:
        """The words that a stretch of the text touches."""
        words = self.sentence.words
        if self._word_starts is None:
            self._word_starts, at = [], 0
            for word in words:
                at += self.text[at : at + 1] == " "
                self._word_starts.append(at)
                at += len(word.text)
        first = max(0, bisect_right(self._word_starts, start) - 1)
        return words[first : max(first + 1, bisect_left(self._word_starts, end))]

    @property
    def opens_block(self) -> bool:
        return self.sentence is self.block.sentences[0]

    @property
    def closes_block(self) -> bool:
        return self.sentence is self.block.sentences[-1]


class Hit(NamedTuple):
    """A match of a pattern in a sentence's `prose`."""

    sentence: PageSentence
    match: re.Match[str]
    base: int
    """Where the sentence starts in the text that was searched."""

    def words(self, group: int | str = 0) -> list[Word]:
        start, end = self.match.span(group)
        return self.sentence.words_between(start - self.base, end - self.base)

    def span(self, group: int | str = 0) -> Span:
        words = self.words(group)
        return Span(words[0].start, words[-1].end)

    @property
    def before(self) -> str:
        """Up to 80 characters of the sentence."""
        start = self.match.start()
        return self.match.string[max(self.base, start - 80) : start]

    @property
    def after(self) -> str:
        return self.match.string[self.match.end() : self.match.end() + 80].partition("\n")[0]


class Page:
    def __init__(
        self,
        document: Document,
        filename: str,
        scores: PageScores | None = None,
        previous: Document | None = None,
        vectors: Callable[[], "SentenceVectors"] | None = None,
    ) -> None:
        self.document, self.filename, self.scores = document, filename, scores or PageScores()
        self.vectors = vectors
        """Loads the model's sentence vectors, which is slow. None if it has none."""
        self.previous: Page | None = Page(previous, filename, vectors=vectors) if previous else None
        """The page before the edit that is being checked."""
        self._matches: dict[re.Pattern[str], set[str]] = {}

    @property
    def slips(self) -> dict[int, Slip] | None:
        """By the sentence's index. None if no model has tagged the words."""
        return self.scores.slips

    @cached_property
    def sentences(self) -> list[PageSentence]:
        """The English sentences. The scores have the same indices."""
        found: list[PageSentence] = []
        for section in self.document.sections:
            before, listing = None, listing_kind(section)
            for block in section.english_blocks:
                for sentence in block.sentences:
                    found.append(
                        PageSentence(len(found), sentence, block, section, listing, before)
                    )
                    if before:
                        before.after = found[-1]
                    before = found[-1]
        return found

    @cached_property
    def unit_vectors(self) -> "Matrix | None":
        """A row for each sentence."""
        if not (self.vectors and self.sentences):
            return None
        from coherlint.models.vectors import unit

        return unit(self.vectors().of([s.text for s in self.sentences]))

    @cached_property
    def lower_case(self) -> str:
        """Each sentence after a line break."""
        return "".join(f"\n{s.text}" for s in self.sentences).lower()

    def all_matches(self, pattern: re.Pattern[str]) -> set[str]:
        """In the whole source. It is searched once, however many candidates ask."""
        if pattern not in self._matches:
            self._matches[pattern] = set(pattern.findall(self.document.source.text))
        return self._matches[pattern]

    @cached_property
    def paragraphs(self) -> list[range]:
        """The sentences of each block."""
        firsts = (s for s in self.sentences if s.opens_block)
        return [range(s.index, s.index + len(s.block.sentences)) for s in firsts]

    def search(self, pattern: re.Pattern[str]) -> Iterator[Hit]:
        """Search every sentence's `prose` at once. Each is one line of the searched text."""
        text, starts = self._prose
        for match in pattern.finditer(text):
            index = bisect_right(starts, match.start()) - 1
            if starts[index + 1] - starts[index] <= LONGEST_SENTENCE:
                yield Hit(self.sentences[index], match, starts[index])

    def search_neighbours(self, pattern: re.Pattern[str]) -> Iterator[Hit]:
        """Like `search`, for words that are at fault only if they stand side by side."""
        text = self.document.source.text
        return (hit for hit in self.search(pattern) if are_neighbours(hit.words(), text))

    def sentence_at(self, offset: int) -> PageSentence | None:
        before = bisect_right(self.sentences, offset, key=lambda s: s.sentence.start)
        found = self.sentences[before - 1] if before else None
        return found if found and offset < found.sentence.end else None

    def source(self, span: Span) -> str:
        return self.document.source.text[span.start : span.end]

    def at_words(self, focus: Span, message: str) -> Candidate:
        """A candidate on some words, which covers their sentence if they stand in one."""
        if (s := self.sentence_at(focus.start)) and len(s.text) < LONGEST_SENTENCE:
            candidate = self.candidate(s.index, message)
            candidate.focus, candidate.disturbs = focus, frozenset()
            return candidate
        return Candidate(
            focus, " ".join(self.source(focus).split()), focus, message=message, focus=focus
        )

    def at_wrong_words(self, focus: Span, message: str) -> Candidate:
        """Like `at_words`, for a fault that also lowers the model's score for its sentence."""
        candidate = self.at_words(focus, message)
        candidate.disturbs = frozenset(candidate.sentences)
        return candidate

    @cached_property
    def _prose(self) -> tuple[str, list[int]]:
        lines = [s.prose for s in self.sentences]
        return "\n".join(lines), [0, *accumulate(len(line) + 1 for line in lines)]

    def span(self, run: range) -> Span:
        return Span(self.sentences[run[0]].sentence.start, self.sentences[run[-1]].sentence.end)

    def with_neighbours(self, run: range) -> range:
        first, last = self.sentences[run[0]], self.sentences[run[-1]]
        return range((first.before or first).index, (last.after or last).index + 1)

    def candidate(self, at: int | range, message: str = "", score: float = 0.0) -> Candidate:
        """A candidate on one sentence, or on a run of them."""
        run = range(at, at + 1) if isinstance(at, int) else at
        around = self.with_neighbours(run)
        text = " ".join(self.sentences[index].text for index in run)
        window = self.span(around if len(run) == 1 else run)
        return Candidate(self.span(run), text, window, run, frozenset(around), message, score)

    def classified_as(self, fault: str) -> list[Candidate]:
        """A candidate for each sentence whose likeliest fault, to the model, is this one."""
        verdicts = self.scores.verdicts.items()
        return [self.candidate(at, score=v.score) for at, v in verdicts if v.fault == fault]
