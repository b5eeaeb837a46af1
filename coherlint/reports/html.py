"""The heat map of `coherlint score`, as a web page."""

from collections.abc import Iterator, Sequence
from html import escape

from coherlint.reports.heat_map import MARKS, TERMS, band, mark_label, page_label, score_label
from coherlint.reports.reporter import Reporter, Tally
from coherlint.reports.text import inert
from coherlint.results import ScoreReport

_STYLE = """
body{font:17px/1.65 system-ui,sans-serif;max-width:48rem;margin:2rem auto;padding:0 1rem 0 3.5rem;
color:#1c1e21;background:#fff;overflow-wrap:anywhere}
h2{font-size:1.1rem;border-bottom:1px solid #8886;margin-top:2.5rem}
small,p::before{color:#70757a;font-weight:400}p{position:relative}
p::before{content:attr(data-line);position:absolute;right:100%;margin:.3em 1em;font-size:.75em;
white-space:nowrap}
span{border-radius:3px;padding:1px 0}ul{font-size:.85em;padding:0;list-style:none}li{margin:.3em 0}
.poor{background:#eb3c2859;text-decoration:underline wavy #c62300}.weak{background:#ffb3004d}
.unscored{color:#70757a}
.poor::after,.weak::after{content:attr(data-mark);font-size:.7em;vertical-align:super;margin:.3em}
@media(prefers-color-scheme:dark){body{color:#e6e6e6;background:#17191c}}
"""


class Html(Reporter[ScoreReport]):
    def end(self, tally: Tally) -> Iterator[str]:
        yield _page(self.model_name, [*map(_section, self.kept)])


REPORTER = Html


def _section(report: ScoreReport) -> str:
    parts = [f"<h2>{escape(inert(report.path))} <small>{page_label(report)}</small></h2>"]
    ending_at = {window.sentences[-1]: window.score for window in report.windows}
    for at, sentence in enumerate(report.sentences):
        if sentence.opens_paragraph:
            parts.append(f'<p data-line="{sentence.start.line}">')
        score, window = (score_label(x).strip() for x in (sentence.score, ending_at.get(at)))
        parts.append(
            f'<span class="{band(sentence)}" data-mark="{mark_label(sentence)}" '
            f'data-score="{score}" title="line {sentence.start.line}, '
            f'score {score}, window {window}">'
            f"{escape(inert(sentence.text))}</span>"
        )
    return "\n".join(parts)


def _page(model: str, sections: Sequence[str]) -> str:
    page = f"""<!doctype html>
<html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none';style-src 'unsafe-inline'">
<title>coherlint heat map</title><style>{_STYLE}</style>
<h1>coherlint heat map</h1>
<ul>{"".join(f'<li class="{name}">{escape(text)}' for name, text in MARKS.items())}
{"".join(f"<li>{escape(text)}" for text in (TERMS[0], TERMS[2]))}
<li>Point at a sentence to see its score and its window's. {escape(TERMS[1])}
<li>Grey text was not scored. Model: {escape(model)}.</ul>
{"".join(sections)}
</html>"""
    return page.encode("ascii", "xmlcharrefreplace").decode()
