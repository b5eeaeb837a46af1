"""Score a whole document, and keep each score beside its sentence."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from coherlint.reading import Block, Document, Section, Sentence
from coherlint.scoring.kinds import Kind, Output, PassageKind, Request, Scores, Verdict, Window
from coherlint.scoring.passages import PARAGRAPH, Unit, section_units
from coherlint.scoring.scorer import Progress, Scorer
from coherlint.scoring.vocabulary import page_shifts

_LIST_CHARS = 1400
"""A list of sentences is not rescored after each edit, so it can have more context than a page."""


@dataclass(frozen=True, slots=True)
class ScoredSentence:
    sentence: Sentence
    block: Block
    verdict: Verdict


@dataclass(frozen=True)
class ScoredSection:
    """A section's English sentences. `units` and the windows' indices run beside `sentences`."""

    section: Section
    units: list[Unit]
    sentences: list[ScoredSentence]
    windows: list[Window]
    score: float


def score_sections(
    document: Document, scorer: Scorer, progress: Progress | None = None
) -> list[ScoredSection]:
    plans = [
        (section, units, scorer.kind.requests(section.heading, units, quick=True))
        for section in document.sections
        if (units := section_units(section))
    ]
    outputs = iter(scorer.run([r for *_, requests in plans for r in requests], progress))
    scored = []
    shifted = page_shifts([section for section, *_ in plans])
    for (section, units, requests), shifts in zip(plans, shifted, strict=True):
        scores = scorer.kind.assemble(units, [next(outputs) for _ in requests], shifts)
        read = [(s, block) for block in section.blocks if block.english for s in block.sentences]
        sentences = [ScoredSentence(*at, v) for at, v in zip(read, scores.sentences, strict=True)]
        scored.append(ScoredSection(section, units, sentences, scores.windows, scores.overall))
    return scored


def score_lists(
    kind: Kind, run: Callable[[list[Request]], list[Output]], documents: Iterable[Sequence[str]]
) -> list[Scores]:
    """Score documents that are given as sentences, each as one paragraph with no page around it."""
    kind = PassageKind(_LIST_CHARS) if isinstance(kind, PassageKind) else kind
    plans = []
    for sentences in documents:
        if isinstance(sentences, str):
            raise TypeError("each document must be a list of sentences, not one string")
        texts = [" ".join(s.encode(errors="replace").decode().split()) for s in sentences]
        units = [Unit(text, "" if at else PARAGRAPH) for at, text in enumerate(filter(None, texts))]
        plans.append((units, kind.requests("", units) if units else []))
    outputs = iter(run([request for _, requests in plans for request in requests]))
    return [
        kind.assemble(units, [next(outputs) for _ in requests]) if units else Scores([], [], 1.0)
        for units, requests in plans
    ]


def page_score(sections: list[ScoredSection]) -> float | None:
    """The mean over sections that have a window, weighted by their sentences."""
    counted = [section for section in sections if section.windows]
    weights = [len(section.sentences) for section in counted]
    return fmean([section.score for section in counted], weights) if counted else None
