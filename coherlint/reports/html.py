"""The heat map of `coherlint score`, as a web page."""

from collections.abc import Iterator, Sequence
from html import escape

from coherlint.reports.heat_map import band, page_label, score_label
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
span{border-radius:3px;padding:1px 0;background:rgb(235 80 40/var(--heat,0))}
.poor{text-decoration:underline wavy #c62300}.unscored{color:#70757a}
.poor::after,.weak::after{content:attr(data-score);font-size:.7em;vertical-align:super;margin:.3em}
@media(prefers-color-scheme:dark){body{color:#e6e6e6;background:#17191c}}
"""


class Html(Reporter[ScoreReport]):
    def end(self, tally: Tally) -> Iterator[str]:
        yield _page(self.model_name, [*map(_section, self.kept)])


REPORTER = Html


def _section(report: ScoreReport) -> str:
    parts = [f"<h2>{escape(inert(report.path))} <small>{page_label(report)}</small></h2>"]
    for sentence in report.sentences:
        if sentence.opens_paragraph:
            parts.append(f'<p data-line="{sentence.start.line}">')
        score = score_label(sentence.score).strip()
        heat = 0 if sentence.score is None else 0.55 * (1 - sentence.score) ** 3
        parts.append(
            f'<span class="{band(sentence.score)[0]}" style="--heat:{heat:.2f}" '
            f'data-score="{score}" title="line {sentence.start.line}, score {score}">'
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
<small>The redder a sentence, the worse it fits. Scores run from 0 to 1; point at a sentence to see
its own. Grey text was not scored. Model: {escape(model)}.</small>
{"".join(sections)}
</html>"""
    return page.encode("ascii", "xmlcharrefreplace").decode()
