"""From a document to findings: score if a check needs it, check, select, suppress, join pages."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from coherlint.document import Document
from coherlint.fixes import sound_repairs, to_fix
from coherlint.history import OldFaults
from coherlint.models.folder import TAGGER_THRESHOLD, VECTORS
from coherlint.results import Finding, ListedSection, Report
from coherlint.rules.page import Candidate, Page, Repair
from coherlint.rules.registry import DEFAULT_RULES, RULES
from coherlint.rules.rule import Needs, ReadPage
from coherlint.scoring.page import score_page
from coherlint.scoring.scorer import Progress, Scorer
from coherlint.selection import Decision, Outcome, decide
from coherlint.suppression import Suppressions


@dataclass(frozen=True)
class Analysis:
    page: Page
    decisions: list[Decision]
    """Every candidate, in the order of the page, with why it is reported or not."""
    suppressions: Suppressions
    thresholds: Mapping[str, float]

    @property
    def candidates(self) -> list[Candidate]:
        return [decision.candidate for decision in self.decisions]

    @property
    def reported(self) -> list[Candidate]:
        return [d.candidate for d in self.decisions if d.outcome is Outcome.REPORTED]

    def report(self) -> Report:
        page, document = self.page, self.page.document
        reported = [RULES[candidate.rule].detail(page, candidate) for candidate in self.reported]
        repairs = [_repair(candidate, page) for candidate in reported]
        sound = sound_repairs(document, page.filename, filter(None, repairs))
        old = _old_faults(page, {c.rule for c in reported if c.exact})
        findings = []
        for candidate, repair in zip(reported, repairs, strict=True):
            finding = self.finding(candidate)
            if repair:
                fix = to_fix(repair, document.source) if repair in sound else None
                finding = replace(finding, fix=fix)
            if old and candidate.exact:
                finding = replace(finding, is_new=not old.take(candidate, page))
            findings.append(finding)
        waiting = (d.candidate for d in self.decisions if d.outcome is Outcome.PENDING)
        return Report(
            page.filename,
            page.scores.score,
            findings,
            document.source.saved,
            self.suppressions.notices,
            [
                document.source.position(block.start)
                for block in document.blocks
                if not block.english
            ],
            _listings(page) if page.scores.verdicts else [],
            [(self.finding(candidate), candidate.fact or "") for candidate in waiting],
        )

    def finding(self, candidate: Candidate) -> Finding:
        """Without its fix."""
        source = self.page.document.source
        return Finding(
            candidate.rule,
            candidate.message or RULES[candidate.rule].message,
            candidate.score,
            *source.range(*candidate.span),
            window=source.range(*candidate.window),
            text=candidate.text,
            related=candidate.related and source.range(*candidate.related),
            focus=candidate.focus and source.range(*candidate.focus),
            cell=source.cell_number(candidate.span.start),
            threshold=None if candidate.exact else self.thresholds.get(candidate.threshold, 0.0),
        )


class Join:
    """Settles pending findings. One serves a whole run, and is given its pages in order."""

    def __init__(self, read_page: ReadPage = lambda page, target: None) -> None:
        self._confirm = cache(lambda name: RULES[name].join(read_page))

    def confirmed(self, path: Path, report: Report) -> list[Finding]:
        return [*filter(None, (self._confirm(f.rule)(path, f, fact) for f, fact in report.pending))]

    def settle(self, path: Path, report: Report) -> Report:
        return with_findings(report, self.confirmed(path, report))


def with_findings(report: Report, confirmed: list[Finding]) -> Report:
    findings = sorted([*report.findings, *confirmed], key=lambda finding: finding.range)
    return replace(report, findings=findings, pending=[])


def analyse(
    document: Document,
    filename: str,
    scorer: Scorer,
    thresholds: Mapping[str, float],
    selected: Collection[str] = DEFAULT_RULES,
    progress: Progress | None = None,
    previous: Document | None = None,
    screened: bool = False,
    scored: bool = False,
) -> Analysis:
    """With `scored`, the model reads the page even if no selected rule needs it."""
    vectors = (lambda: scorer.parts.vectors) if VECTORS in scorer.model.sha256 else None
    is_read = scored or needs_model(selected)
    scores = score_page(document, scorer, progress, screened) if is_read else None
    page = Page(document, filename, scores, previous, vectors)
    analysis = analyse_page(page, thresholds, selected)
    if page.previous and page.slips is not None and any(c.exact for c in analysis.reported):
        # An exact check may consult the model's tags, and must see both texts alike.
        page.previous.scores = score_page(page.previous.document, scorer, progress, screened)
    return analysis


def analyse_page(
    page: Page, thresholds: Mapping[str, float], selected: Collection[str] = DEFAULT_RULES
) -> Analysis:
    # A fault lowers the model's scores, so with its rule off it would come back under another.
    running = {*selected, *(DEFAULT_RULES if needs_model(selected) else ())}
    suppressions = Suppressions(page.document)

    def final(decision: Decision) -> Decision:
        candidate = decision.candidate
        if decision.outcome in (Outcome.REPORTED, Outcome.PENDING):
            if candidate.rule not in selected:
                return Decision(candidate, Outcome.NOT_SELECTED)
            if suppressions.covering(candidate.rule, *candidate.span, candidate.exact):
                return Decision(candidate, Outcome.SUPPRESSED)
        return decision

    available = set(Needs) if page.scores.verdicts else set(Needs) - {Needs.SCORES}
    decisions = decide(
        _candidates(page, filter(running.__contains__, RULES), available), thresholds
    )
    return Analysis(page, [*map(final, decisions)], suppressions, thresholds)


def needs_model(rules: Collection[str]) -> bool:
    return _any_needs(Needs.SCORES, rules) or _any_needs(Needs.TAGS, rules)


def _any_needs(what: Needs, rules: Iterable[str]) -> bool:
    return any(RULES[name].needs(what) for name in rules)


def _candidates(page: Page, rules: Iterable[str], needs: Collection[Needs]) -> Iterator[Candidate]:
    for name in rules:
        for check in RULES[name].checks:
            for candidate in check.find(page) if check.needs in needs else ():
                candidate.rule = name
                candidate.threshold = {Needs.SCORES: name, Needs.TAGS: TAGGER_THRESHOLD}.get(
                    check.needs, ""
                )
                sentences = page.sentences[candidate.sentences.start : candidate.sentences.stop]
                reasons = (e.reason for e in check.exemptions if any(map(e.applies, sentences)))
                candidate.exemption = candidate.exemption or next(reasons, "")
                yield candidate


def _old_faults(page: Page, rules: Collection[str]) -> OldFaults | None:
    if not (page.previous and rules):
        return None
    return OldFaults(page.previous, _candidates(page.previous, rules, {Needs.DOCUMENT}))


def _listings(page: Page) -> list[ListedSection]:
    source = page.document.source
    return [
        ListedSection(s.listing, s.section.title, source.position(s.sentence.start))
        for s in page.sentences
        if s.listing and not s.before
    ]


def _repair(candidate: Candidate, page: Page) -> Repair | None:
    repair = RULES[candidate.rule].fix(page, candidate)
    edits = page.document.source.within_cells(repair.edits) if repair else ()
    return repair._replace(edits=edits) if repair and edits else None
