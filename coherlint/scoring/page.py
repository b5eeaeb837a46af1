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
    suspects: Iterable[range] = (),
    only_suspects: bool = False,
    bias: Sequence[float] | None = None,
) -> PageScores:
    """`suspects` are runs of sentences within a section. `bias` is from `page_bias`, if known."""
    sections = document.english_sections
    bias = page_bias(sections) if bias is None else bias
    units = [*map(section_units, sections)]
    starts = [0, *accumulate(map(len, units))]

    def place(span: range) -> tuple[int, range]:
        number = bisect_right(starts, span.start) - 1
        return number, range(span.start - starts[number], span.stop - starts[number])

    runs: list[list[range]] = [[] for _ in sections]
    for number, local in map(place, dict.fromkeys(suspects)):
        runs[number].append(local)
    texts = [
        SectionText(section.title, own, bias[start : start + len(own)], some, only_suspects)
        for section, own, some, start in zip(sections, units, runs, starts, strict=False)
    ]
    run = _in_groups(lambda requests: scorer.run(requests, progress))
    scored = scorer.adapter.score_sections(texts, run)

    def reordered(span: range) -> tuple[int, ...]:
        number, local = place(span)
        order = scorer.adapter.better_order(texts[number], scored[number], local, run)
        return tuple(starts[number] + at for at in order)

    page = PageScores(better_order=reordered)
    for start, scores in zip(starts, scored, strict=False):
        page.verdicts.update(enumerate(scores.sentences, start))
        page.windows += (Window(tuple(start + at for at in w), x) for w, x in scores.windows)
    if not only_suspects and (counted := [scores for scores in scored if scores.windows]):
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
