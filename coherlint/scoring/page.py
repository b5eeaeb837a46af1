"""Score a whole document, and keep each score beside its sentence."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from coherlint.document import Block, Document, Section, Sentence
from coherlint.scoring.kinds import Kind, Output, PassageKind, Request, Scores, Verdict, Window
from coherlint.scoring.passages import PARAGRAPH, Unit, section_units
from coherlint.scoring.scorer import Progress, Scorer
from coherlint.scoring.second_look import second_looks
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
    found = [(section, units) for section in document.sections if (units := section_units(section))]
    texts = [(section.title, units) for section, units in found]
    shifts = page_shifts([section for section, _ in found])
    scored = []
    for (section, units), scores in zip(
        found, _scores(texts, shifts, scorer, progress), strict=True
    ):
        read = [(s, block) for block in section.blocks if block.english for s in block.sentences]
        sentences = [ScoredSentence(*at, v) for at, v in zip(read, scores.sentences, strict=True)]
        scored.append(ScoredSection(section, units, sentences, scores.windows, scores.overall))
    return scored


def _scores(
    texts: Sequence[tuple[str, list[Unit]]],
    shifts: Sequence[list[float]],
    scorer: Scorer,
    progress: Progress | None,
) -> list[Scores]:
    """Each round of requests is sent for all sections at once, so that it fills every core."""
    kind = scorer.kind
    requests = [kind.requests(*text, quick=True) for text in texts]
    total = sum(map(len, requests))
    outputs = iter(scorer.run([request for some in requests for request in some], progress))
    given = [
        (units, [next(outputs) for _ in some], shift)
        for (_, units), some, shift in zip(texts, requests, shifts, strict=True)
    ]
    scores = [kind.assemble(*section) for section in given]
    if isinstance(kind, PassageKind):
        looks = [second_looks(*text, s.sentences) for text, s in zip(texts, scores, strict=True)]
        # They are too few to count, but the caller may still abandon the work during them.
        finishing = progress and (lambda *_: progress(total, total))
        outputs = iter(scorer.run([look.request for some in looks for look in some], finishing))
        for at, some in enumerate(looks):
            if reread := {look.sentence: look.logits(next(outputs)) for look in some}:
                scores[at] = kind.assemble(*given[at], reread)
    return scores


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
