"""The heat map of `coherlint score`, for a terminal."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator

from click import style

from coherlint.reports.reporter import Reporter, Tally
from coherlint.reports.text import inert, inert_path, wrap
from coherlint.results import ScoreReport, SentenceScore

_COLOURS = {"poor": "red", "weak": "yellow", "sound": None, "unscored": "bright_black"}
MARKS = {
    "poor": "Red: coherlint reports this sentence, under the rule in brackets.",
    "weak": "Amber: it comes near to being reported.",
}
TERMS = (
    "Scores run from 0 to 1, and higher is better. A sentence's score is how well it fits its "
    "place. A low score alone is not a finding.",
    "A window is a sentence with the two before it, and has the mean of their scores.",
    "The page's score also weighs the order and topic of its paragraphs. Use it to compare "
    "versions of one page.",
)
_BAR = 8


class HeatMap(Reporter[ScoreReport]):
    def page(self, report: ScoreReport) -> Iterator[str]:
        return _rows(report, self.columns)

    def end(self, tally: Tally) -> Iterator[str]:
        for name, text in (*MARKS.items(), *(("unscored", text) for text in TERMS)):
            yield style(textwrap.fill(text, max(20, self.columns)), fg=_COLOURS[name])


REPORTER = HeatMap


def _rows(report: ScoreReport, columns: int) -> Iterator[str]:
    yield f"{style(inert_path(report.path), bold=True)}: {page_label(report)}"
    ending_at = {window.sentences[-1]: window.score for window in report.windows}
    starting = defaultdict(list)
    for finding in report.checked.findings:
        starting[finding.start].append(finding)
    if report.sentences:
        yield style(f" line  score {'':{_BAR}} window  sentence", dim=True)
    for at, sentence in enumerate(report.sentences):
        if sentence.opens_paragraph and at:
            yield ""
        colour = _COLOURS[band(sentence)]
        bar = "█" * round(_BAR * (sentence.score or 0))
        cells = style(f"{score_label(sentence.score)} {bar:·<{_BAR}}", fg=colour)
        margin = f"{sentence.start.line:>5}   {cells}   {score_label(ending_at.get(at))}  "
        text = f"{inert(sentence.text)} {mark_label(sentence)}".rstrip()
        for start, stop in wrap(text, max(20, columns - _BAR - 22)):
            yield margin + style(text[start:stop].rstrip(), fg=colour)
            margin = " " * (_BAR + 20) + style("· ", dim=True)
        for finding in starting[sentence.start]:
            reason = inert(finding.message)
            for start, stop in wrap(reason, max(20, columns - _BAR - 22)):
                yield f"{'' if start else '=':>{_BAR + 21}} {reason[start:stop].rstrip()}"
    yield ""


def page_label(report: ScoreReport) -> str:
    return "too little prose to score" if report.score is None else f"score {report.score:.2f}"


def score_label(score: float | None) -> str:
    return "   -" if score is None else f"{score:.2f}"


def band(sentence: SentenceScore) -> str:
    if sentence.reported_by or sentence.nearly_reported_by:
        return "poor" if sentence.reported_by else "weak"
    return "unscored" if sentence.score is None else "sound"


def mark_label(sentence: SentenceScore) -> str:
    """What the colour means, for those who cannot see it."""
    rules = ", ".join(sentence.reported_by or sentence.nearly_reported_by)
    return rules and f"[{'' if sentence.reported_by else 'near '}{rules}]"
