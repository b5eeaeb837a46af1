"""A page's sections as a model is given them, and their scores beside the page's sentences."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, islice
from statistics import fmean
from typing import NamedTuple, Self

from coherlint.document import Document
from coherlint.models.adapters.base import (
    Output,
    Request,
    Run,
    Scores,
    SectionText,
    Verdict,
    Window,
    order_score,
)
from coherlint.models.encoder_text import heading_words, sentence_words
from coherlint.models.passages import PARAGRAPH, MarkedSentence, section_units
from coherlint.scoring.slips import Slip
from coherlint.scoring.vocabulary import page_bias, units_bias


class Partner(NamedTuple):
    """The earlier sentence that another one most likely repeats or contradicts."""

    log_odds: float
    sentence: int


@dataclass
class PageScores:
    """Indices count the page's English sentences."""

    verdicts: dict[int, Verdict] = field(default_factory=dict)
    windows: list[Window] = field(default_factory=list)
    score: float | None = None
    """None if no section has a window."""
    slips: dict[int, Slip] | None = None
    """None from a model that does not tag words."""
    headings: dict[int, Verdict] = field(default_factory=dict)
    """By the index of a section's first sentence, from a model that judges headings."""
    partners: dict[int, Partner] = field(default_factory=dict)
    section_score: Callable[[int], float | None] = lambda number: None
    """That of one English section, as if it were the page."""
    topic_score: Callable[[range], float] = lambda run: 1.0
    """The chance that a paragraph belongs in its section."""
    order_score: Callable[[range], float] = lambda run: 1.0
    """The chance that a run of sentences is in order."""
    windows_judged: Callable[[Iterable[int]], bool] = lambda sentences: True
    """Whether a window of these sentences can be at fault."""

    @classmethod
    def of(cls, scored: Sequence[Scores], slips: dict[int, Slip] | None = None) -> Self:
        page = cls(slips=slips)
        starts = accumulate((len(scores.sentences) for scores in scored), initial=0)
        for start, scores in zip(starts, scored, strict=False):
            page.verdicts.update(enumerate(scores.sentences, start))
            page.windows += (Window(tuple(start + at for at in w), x) for w, x in scores.windows)
            page.headings |= {start: scores.heading} if scores.heading else {}
        if counted := [scores for scores in scored if scores.windows]:
            page.score = fmean([s.overall for s in counted], [len(s.sentences) for s in counted])
        page.section_score = lambda at: scored[at].overall if scored[at].windows else None
        page.order_score = lambda run: order_score([page.verdicts[at] for at in run])
        return page


def section_texts(document: Document) -> list[SectionText]:
    sections = document.english_sections
    units = [*map(section_units, sections)]
    bias = iter(page_bias(sections, units))
    return [
        SectionText(
            section.title,
            own,
            [*islice(bias, len(own))],
            heading_words(section),
            [sentence_words(s) for block in section.english_blocks for s in block.sentences],
        )
        for section, own in zip(sections, units, strict=True)
    ]


def list_units(sentences: Sequence[str]) -> list[MarkedSentence]:
    if isinstance(sentences, str):
        raise TypeError("each document must be a list of sentences, not one string")
    texts = (" ".join(s.encode(errors="replace").decode().split()) for s in sentences)
    return [MarkedSentence(t, "" if at else PARAGRAPH) for at, t in enumerate(filter(None, texts))]


def lone_section(heading: str, units: Sequence[MarkedSentence]) -> SectionText:
    """A section that is a whole page."""
    return SectionText(heading, units, units_bias([(heading, units)]))


def in_groups(run: Callable[[list[Request]], list[Output]]) -> Run:
    def answer(groups: Sequence[Sequence[Request]]) -> list[list[Output]]:
        outputs = iter(run([request for group in groups for request in group]))
        return [[next(outputs) for _ in group] for group in groups]

    return answer
