from dataclasses import replace

from coherlint_lsp.hover import hover_text
from pages import SLIPPED


def test_a_models_finding_shows_its_score_against_the_threshold(linter):
    report = linter.check(SLIPPED)
    (finding,) = report.findings
    text = hover_text(finding, report.source, True)
    assert finding.score < finding.threshold
    assert text.startswith("**garbled**: This is likely a fault")
    assert f"scores {finding.score:.2f} of 1, and a score below {finding.threshold:.2f} is" in text
    close = replace(finding, score=0.4987, threshold=0.5, severity="warning")
    assert "0.49 of 1, and a score below 0.50" in hover_text(close, report.source, True)
    closer = replace(finding, score=0.7987, threshold=0.8)
    assert "0.7987 of 1, and a score below 0.8000" in hover_text(closer, report.source, True)
    assert "(a warning, which fails no run)" in hover_text(close, report.source, True)


def test_a_quotation_mark_at_fault_is_named(linter):
    report = linter.check('The server then shows "Not Found to the user who asked.')
    (finding,) = report.findings
    assert "At fault: the quotation mark" in hover_text(finding, report.source, False)


def test_the_words_at_fault_cannot_act_as_markdown(linter):
    report = linter.check("![x](http://a.b) <b> raises a alert in the log of the server.")
    finding = replace(report.findings[0], focus=report.source.range(0, 20))
    assert r'At fault: "\!\[x\](http\://a\.b) \<b\>"' in hover_text(finding, report.source, True)
    assert 'At fault: "![x](http://a.b) <b>"' in hover_text(finding, report.source, False)
