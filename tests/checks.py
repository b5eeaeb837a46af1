"""Ways to run one rule, for the rules' tests."""

import pytest

from coherlint.document import Source
from coherlint.fixes import fix_all
from coherlint.models.adapters.base import Verdict
from coherlint.pipeline import analyse_page
from coherlint.readers import read
from coherlint.rules.page import Page
from coherlint.scoring.sections import PageScores

MISSED = pytest.mark.xfail(reason="the bundled model misses this: see its card")


def found(linter, text, filename="page.md"):
    """Each finding's rule, and the source that it covers."""
    report = linter.check(text, filename)
    source = report.source
    return [(f.rule, source.text[slice(*source.span(f.range))]) for f in report.findings]


def outcome(rule, text, marker, filename="page.md"):
    """What the pipeline decides when the model blames the sentence that holds `marker`."""
    page = Page(read(text, filename), filename)
    page.scores = PageScores(
        {s.index: Verdict(0.01, rule) if marker in s.text else Verdict(1) for s in page.sentences}
    )
    (decision,) = [d for d in analyse_page(page, {rule: 0.5}).decisions if not d.candidate.exact]
    return decision.reason


def marked(rule, text, filename="page.md", previous=None):
    """The page with « and » around what each of a rule's exact findings points at."""
    text = text.replace("«", "").replace("»", "")
    page = Page(read(text, filename), filename, previous=previous and read(previous, filename))
    report = analyse_page(page, {}, [rule]).report()
    for finding in reversed(report.findings):
        start, end = report.source.span(finding.focus or finding.range)
        text = f"{text[:start]}«{text[start:end]}»{text[end:]}"
    return text


def sentences_marked(text, filename):
    """The page with « and » around each sentence."""
    text = text.replace("«", "").replace("»", "")
    for sentence in reversed(read(text, filename).sentences):
        start, end = sentence.start, sentence.end
        text = f"{text[:start]}«{text[start:end]}»{text[end:]}"
    return text


def fixed(rule, text, unsafe=False, filename="page.md"):
    """`rule` is one name, or a list of them."""
    rules = [rule] if isinstance(rule, str) else rule

    def findings(text):
        return analyse_page(Page(read(text, filename), filename), {}, rules).report().findings

    return fix_all(Source(text), filename, findings(text), findings, unsafe)[0].text
