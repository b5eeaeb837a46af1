from dataclasses import replace

from coherlint_lsp.hover import hover_text
from pages import PASTED


def test_a_models_finding_shows_its_score_against_the_threshold(linter):
    report = linter.check(PASTED)
    (finding,) = report.findings
    head = (
        f"**off-topic**: score {finding.score:.2f}, below the threshold of {finding.threshold:.2f}"
    )
    assert finding.score < finding.threshold
    assert hover_text(finding, report.source, True).startswith(head)


def test_the_words_at_fault_cannot_act_as_markdown(linter):
    report = linter.check("![x](http://a.b) <b> raises a alert in the log of the server.")
    finding = replace(report.findings[0], focus=report.source.range(0, 20))
    assert r'At fault: "\!\[x\](http\://a\.b) \<b\>"' in hover_text(finding, report.source, True)
    assert 'At fault: "![x](http://a.b) <b>"' in hover_text(finding, report.source, False)
