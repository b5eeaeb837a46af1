"""The report of `coherlint score --format html`: one file, with no script, that loads nothing."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from coherlint.reports import legend
from coherlint.reports.html.markup import escaped, escaped_path, link, score_cell
from coherlint.reports.html.page import Around, PageView
from coherlint.reports.reporter import Reporter, Tally
from coherlint.reports.text import counted
from coherlint.reports.wording import rule_counts, standing
from coherlint.results import ScoreReport

_LEGEND = f"""<details><summary>How to read this report</summary><ul>
<li><span class="poor key">Red, with a solid line:</span> {legend.REPORTED}. The words
at fault are <mark>boxed</mark>, and the number leads to the reason and the fix.
<li><span class="poor warning key">Violet, with a dashed line:</span> it is reported as a warning,
which does not fail a run.
<li><span class="weak key">Amber, with a dotted line:</span> {legend.NEARLY_REPORTED}.
<li>{escaped(legend.SENTENCE_SCORE)} <code>coherlint explain FILE:LINE</code> gives the reasons.
<li>{escaped(legend.PAGE_SCORE)} A section is scored in the same way.
<li>The text is your source, with its markup. What is grey is not judged as prose.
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
    pages = {os.path.realpath(view.report.path): view for view in views}
    for before, view, after in zip([None, *views], views, [*views[1:], None], strict=False):
        yield from view.lines(Around(before, after, pages))
    yield "</main></html>"


def _need(report: ScoreReport) -> tuple[int, int, str]:
    """The most errors first, then the most warnings, and then by path."""
    findings = report.checked.findings
    return -sum(finding.severity == "error" for finding in findings), -len(findings), report.path


def _index(views: Sequence[PageView]) -> Iterator[str]:
    yield '<nav class="index" aria-label="Pages"><table>'
    yield "<caption>The pages with the most findings come first</caption>"
    yield "<thead><tr><th>Page<th>Findings<th>Rules<th>Score<tbody>"
    for view in views:
        report = view.report.checked
        rules = Counter(f.rule + " (warning)" * (f.severity == "warning") for f in report.findings)
        unchecked = legend.unchecked_label(report)
        yield (
            f"<tr><td>{link(view.id, escaped_path(report.path))}<td>{rules.total()}"
            f"<td>{rule_counts(rules)} {unchecked and f'<b class=unchecked>{unchecked}</b>'}"
            f"<td>{score_cell(report.score)} <small>{standing(report.percentile)}</small>"
        )
    yield "</table></nav>"
