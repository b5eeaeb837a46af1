"""The heat map of `coherlint score`, for a terminal."""

from collections.abc import Iterator

from click import style

from coherlint.reports.reporter import Reporter
from coherlint.reports.text import inert, inert_path, wrap
from coherlint.results import ScoreReport

# Upper bound, name, terminal colour. Sound prose mostly scores above the last bound but one.
_BANDS = ((0.05, "poor", "red"), (0.25, "weak", "yellow"), (1.01, "sound", "green"))
_BAR = 8


class HeatMap(Reporter[ScoreReport]):
    def page(self, report: ScoreReport) -> Iterator[str]:
        return _rows(report, self.columns)


REPORTER = HeatMap


def _rows(report: ScoreReport, columns: int) -> Iterator[str]:
    yield f"{style(inert_path(report.path), bold=True)}: {page_label(report)}"
    ending_at = {window.sentences[-1]: window.score for window in report.windows}
    if report.sentences:
        yield style(f" line  score {'':{_BAR}} window  sentence", dim=True)
    for at, sentence in enumerate(report.sentences):
        if sentence.opens_paragraph and at:
            yield ""
        name, colour = band(sentence.score)
        bar = "█" * round(_BAR * (sentence.score or 0))
        cells = style(f"{score_label(sentence.score)} {bar:·<{_BAR}}", fg=colour)
        margin = f"{sentence.start.line:>5}   {cells}   {score_label(ending_at.get(at))}  "
        text = inert(sentence.text)
        for start, stop in wrap(text, max(20, columns - _BAR - 22)):
            yield margin + style(text[start:stop].rstrip(), fg=None if name == "sound" else colour)
            margin = " " * (_BAR + 20) + style("· ", dim=True)
    yield ""


def page_label(report: ScoreReport) -> str:
    return "too little prose to score" if report.score is None else f"score {report.score:.2f}"


def score_label(score: float | None) -> str:
    return "   -" if score is None else f"{score:.2f}"


def band(score: float | None) -> tuple[str, str]:
    if score is None:
        return "unscored", "bright_black"
    return next((name, colour) for bound, name, colour in _BANDS if score < bound)
