"""A page as checks see it, and what they find there."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from coherlint.document import Block, Document, Edit, Section, Sentence, Span
from coherlint.scoring.page import PageScores


class Repair(NamedTuple):
    """A fix as a rule proposes it, before it is tried."""

    title: str
    edits: tuple[Edit, ...]
    safe: bool = False
    """No model proposed it, and it cannot change the meaning."""
    order: tuple[Span, ...] = ()
    """For edits that move sentences, those sentences in their new order."""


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
    related: Span | None = None
    repair: Repair | None = None
    exemption: str = ""
    """Why the check has nothing to say here."""
    rule: str = ""
    exact: bool = True
    """The pipeline sets this and `rule`, from the check that found it."""


@dataclass(slots=True, eq=False, repr=False)
class PageSentence:
    """A sentence in its place. `before` and `after` stay within the section."""

    index: int
    sentence: Sentence
    block: Block
    section: Section
    before: "PageSentence | None" = None
    after: "PageSentence | None" = None

    @property
    def text(self) -> str:
        return self.sentence.text

    @property
    def opens_block(self) -> bool:
        return self.sentence is self.block.sentences[0]

    @property
    def closes_block(self) -> bool:
        return self.sentence is self.block.sentences[-1]


class Page:
    def __init__(self, document: Document, filename: str, scores: PageScores | None = None) -> None:
        self.document, self.filename, self.scores = document, filename, scores or PageScores()

    @cached_property
    def sentences(self) -> list[PageSentence]:
        """The English sentences. The scores have the same indices."""
        found: list[PageSentence] = []
        for section in self.document.sections:
            before = None
            for block in section.english_blocks:
                for sentence in block.sentences:
                    found.append(PageSentence(len(found), sentence, block, section, before))
                    if before:
                        before.after = found[-1]
                    before = found[-1]
        return found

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
