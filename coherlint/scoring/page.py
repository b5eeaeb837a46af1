"""Score a whole document, and keep each score beside its sentence."""

from dataclasses import dataclass
from statistics import fmean

from coherlint.reading import Block, Document, Section, Sentence
from coherlint.scoring.kinds import Verdict, Window
from coherlint.scoring.passages import Unit, section_units
from coherlint.scoring.scorer import Progress, Scorer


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
        (section, units, scorer.kind.requests(section.heading, units))
        for section in document.sections
        if (units := section_units(section))
    ]
    outputs = iter(scorer.run([r for *_, requests in plans for r in requests], progress))
    scored = []
    for section, units, requests in plans:
        scores = scorer.kind.assemble(units, [next(outputs) for _ in requests])
        read = [(s, block) for block in section.blocks if block.english for s in block.sentences]
        sentences = [ScoredSentence(*at, v) for at, v in zip(read, scores.sentences, strict=True)]
        scored.append(ScoredSection(section, units, sentences, scores.windows, scores.overall))
    return scored


def page_score(sections: list[ScoredSection]) -> float | None:
    """The mean over sections that have a window, weighted by their sentences."""
    counted = [section for section in sections if section.windows]
    weights = [len(section.sentences) for section in counted]
    return fmean([section.score for section in counted], weights) if counted else None
