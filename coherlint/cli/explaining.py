"""`coherlint explain FILE:LINE`: a page's evidence, with what the baseline says."""

import os
from dataclasses import replace

from coherlint.analysis.scorer import Progress
from coherlint.cli.batch import Batch, Page
from coherlint.cli.exits import CLEAN, UNTRUSTED
from coherlint.document import Position
from coherlint.errors import InputError
from coherlint.explanation import Explanation, RuleEvidence
from coherlint.reports.evidence import evidence_lines


def run_explain(batch: Batch, path: str, at: Position) -> int:
    if os.path.isdir(path):
        raise InputError(f"{path}: is a folder; name one page")
    console, workspace = batch.console, batch.workspace

    def explain(page: Page, progress: Progress) -> Explanation:
        linter, project = workspace.linter(page.path), batch.project(page)
        return linter.explain(page.text(), at, page.name, project=project, progress=progress)

    for page, explanation in batch.each(batch.pages(), explain):
        console.show(evidence_lines(_with_baseline(explanation, page, batch), console.columns))
        if workspace.settings(page.path).compares:
            console.note("the settings report only on what changed, which is not applied here")
    return UNTRUSTED if console.errors else CLEAN


def _with_baseline(explanation: Explanation, page: Page, batch: Batch) -> Explanation:
    if not (baseline := batch.workspace.baseline(page.path)):
        return explanation
    new = baseline.match(page.path, explanation.report.findings).new
    outcome = f"accepted by an entry in the baseline {baseline.path.name}"

    def settled(evidence: RuleEvidence) -> RuleEvidence:
        is_accepted = evidence.is_reported and evidence.finding not in new
        return replace(evidence, outcome=outcome, is_reported=False) if is_accepted else evidence

    places = [replace(place, rules=[*map(settled, place.rules)]) for place in explanation.places]
    return replace(explanation, places=places)
