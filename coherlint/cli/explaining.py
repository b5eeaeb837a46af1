"""`coherlint explain FILE:LINE`: a page's evidence, with what other pages and the baseline say."""

import os
from dataclasses import replace

from coherlint.cli.batch import Batch, Page
from coherlint.cli.exits import CLEAN, UNTRUSTED
from coherlint.document import Position
from coherlint.errors import InputError
from coherlint.explanation import Explanation, RuleEvidence
from coherlint.pipeline import Join
from coherlint.project.other_pages import page_reader
from coherlint.readers import read_page
from coherlint.reports.evidence import evidence_lines
from coherlint.scoring.scorer import Progress
from coherlint.selection import Outcome


def run_explain(batch: Batch, path: str, at: Position) -> int:
    if os.path.isdir(path):
        raise InputError(f"{path}: is a folder; name one page")
    console, workspace = batch.console, batch.workspace

    def explain(page: Page, progress: Progress) -> Explanation:
        return workspace.linter(page.path).explain(page.text(), at, page.name, progress=progress)

    for page, explanation in batch.each(batch.pages(), explain):
        console.show(evidence_lines(_settled(explanation, page, batch), console.columns))
        if workspace.settings(page.path).compares:
            console.note("the settings report only on what changed, which is not applied here")
    return UNTRUSTED if console.errors else CLEAN


def _settled(explanation: Explanation, page: Page, batch: Batch) -> Explanation:
    findings = Join(page_reader(read_page)).settle(page.path, explanation.report).findings
    baseline = batch.workspace.baseline(page.path)
    new = baseline.match(page.path, findings).new if baseline else findings
    by_place = {(f.rule, f.range, f.focus): f for f in findings}

    def settled(evidence: RuleEvidence) -> RuleEvidence | None:
        own = evidence.finding
        if not own or not (evidence.is_reported or evidence.outcome == Outcome.PENDING.value):
            return evidence
        if not (finding := by_place.get((own.rule, own.range, own.focus))):
            return None
        is_accepted = baseline is not None and finding not in new
        outcome = Outcome.REPORTED.value
        if baseline and is_accepted:
            outcome = f"accepted by an entry in the baseline {baseline.path.name}"
        return replace(evidence, outcome=outcome, finding=finding, is_reported=not is_accepted)

    places = [replace(p, rules=[*filter(None, map(settled, p.rules))]) for p in explanation.places]
    return replace(explanation, places=[p for p in places if p.rules or p.is_sentence])
