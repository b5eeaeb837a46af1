"""Score a whole document, and keep each score beside its sentence."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from statistics import fmean

from coherlint.document import Document
from coherlint.models.adapters.base import (
    ModelAdapter,
    Output,
    Request,
    Run,
    Scores,
    SectionText,
    Verdict,
    Window,
)
from coherlint.models.passages import PARAGRAPH, MarkedSentence, section_units
from coherlint.scoring.scorer import Progress, Scorer
from coherlint.scoring.vocabulary import page_bias


@dataclass
class PageScores:
    """Indices count the page's English sentences."""

    verdicts: dict[int, Verdict] = field(default_factory=dict)
    windows: list[Window] = field(default_factory=list)
    score: float | None = None
    """The mean over sections that have a window, by their sentences. None after a screen."""
    better_order: Callable[[range], tuple[int, ...]] = lambda run: ()
    """A run of sentences in an order that the model finds sound, if it finds one."""


def score_page(
    document: Document,
    scorer: Scorer,
    progress: Progress | None = None,
    screen: Callable[[list[float]], Iterable[int]] | None = None,
) -> PageScores:
    """`screen` is given each sentence's bias toward `off-topic`, and names those worth scoring."""
    sections = [section for section in document.sections if section.english_blocks]
    biases = page_bias(sections)
    starts = [0, *accumulate(map(len, biases))]
    suspects = set(screen([bias for some in biases for bias in some])) if screen else None
    texts = []
    for section, bias, start in zip(sections, biases, starts, strict=False):
        own = (
            None if suspects is None else {at for at in range(len(bias)) if start + at in suspects}
        )
        texts.append(SectionText(section.title, section_units(section), bias, own))
    run = _in_groups(lambda requests: scorer.run(requests, progress))
    scored = scorer.adapter.score_sections(texts, run)

    def reordered(span: range) -> tuple[int, ...]:
        number = bisect_right(starts, span.start) - 1
        start = starts[number]
        local = range(span.start - start, span.stop - start)
        order = scorer.adapter.better_order(texts[number], scored[number], local, run)
        return tuple(start + at for at in order)

    page = PageScores(better_order=reordered)
    for start, scores in zip(starts, scored, strict=False):
        page.verdicts.update(enumerate(scores.sentences, start))
        page.windows += (Window(tuple(start + at for at in w), x) for w, x in scores.windows)
    if not screen and (counted := [scores for scores in scored if scores.windows]):
        page.score = fmean([s.overall for s in counted], [len(s.sentences) for s in counted])
    return page


def score_lists(
    adapter: ModelAdapter,
    run: Callable[[list[Request]], list[Output]],
    documents: Iterable[Sequence[str]],
) -> list[Scores]:
    """Score documents that are given as sentences, each as one paragraph with no page around it."""
    lists = []
    for sentences in documents:
        if isinstance(sentences, str):
            raise TypeError("each document must be a list of sentences, not one string")
        texts = [" ".join(s.encode(errors="replace").decode().split()) for s in sentences]
        lists.append(
            [
                MarkedSentence(text, "" if at else PARAGRAPH)
                for at, text in enumerate(filter(None, texts))
            ]
        )
    scores = iter(adapter.score_lists([*filter(None, lists)], _in_groups(run)))
    return [next(scores) if units else Scores([], [], 1.0) for units in lists]


def _in_groups(run: Callable[[list[Request]], list[Output]]) -> Run:
    def answer(groups: Sequence[Sequence[Request]]) -> list[list[Output]]:
        outputs = iter(run([request for group in groups for request in group]))
        return [[next(outputs) for _ in group] for group in groups]

    return answer
