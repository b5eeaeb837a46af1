"""The heat map of `coherlint score`, for a terminal and as a web page."""

from collections.abc import Iterator, Sequence
from html import escape

from click import style

from coherlint.reports.text import inert, inert_path, wrap
from coherlint.results import ScoreReport

# Upper bound, name, terminal colour. Sound prose mostly scores above the last bound but one.
_BANDS = ((0.05, "poor", "red"), (0.25, "weak", "yellow"), (1.01, "sound", "green"))
_BAR = 8
_STYLE = """
body{font:17px/1.65 system-ui,sans-serif;max-width:48rem;margin:2rem auto;padding:0 1rem 0 3.5rem;
color:#1c1e21;background:#fff;overflow-wrap:anywhere}
h2{font-size:1.1rem;border-bottom:1px solid #8886;margin-top:2.5rem}
small,p::before{color:#70757a;font-weight:400}p{position:relative}
p::before{content:attr(data-line);position:absolute;right:100%;margin:.3em 1em;font-size:.75em;
white-space:nowrap}
span{border-radius:3px;padding:1px 0;background:rgb(235 80 40/var(--heat,0))}
.poor{text-decoration:underline wavy #c62300}.unscored{color:#70757a}
.poor::after,.weak::after{content:attr(data-score);font-size:.7em;vertical-align:super;margin:.3em}
@media(prefers-color-scheme:dark){body{color:#e6e6e6;background:#17191c}}
"""


def heat_map(report: ScoreReport, columns: int) -> Iterator[str]:
    yield f"{style(inert_path(report.path), bold=True)}: {_overall(report)}"
    ending_at = {window.sentences[-1]: window.score for window in report.windows}
    if report.sentences:
        yield style(f" line  score {'':{_BAR}} window  sentence", dim=True)
    for at, sentence in enumerate(report.sentences):
        if sentence.opens_paragraph and at:
            yield ""
        name, colour = _band(sentence.score)
        bar = "█" * round(_BAR * (sentence.score or 0))
        cells = style(f"{_number(sentence.score)} {bar:·<{_BAR}}", fg=colour)
        margin = f"{sentence.start.line:>5}   {cells}   {_number(ending_at.get(at))}  "
        text = inert(sentence.text)
        for start, stop in wrap(text, max(20, columns - _BAR - 22)):
            yield margin + style(text[start:stop].rstrip(), fg=None if name == "sound" else colour)
            margin = " " * (_BAR + 20) + style("· ", dim=True)
    yield ""


def html_section(report: ScoreReport) -> str:
    parts = [f"<h2>{escape(inert(report.path))} <small>{_overall(report)}</small></h2>"]
    for sentence in report.sentences:
        if sentence.opens_paragraph:
            parts.append(f'<p data-line="{sentence.start.line}">')
        score = _number(sentence.score).strip()
        heat = 0 if sentence.score is None else 0.55 * (1 - sentence.score) ** 3
        parts.append(
            f'<span class="{_band(sentence.score)[0]}" style="--heat:{heat:.2f}" '
            f'data-score="{score}" title="line {sentence.start.line}, score {score}">'
            f"{escape(inert(sentence.text))}</span>"
        )
    return "\n".join(parts)


def html_page(model: str, sections: Sequence[str]) -> str:
    page = f"""<!doctype html>
<html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none';style-src 'unsafe-inline'">
<title>coherlint heat map</title><style>{_STYLE}</style>
<h1>coherlint heat map</h1>
<small>The redder a sentence, the worse it fits. Scores run from 0 to 1; point at a sentence to see
its own. Grey text was not scored. Model: {escape(model)}.</small>
{"".join(sections)}
</html>"""
    return page.encode("ascii", "xmlcharrefreplace").decode()


def _overall(report: ScoreReport) -> str:
    return "too little prose to score" if report.score is None else f"score {report.score:.2f}"


def _number(score: float | None) -> str:
    return "   -" if score is None else f"{score:.2f}"


def _band(score: float | None) -> tuple[str, str]:
    if score is None:
        return "unscored", "bright_black"
    return next((name, colour) for bound, name, colour in _BANDS if score < bound)
