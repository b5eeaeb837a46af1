"""The report of `coherlint score --format html`: one file, with no script, that loads nothing."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from coherlint.reports.heat_map import TERMS, page_label
from coherlint.reports.html.markup import escaped, score_cell
from coherlint.reports.html.page import PageView
from coherlint.reports.reporter import Reporter, Tally
from coherlint.reports.text import counted
from coherlint.reports.wording import rule_counts
from coherlint.results import ScoreReport

_LEGEND = f"""<details><summary>How to read this report</summary><ul>
<li><span class="poor key">Red, with a solid line:</span> coherlint reports this sentence. The words
at fault are <mark>boxed</mark>, and the number leads to the reason and the fix.
<li><span class="weak key">Amber, with a dotted line:</span> it comes near to being reported.
<li>{escaped(TERMS[0])} <code>coherlint explain FILE:LINE</code> shows the evidence.
<li>{escaped(TERMS[2])} A section is scored in the same way.
<li>Grey text is markup that coherlint does not read.
</ul></details>"""


class Html(Reporter[ScoreReport]):
    def end(self, tally: Tally) -> Iterator[str]:
        document = "\n".join(_document(self.kept, self.model_name, tally.errors))
        yield document.encode("ascii", "xmlcharrefreplace").decode()


REPORTER = Html


def _document(reports: Sequence[ScoreReport], model: str, errors: Sequence[str]) -> Iterator[str]:
    ranked = sorted(reports, key=_need)
    views = [PageView(report, f"p{number}") for number, report in enumerate(ranked, 1)]
    findings = counted(sum(len(report.checked.findings) for report in reports), "finding")
    yield f"""<!doctype html>
<html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none';style-src 'unsafe-inline'">
<title>coherlint report</title>
<style>{Path(__file__).with_name("style.css").read_text(encoding="utf-8")}</style>
<header id="top"><h1>coherlint report</h1>
<p>{findings} in {counted(len(reports), "page")}. <small>Model: {escaped(model)}</small></p>
{_LEGEND}
<label><input type="checkbox" id="scores"> Show each sentence's score</label>"""
    yield from (f'<p class="error">Not checked: {escaped(error)}</p>' for error in errors)
    yield "</header><main>"
    if len(views) > 1:
        yield from _index(views)
    for view in views:
        yield from view.lines(links_back=len(views) > 1)
    yield "</main></html>"


def _need(report: ScoreReport) -> tuple[int, float]:
    """The most findings first, and then the lowest score."""
    return -len(report.checked.findings), 1.0 if report.score is None else report.score


def _index(views: Sequence[PageView]) -> Iterator[str]:
    yield '<nav class="index" aria-label="Pages"><table>'
    yield "<caption>The pages that need work come first</caption>"
    yield "<thead><tr><th>Page<th>Findings<th>Rules<th>Score<tbody>"
    for view in views:
        report = view.report
        rules = Counter(finding.rule for finding in report.checked.findings)
        kinds = rule_counts(rules)
        yield (
            f'<tr><td><a href="#{view.id}">{escaped(report.path)}</a><td>{rules.total()}<td>{kinds}'
            f'<td title="{page_label(report)}">{score_cell(report.score)}'
        )
    yield "</table></nav>"
