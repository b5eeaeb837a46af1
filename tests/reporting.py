"""Reports that need no model, and what a reader sees of one in HTML."""

import re
from dataclasses import replace
from html.parser import HTMLParser

from coherlint.findings import report_of
from coherlint.heat import score_report
from coherlint.pipeline import Options, check
from coherlint.readers import read
from coherlint.reports.html import Html
from coherlint.reports.reporter import Tally
from coherlint.results import Finding

WORD = re.compile(r"[^\W_]+")


def scored(text, name="a.md", findings=None, **changes):
    """With the findings of the exact checks, unless others are given."""
    checked = check(read(text, name), name, Options())
    report = replace(report_of(checked), **changes)
    return score_report(checked, report if findings is None else replace(report, findings=findings))


def finding_at(source, start, end, **changes):
    place = source.range(start, end)
    found = Finding(
        "repeated", "It is wrong.", 0, *place, place, source.text[start:end], "Mend it."
    )
    return replace(found, **changes)


def html_of(*reports):
    reporter = Html("model", 100)
    for report in reports:
        reporter.page(report)
    return "".join(reporter.end(Tally()))


class Shown(HTMLParser):
    """The text of a report's pages, less what coherlint adds. Every tag in it must be closed."""

    def __init__(self, html):
        super().__init__()
        self.text, self._open = "", []
        for page in re.findall(r'(?s)<div class="text">.*?(?=</article>)', html):
            self.feed(page)
        assert not self._open

    def handle_starttag(self, tag, attributes):
        is_added = tag in ("a", "small") or ("role", "note") in attributes
        self._open += [(tag, is_added)] * (tag != "wbr")

    def handle_endtag(self, tag):
        assert self._open.pop()[0] == tag

    def handle_data(self, data):
        self.text += "" if any(is_added for _, is_added in self._open) else data
