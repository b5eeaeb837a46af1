"""Score with a model folder of format 2. Nothing else imports this package.

Such a folder has a stack of parts: a passage network, a tagger, and perhaps a judge of what the
tagger finds, and regressions that weigh the network together with the sentence vectors.
"""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate

from coherlint.analysis.scorer import Progress, Scorer
from coherlint.analysis.sections import in_groups
from coherlint.analysis.signals import Signals
from coherlint.analysis.slips import Slip, find_slips
from coherlint.analysis.stack.judge import judge_slips
from coherlint.analysis.stack.tagger import tagger_doubts
from coherlint.analysis.stack.weighing import PageRegressions
from coherlint.document import Document
from coherlint.models.adapters.base import Scores, SectionText
from coherlint.models.classes import RunFault
from coherlint.models.folder import JUDGE, REGRESSIONS
from coherlint.models.passages import paragraphs

_LONGEST_PARAGRAPH, _LONGEST_SHUFFLE = 12, 6


def read_signals(
    document: Document,
    sections: Sequence[SectionText],
    scorer: Scorer,
    progress: Progress | None,
    screened: bool,
) -> Signals:
    """If `screened`, only what a screen suspects can be at fault, as the thresholds presume."""
    slips = find_slips(document.blocks, tagger_doubts(document, scorer, progress), scorer.model)
    if JUDGE in scorer.model.sha256:
        within = {at: slip for at, slip in slips.items() if slip.action != "cut"}
        slips |= judge_slips(within, scorer, progress)
    run = in_groups(lambda requests: scorer.run(requests, progress))
    if not sections or REGRESSIONS not in scorer.model.sha256:
        return Signals.of(scorer.adapter.score_sections(sections, run), slips)

    weighing = PageRegressions(sections, scorer.parts)
    starts = [0, *accumulate(len(section.sentences) for section in sections)]
    suspects = [*dict.fromkeys(_suspects(sections, starts, weighing, slips))]
    runs: list[list[range]] = [[] for _ in sections]
    for suspect in suspects:
        first = starts[number := bisect_right(starts, suspect.start) - 1]
        runs[number].append(range(suspect.start - first, suspect.stop - first))
    texts = [section._replace(suspects=own) for section, own in zip(sections, runs, strict=True)]
    unweighed = scorer.adapter.score_sections(texts, run)
    page = Signals.of(weighing.revised(unweighed), slips)
    judged = {at for run in suspects for at in run} if screened else set(range(starts[-1]))

    def soundness(fault: RunFault, run: range) -> float:
        return weighing.soundness(fault, [run])[0] if judged.issuperset(run) else 1.0

    def section_score(number: int) -> float | None:
        scores = unweighed[number]
        return weighed(sections[number], scores, scorer).overall if scores.windows else None

    return replace(
        page,
        verdicts=[
            v if at in judged else v._replace(fault=None) for at, v in enumerate(page.verdicts)
        ],
        score=None if page.score is None else weighing.score(),
        section_score=section_score,
        topic_score=partial(soundness, RunFault.FOREIGN_PARAGRAPH),
        order_score=partial(soundness, RunFault.SHUFFLED_PARAGRAPH),
        windows_judged=judged.issuperset,
    )


def weighed(section: SectionText, scores: Scores, scorer: Scorer) -> Scores:
    """The scores of a section that stands alone."""
    weighing = PageRegressions([section], scorer.parts)
    return weighing.revised([scores])[0]._replace(overall=weighing.score())


def _suspects(
    sections: Sequence[SectionText],
    starts: Sequence[int],
    weighing: PageRegressions,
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
