"""Score a whole document, and keep each score beside its sentence."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from statistics import fmean

from coherlint.document import Document
from coherlint.scoring.kinds import Kind, Output, PassageKind, Request, Scores, Verdict, Window
from coherlint.scoring.passages import PARAGRAPH, Unit, section_units
from coherlint.scoring.reorder import better_order
from coherlint.scoring.scorer import Progress, Scorer
from coherlint.scoring.second_look import second_looks
from coherlint.scoring.vocabulary import page_shifts

_LIST_CHARS = 1400
"""A list of sentences is not rescored after each edit, so it can have more context than a page."""


@dataclass
class PageScores:
    """Indices count the page's English sentences."""

    verdicts: dict[int, Verdict] = field(default_factory=dict)
    windows: list[Window] = field(default_factory=list)
    score: float | None = None
    """The mean over sections that have a window, weighted by their sentences."""
    better_order: Callable[[range], tuple[int, ...]] = lambda run: ()
    """A run of sentences in an order that the model finds sound, if it finds one."""


def score_page(document: Document, scorer: Scorer, progress: Progress | None = None) -> PageScores:
    sections = [section for section in document.sections if section.english_blocks]
    texts = [(section.title, section_units(section)) for section in sections]
    scored = _scores(texts, page_shifts(sections), scorer, progress)
    starts = [0, *accumulate(len(units) for _, units in texts)]

    def reordered(run: range) -> tuple[int, ...]:
        number = bisect_right(starts, run.start) - 1
        start, verdicts = starts[number], scored[number].sentences
        local = range(run.start - start, run.stop - start)
        return tuple(start + at for at in better_order(*texts[number], verdicts, local, scorer))

    page = PageScores(better_order=reordered)
    for start, scores in zip(starts, scored, strict=False):
        page.verdicts.update(enumerate(scores.sentences, start))
        page.windows += (Window(tuple(start + at for at in w), x) for w, x in scores.windows)
    if counted := [scores for scores in scored if scores.windows]:
        page.score = fmean([s.overall for s in counted], [len(s.sentences) for s in counted])
    return page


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
