"""Get the signals of a whole document, or the scores of lists of sentences."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from coherlint.analysis.partners import find_partners
from coherlint.analysis.scorer import Progress, Scorer
from coherlint.analysis.sections import (
    in_groups,
    list_units,
    lone_section,
    section_text,
    section_texts,
)
from coherlint.analysis.signals import Signals
from coherlint.analysis.slips import Slip, find_slips
from coherlint.document import Document
from coherlint.document.memo import Memo
from coherlint.document.sections import CachedSection, cached_sections
from coherlint.models.adapters.base import ModelAdapter, Output, Request, Run, Scores, SectionText
from coherlint.models.folder import REGRESSIONS, TAGGER, VECTORS

if TYPE_CHECKING:
    from coherlint.analysis.topic import Topics


class _SectionSignals(NamedTuple):
    """What the encoder says of a section, before the rest of the page is weighed."""

    scores: Scores
    slips: dict[int, Slip]


def read_signals(
    document: Document, scorer: Scorer, progress: Progress | None = None, screened: bool = False
) -> Signals:
    """If `screened`, the slower readings are left out where they could find only a slight doubt."""
    run = in_groups(lambda requests: scorer.run(requests, progress))
    if TAGGER in scorer.model.sha256:
        from coherlint.analysis import stack

        return stack.read_signals(document, section_texts(document), scorer, progress, screened)
    if not scorer.model.tags:
        return Signals.of(scorer.adapter.score_sections(section_texts(document), run))
    sections = _english(document)
    texts = [own.memo.get(section_text, section_text, own.section) for own in sections]
    read = _read_sections(sections, texts, scorer, run)
    slips = {
        section.first + at: slip
        for section, own in zip(sections, read, strict=True)
        for at, slip in own.slips.items()
    }
    scored, paragraphs = [own.scores for own in read], dict[range, float]()
    if sections and scorer.model.topic_weights:
        scored, paragraphs = page_topics(document, scorer).weigh(scored, scorer.model.topic_weights)
    signals = Signals.of(scored, slips)
    partners = find_partners(texts, signals.verdicts, scorer, progress, screened)
    return replace(signals, partners=partners, topic_score=lambda run: paragraphs.get(run, 1.0))


def page_topics(document: Document, scorer: Scorer) -> "Topics":
    """For a document that has an English sentence."""
    from coherlint.analysis.topic import SectionTopic, Topics

    vectors = scorer.load_vectors()
    sections = [
        own.memo.get((SectionTopic, vectors), SectionTopic.of, own.section, vectors)
        for own in _english(document)
    ]
    return Topics(sections, vectors, document.memo)


def _english(document: Document) -> list[CachedSection]:
    return [own for own in cached_sections(document) if own.section.english_blocks]


def _read_sections(
    sections: Sequence[CachedSection], texts: Sequence[SectionText], scorer: Scorer, run: Run
) -> list[_SectionSignals]:
    """The network runs once, on all the sections that it has not read before."""
    unread = [at for at, own in enumerate(sections) if scorer not in own.memo]
    scored = scorer.adapter.score_sections([texts[at] for at in unread], run)
    fresh = dict(zip(unread, scored, strict=True))

    def with_slips(at: int) -> _SectionSignals:
        doubts = dict(enumerate(verdict.doubts for verdict in fresh[at].sentences))
        slips = find_slips(sections[at].section.blocks, doubts, scorer.model)
        return _SectionSignals(fresh[at], slips)

    return [own.memo.get(scorer, with_slips, at) for at, own in enumerate(sections)]


def score_lists(
    adapter: ModelAdapter,
    run: Callable[[list[Request]], list[Output]],
    documents: Iterable[Sequence[str]],
    scorer: Scorer | None = None,
) -> list[Scores]:
    """Score documents that are given as sentences, each as one paragraph with no page around it."""
    lists = [*map(list_units, documents)]
    sections = [SectionText("", units) for units in lists if units]
    scored = adapter.score_lists(sections, in_groups(run))
    if scorer and REGRESSIONS in scorer.model.sha256:
        from coherlint.analysis.stack import weighed

        alone = (lone_section("", section.sentences) for section in sections)
        scored = [weighed(*both, scorer) for both in zip(alone, scored, strict=True)]
    elif scorer and VECTORS in scorer.model.sha256 and (weights := scorer.model.topic_weights):
        from coherlint.analysis.topic import SectionTopic, Topics

        vectors = scorer.load_vectors()
        pages = (Topics([SectionTopic(s.sentences, vectors)], vectors, Memo()) for s in sections)
        scored = [p.weigh([x], weights)[0][0] for p, x in zip(pages, scored, strict=True)]
    each = iter(scored)
    return [next(each) if units else Scores([], [], 1.0) for units in lists]
