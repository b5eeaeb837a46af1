"""The heat map of `coherlint score`, for a terminal."""

from collections import deque
from collections.abc import Iterator

from click import style
from rich.text import Text

from coherlint.reports import legend
from coherlint.reports.drawing import Row, drawn, hanging, plain
from coherlint.reports.reporter import Reporter, Tally
from coherlint.reports.text import inert_path
from coherlint.reports.wording import COLOURS, related_note, score_label
from coherlint.results import Finding, ScoreReport

_COLOURS = {"poor": "red", "weak": "yellow", "sound": "", "unscored": "bright_black"}
_LEGEND = (
    (f"Red: {legend.REPORTED}, under the rule in brackets.", "poor"),
    (f"Amber: {legend.NEARLY_REPORTED}.", "weak"),
    (legend.SENTENCE_SCORE, "unscored"),
    ("A window is a sentence with the two before it, and has their mean score.", "unscored"),
    (legend.PAGE_SCORE, "unscored"),
)
_BAR = 8
_WIDE = 70
"""A narrower terminal gets no bars."""


class HeatMap(Reporter[ScoreReport]):
    def page(self, report: ScoreReport) -> Iterator[str]:
        labels = legend.page_label(report.checked), legend.unchecked_label(report.checked)
        yield f"{style(inert_path(report.path), bold=True)}: {'; '.join(filter(None, labels))}"
        yield from hanging(_rows(report, _BAR * (self.columns >= _WIDE)), self.columns)
        yield ""

    def end(self, tally: Tally) -> Iterator[str]:
        for text, band in _LEGEND:
            yield from drawn(plain(text, _COLOURS[band]), self.columns)


REPORTER = HeatMap


def _rows(report: ScoreReport, bar: int) -> Iterator[Row]:
    def margin(line: int, score: float | None, colour: str, window: float | None = None) -> Text:
        cells = f"{score_label(score):>4} {'█' * round(bar * (score or 0)):·<{bar}}"
        return Text.assemble(f"{line:>5}   ", (cells, colour), f"   {score_label(window):>4}  ")

    def reason(finding: Finding) -> Row:
        words = finding.message, related_note(finding, report.document.source)
        text = "Warning: " * (finding.severity == "warning") + " ".join(words)
        return Text(f"{'= ':>{bar + 22}}"), plain(text)

    def outside_prose(finding: Finding) -> Iterator[Row]:
        colour = COLOURS[finding.severity]
        text = plain(f"{finding.text} [{finding.rule}]", colour)
        yield margin(finding.start.line, finding.score, colour), text
        yield reason(finding)

    ending_at = {window.sentences[-1]: window.score for window in report.windows}
    english = [block.english for block in report.document.blocks for _ in block.sentences]
    findings = deque(sorted(report.checked.findings, key=lambda finding: finding.start))
    if report.sentences or findings:
        yield Text(f" line  score {'':{bar}} window  ", "dim"), Text("sentence", "dim")
    for at, sentence in enumerate(report.sentences):
        while findings and findings[0].end <= sentence.start:
            yield from outside_prose(findings.popleft())
        if sentence.opens_paragraph and at:
            yield Text(), Text()
        colour = _COLOURS[legend.band(sentence)]
        label = legend.mark_label(sentence) if english[at] else f"[{legend.NOT_ENGLISH}]"
        yield (
            margin(sentence.start.line, sentence.score, colour, ending_at.get(at)),
            plain(f"{sentence.text} {label}".rstrip(), colour),
        )
        while findings and findings[0].start < sentence.end:
            yield reason(findings.popleft())
    for finding in findings:
        yield from outside_prose(finding)
