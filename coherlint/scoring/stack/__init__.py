"""Score with a model folder of format 2. Nothing else imports this package.

Such a folder has a stack of parts: a passage network, a tagger, and perhaps a judge of what the
tagger finds, and regressions that weigh the network together with the sentence vectors.
"""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import accumulate

from coherlint.document import Document
from coherlint.models.adapters.base import Scores, SectionText
from coherlint.models.classes import RunFault
from coherlint.models.folder import JUDGE, REGRESSIONS
from coherlint.models.passages import paragraphs
from coherlint.scoring.scorer import Progress, Scorer
from coherlint.scoring.sections import PageScores, in_groups
from coherlint.scoring.slips import Slip, find_slips
from coherlint.scoring.stack.judge import judge_slips
from coherlint.scoring.stack.tagger import tagger_doubts
from coherlint.scoring.stack.weighing import Weighing

_LONGEST_PARAGRAPH, _LONGEST_SHUFFLE = 12, 6


def score_page(
    document: Document,
    sections: Sequence[SectionText],
    scorer: Scorer,
    progress: Progress | None,
    screened: bool,
) -> PageScores:
    """If `screened`, only what a screen suspects can be at fault, as the thresholds presume."""
    slips = find_slips(document, tagger_doubts(document, scorer, progress), scorer.model)
    if JUDGE in scorer.model.sha256:
        within = {at: slip for at, slip in slips.items() if slip.action != "cut"}
        slips |= judge_slips(within, scorer, progress)
    run = in_groups(lambda requests: scorer.run(requests, progress))
    if not sections or REGRESSIONS not in scorer.model.sha256:
        return PageScores.of(scorer.adapter.score_sections(sections, run), slips)

    weighing = Weighing(sections, scorer.parts)
    starts = [0, *accumulate(len(section.sentences) for section in sections)]
    suspects = [*dict.fromkeys(_suspects(sections, starts, weighing, slips))]
    runs: list[list[range]] = [[] for _ in sections]
    for suspect in suspects:
        first = starts[number := bisect_right(starts, suspect.start) - 1]
        runs[number].append(range(suspect.start - first, suspect.stop - first))
    texts = [section._replace(suspects=own) for section, own in zip(sections, runs, strict=True)]
    unweighed = scorer.adapter.score_sections(texts, run)
    page = PageScores.of(weighing.revised(unweighed), slips)
    if page.score is not None:
        page.score = weighing.score()
    page.section_score = lambda number: (
        weighed(sections[number], unweighed[number], scorer).overall
        if unweighed[number].windows
        else None
    )
    judged = {at for suspect in suspects for at in suspect} if screened else set(page.verdicts)

    def soundness(fault: RunFault, run: range) -> float:
        return weighing.soundness(fault, [run])[0] if judged.issuperset(run) else 1.0

    page.topic_score = partial(soundness, RunFault.FOREIGN_PARAGRAPH)
    page.order_score = partial(soundness, RunFault.SHUFFLED_PARAGRAPH)
    for at in page.verdicts.keys() - judged:
        page.verdicts[at] = page.verdicts[at]._replace(fault=None)
    page.windows_judged = judged.issuperset
    return page


def weighed(section: SectionText, scores: Scores, scorer: Scorer) -> Scores:
    """The scores of a section that stands alone."""
    weighing = Weighing([section], scorer.parts)
    return weighing.revised([scores])[0]._replace(overall=weighing.score())


def _suspects(
    sections: Sequence[SectionText],
    starts: Sequence[int],
    weighing: Weighing,
    slips: Mapping[int, Slip],
) -> Iterator[range]:
    """The runs of sentences that get a second reading, in the middle of a passage."""
    units = [unit for section in sections for unit in section.sentences]
    runs = [
        range(start + run.start, start + run.stop)
        for section, start in zip(sections, starts, strict=False)
        for run in paragraphs(section.sentences)
    ]
    alone = [range(at, at + 1) for at in range(len(units))]
    later = [run for run in runs if 1 < len(run) <= _LONGEST_PARAGRAPH and run.start not in starts]
    ended = (run[: len(run) - units[run[-1]].text.endswith(":")] for run in runs)
    long = [run[:_LONGEST_SHUFFLE] for run in ended if run[2:]]
    yield from weighing.suspects(RunFault.STRAY_SENTENCE, alone)
    yield from weighing.suspects(RunFault.FOREIGN_PARAGRAPH, later)
    yield from weighing.suspects(RunFault.SHUFFLED_PARAGRAPH, long)
    for at, slip in slips.items():
        may_be_spliced = slip.proposal.doubt.splice_odds > -1.5 and -1.5 < slip.log_odds < 2.5
        if may_be_spliced or slip.action == "cut":
            yield alone[at]
