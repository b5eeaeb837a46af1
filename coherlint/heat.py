"""Score every sentence of a page, and mark those that a finding covers or nearly does."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean

from coherlint.models.adapters.base import with_odds_times
from coherlint.pipeline import CheckedPage
from coherlint.results import Report, ScoreReport, SentenceScore, WindowScore
from coherlint.rules.page import PageSentence
from coherlint.scores import sentence_scores, with_findings
from coherlint.selection import Decision, Outcome, select

_NEARLY = 1.5
"""A sentence is near a finding if thresholds with this many times the odds would raise one."""


def score_report(checked: CheckedPage, report: Report) -> ScoreReport:
    page, document, options = checked.page, checked.page.document, checked.options
    looser = {name: with_odds_times(_NEARLY, x) for name, x in options.thresholds().items()}
    found = _rules(checked.decisions)
    near = _rules(select(checked.candidates, looser, options.rules, checked.suppressions))
    scores, known = sentence_scores(checked), {s.sentence: s for s in page.sentences}
    sentences = []
    for block in document.blocks:
        for at, sentence in enumerate(block.sentences):
            s = known.get(sentence)
            index, place = s.index if s else -1, document.source.range(sentence.start, sentence.end)
            marks = found[index], () if found[index] else near[index]
            score = shown_score(s, scores, bool(found[index])) if s else None
            sentences.append(SentenceScore(*place, sentence.text, score, at == 0, *marks))
    numbers = {sentence: at for at, sentence in enumerate(document.sentences)}
    windows = [
        WindowScore(
            tuple(numbers[page.sentences[at].sentence] for at in members),
            fmean(scores.get(at, 1.0) for at in members),
        )
        for members, _ in checked.signals.windows(below=2)
    ]
    reported, of_sections = checked.reported, checked.signals.sections.items()
    english = (
        with_findings(
            checked.signals.section_score(number), reported, range(at, at + len(own.sentences))
        )
        for number, (at, own) in enumerate(of_sections)
    )
    by_section = [next(english, None) if s.english_blocks else None for s in document.sections]
    return ScoreReport(
        page.filename, report.score, sentences, windows, by_section, report, document
    )


def shown_score(s: PageSentence, scores: dict[int, float], is_reported: bool) -> float | None:
    """None for a sentence that is alone in its section, and has no finding."""
    return scores.get(s.index, 1.0) if s.before or s.after or is_reported else None


def _rules(decisions: Iterable[Decision]) -> dict[int, tuple[str, ...]]:
    """The rules that report each sentence."""
    rules: dict[int, tuple[str, ...]] = defaultdict(tuple)
    for candidate, outcome in decisions:
        for at in candidate.sentences if outcome is Outcome.REPORTED else ():
            rules[at] = (*dict.fromkeys([*rules[at], candidate.rule]),)
    return rules
