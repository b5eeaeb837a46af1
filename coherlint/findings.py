"""Turn a checked page into its report."""

from dataclasses import replace

from coherlint.history import OldFaults
from coherlint.pipeline import CheckedPage
from coherlint.results import Finding, Fix, ListedSection, Report
from coherlint.rules.candidate import PLACE, Candidate
from coherlint.rules.page import Page
from coherlint.rules.registry import MODEL_THRESHOLDS, RULES
from coherlint.rules.word_edits import place_of
from coherlint.scores import Scale, finding_score, percentile, sentence_scores, with_findings


def report_of(checked: CheckedPage) -> Report:
    """Its findings have their `proposed_fix`, which is still to be tried."""
    page, source, options = checked.page, checked.page.document.source, checked.options
    scale, sentences = Scale(options), sentence_scores(checked)
    old = checked.before and OldFaults(*checked.before)
    findings = [
        replace(
            finding_of(candidate, checked, scale),
            score=finding_score(candidate, scale, sentences),
            proposed_fix=_within_cells(candidate.fix, page),
            is_new=bool(
                old
                and candidate.threshold not in MODEL_THRESHOLDS
                and not old.take(candidate, page)
            ),
        )
        for candidate in checked.reported
    ]
    score = with_findings(checked.signals.score, checked.reported, range(len(page.sentences)))
    return Report(
        page.filename,
        score,
        findings,
        source.saved,
        checked.suppressions.notices,
        [source.position(block.start) for block in page.document.blocks if not block.english],
        _listings(page) if checked.signals.verdicts else [],
        percentile(score, options.scorer.model.published_scores if options.scorer else ()),
    )


def finding_of(candidate: Candidate, checked: CheckedPage, scale: Scale) -> Finding:
    """Without its fix."""
    source, rule = checked.page.document.source, RULES[candidate.rule]
    related, path, place = None, None, ""
    if candidate.elsewhere and checked.project:
        related = candidate.elsewhere.range
        path = checked.project.path_of(candidate.elsewhere.page, checked.page.filename)
        place = f"in {path}:{related.start.line}"
    elif candidate.related:
        related = source.range(*candidate.related)
        place = place_of(related.start.line, source.cell_number(candidate.related.start))
    message = candidate.message or rule.message
    return Finding(
        candidate.rule,
        place.join(message.rsplit(PLACE, 1)) if place else message,
        scale.of(candidate),
        *source.range(*candidate.span),
        window=source.range(*candidate.window),
        text=candidate.text,
        advice=candidate.advice or rule.advice,
        related=related,
        related_path=path,
        focus=candidate.focus and source.range(*candidate.focus),
        cell=source.cell_number(candidate.span.start),
        severity="warning" if candidate.rule in checked.options.warned else "error",
        threshold=None if candidate.exact else scale.threshold(candidate.threshold),
    )


def _listings(page: Page) -> list[ListedSection]:
    source = page.document.source
    return [
        ListedSection(s.listing, s.section.title, source.position(s.sentence.start))
        for s in page.sentences
        if s.listing and not s.before
    ]


def _within_cells(fix: Fix | None, page: Page) -> Fix | None:
    edits = page.document.source.within_cells(fix.edits) if fix else ()
    return replace(fix, edits=edits) if fix and edits else None
