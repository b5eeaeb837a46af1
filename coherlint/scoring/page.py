"""Score a whole document, or lists of sentences."""

from collections.abc import Callable, Iterable, Sequence

from coherlint.document import Document
from coherlint.models.adapters.base import ModelAdapter, Output, Request, Scores, SectionText
from coherlint.models.folder import REGRESSIONS, TAGGER, VECTORS
from coherlint.scoring.partners import find_partners
from coherlint.scoring.scorer import Progress, Scorer
from coherlint.scoring.sections import (
    PageScores,
    in_groups,
    list_units,
    lone_section,
    section_texts,
)
from coherlint.scoring.slips import find_slips


def score_page(
    document: Document, scorer: Scorer, progress: Progress | None = None, screened: bool = False
) -> PageScores:
    """`screened` concerns only model folders of format 2."""
    sections = section_texts(document)
    if TAGGER in scorer.model.sha256:
        from coherlint.scoring import stack

        return stack.score_page(document, sections, scorer, progress, screened)
    topics = None
    if sections and VECTORS in scorer.model.sha256:
        from coherlint.scoring.topic import Topics

        topics = Topics(sections, scorer.parts.vectors)
        sections = topics.shifted_sections()
    run = in_groups(lambda requests: scorer.run(requests, progress))
    scored = scorer.adapter.score_sections(sections, run)
    page = PageScores.of(topics.with_topic_in_scores(scored) if topics else scored)
    if topics:
        page.topic_score = lambda run: topics.paragraph_score(run, page.verdicts[run.start])
    if scorer.model.tags:
        doubts = {at: verdict.doubts for at, verdict in page.verdicts.items()}
        page.slips = find_slips(document, doubts, scorer.model)
        page.partners = find_partners(sections, page.verdicts, scorer, progress)
    return page


def score_lists(
    adapter: ModelAdapter,
    run: Callable[[list[Request]], list[Output]],
    documents: Iterable[Sequence[str]],
    scorer: Scorer | None = None,
) -> list[Scores]:
    """Score documents that are given as sentences, each as one paragraph with no page around it."""
    lists = [*map(list_units, documents)]
    sections = [lone_section("", units) for units in lists if units]
    if scorer and TAGGER not in scorer.model.sha256 and VECTORS in scorer.model.sha256:
        from coherlint.scoring.topic import Topics

        topics = [Topics([section], scorer.parts.vectors) for section in sections]
        scored = adapter.score_lists([t.shifted_sections()[0] for t in topics], in_groups(run))
        scored = [t.with_topic_in_scores([x])[0] for t, x in zip(topics, scored, strict=True)]
    else:
        scored = adapter.score_lists(
            [SectionText("", s.sentences) for s in sections], in_groups(run)
        )
    if scorer and REGRESSIONS in scorer.model.sha256:
        from coherlint.scoring.stack import weighed

        scored = [weighed(*both, scorer) for both in zip(sections, scored, strict=True)]
    each = iter(scored)
    return [next(each) if units else Scores([], [], 1.0) for units in lists]
