"""Score a whole document, and keep each score beside its sentence."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, islice
from statistics import fmean
from typing import TYPE_CHECKING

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
    order_score,
)
from coherlint.models.classes import RunFault
from coherlint.models.folder import REGRESSIONS
from coherlint.models.passages import PARAGRAPH, MarkedSentence, section_units
from coherlint.scoring.scorer import Progress, Scorer
from coherlint.scoring.vocabulary import page_bias, units_bias

if TYPE_CHECKING:
    from coherlint.scoring.weighing import Weighing


@dataclass
class PageScores:
    """Indices count the page's English sentences."""

    verdicts: dict[int, Verdict] = field(default_factory=dict)
    windows: list[Window] = field(default_factory=list)
    score: float | None = None
    """None after a screen, or if no section has a window."""
    better_order: Callable[[range], tuple[int, ...]] = lambda run: ()
    """A run of sentences in an order that the model finds sound, if it finds one."""
    weighing: "Weighing | None" = None
    section_score: Callable[[int], float | None] = lambda number: None
    """That of one English section, as if it were the page. It needs a whole reading."""

    def soundness(self, fault: RunFault, runs: Sequence[range]) -> list[float]:
        """The chance that each run is free of a fault of paragraphs."""
        if self.weighing:
            return self.weighing.soundness(fault, runs)
        if fault is RunFault.SHUFFLED_PARAGRAPH:
            return [order_score([self.verdicts[at] for at in run]) for run in runs]
        return [1.0] * len(runs)


def weighing_of(scorer: Scorer, sections: Sequence[SectionText]) -> "Weighing | None":
    """None for a page with no prose, and for a model that has no regressions."""
    if not sections or REGRESSIONS not in scorer.model.sha256:
        return None
    from coherlint.scoring.weighing import Weighing

    return Weighing(sections, scorer.parts)


def section_texts(document: Document) -> list[SectionText]:
    sections = document.english_sections
    units = [*map(section_units, sections)]
    bias = iter(page_bias(sections, units))
    return [
        SectionText(section.title, own, [*islice(bias, len(own))])
        for section, own in zip(sections, units, strict=True)
    ]


def score_page(
    sections: Sequence[SectionText],
    scorer: Scorer,
    progress: Progress | None = None,
    weighing: "Weighing | None" = None,
    suspects: Iterable[range] = (),
    only_suspects: bool = False,
) -> PageScores:
    """`suspects` are runs of sentences, each within a section."""
    starts = [0, *accumulate(len(section.sentences) for section in sections)]

    def place(span: range) -> tuple[int, range]:
        number = bisect_right(starts, span.start) - 1
        return number, range(span.start - starts[number], span.stop - starts[number])

    runs: list[list[range]] = [[] for _ in sections]
    for number, local in map(place, dict.fromkeys(suspects)):
        runs[number].append(local)
    texts = [
        section._replace(suspects=some, only_suspects=only_suspects)
        for section, some in zip(sections, runs, strict=True)
    ]
    run = in_groups(lambda requests: scorer.run(requests, progress))
    unweighed = scorer.adapter.score_sections(texts, run)
    scored = weighing.revised(unweighed) if weighing else unweighed

    def reordered(span: range) -> tuple[int, ...]:
        number, local = place(span)
        order = scorer.adapter.better_order(texts[number], local, run)
        return tuple(starts[number] + at for at in order)

    def section_score(number: int) -> float | None:
        scores = unweighed[number]
        return _weighed(sections[number], scores, scorer).overall if scores.windows else None

    page = PageScores(better_order=reordered, weighing=weighing, section_score=section_score)
    for start, scores in zip(starts, scored, strict=False):
        page.verdicts.update(enumerate(scores.sentences, start))
        page.windows += (Window(tuple(start + at for at in w), x) for w, x in scores.windows)
    if not only_suspects and (counted := [scores for scores in scored if scores.windows]):
        overall, sizes = [s.overall for s in counted], [len(s.sentences) for s in counted]
        page.score = weighing.score() if weighing else fmean(overall, sizes)
    return page


def score_lists(
    adapter: ModelAdapter,
    run: Callable[[list[Request]], list[Output]],
    documents: Iterable[Sequence[str]],
    scorer: Scorer | None = None,
) -> list[Scores]:
    """Score documents that are given as sentences, each as one paragraph with no page around it."""
    lists = [*map(list_units, documents)]
    scored = iter(adapter.score_lists([*filter(None, lists)], in_groups(run)))
    return [
        _weighed(lone_section("", units), next(scored), scorer) if units else Scores([], [], 1.0)
        for units in lists
    ]


def _weighed(section: SectionText, scores: Scores, scorer: Scorer | None) -> Scores:
    """The scores of a section that stands alone."""
    weighing = weighing_of(scorer, [section]) if scorer else None
    if weighing is None:
        return scores
    return weighing.revised([scores])[0]._replace(overall=weighing.score())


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
