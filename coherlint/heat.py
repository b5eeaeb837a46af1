"""Score every sentence of a page, and mark those that a finding covers or nearly does."""

from collections import defaultdict
from collections.abc import Collection
from itertools import count

from coherlint.pipeline import Analysis, analyse_page
from coherlint.results import ScoreReport, SentenceScore, WindowScore
from coherlint.selection import Outcome

_NEARLY = 1.5
"""A sentence is near a finding if thresholds with this many times the odds would raise one."""


def score_report(checked: Analysis, selected: Collection[str]) -> ScoreReport:
    page, document, scores = checked.page, checked.page.document, checked.page.scores
    thresholds = checked.thresholds
    looser = {name: _NEARLY * x / (1 + (_NEARLY - 1) * x) for name, x in thresholds.items()}
    found, near = _rules(checked), _rules(analyse_page(page, looser, selected))
    known = {
        s.sentence: (scores.verdicts[s.index].score if s.before or s.after else None, s.index)
        for s in page.sentences
    }
    sentences = []
    for block in document.blocks:
        for at, s in enumerate(block.sentences):
            score, index = known.get(s, (None, -1))
            marks = found[index], () if found[index] else near[index]
            place = document.source.range(s.start, s.end)
            sentences.append(SentenceScore(*place, s.text, score, at == 0, *marks))
    numbers = {sentence: at for at, sentence in enumerate(document.sentences)}
    windows = [
        WindowScore(tuple(numbers[page.sentences[at].sentence] for at in members), score)
        for members, score in scores.windows
    ]
    english = map(scores.section_score, count())
    by_section = [next(english) if s.english_blocks else None for s in document.sections]
    return ScoreReport(
        page.filename, scores.score, sentences, windows, by_section, checked.report(), document
    )


def _rules(analysis: Analysis) -> dict[int, tuple[str, ...]]:
    """The rules that report each sentence."""
    rules: dict[int, tuple[str, ...]] = defaultdict(tuple)
    for candidate, outcome in analysis.decisions:
        for at in candidate.sentences if outcome is Outcome.REPORTED else ():
            rules[at] = (*dict.fromkeys([*rules[at], candidate.rule]),)
    return rules
