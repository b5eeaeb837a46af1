"""What `check` and `score` do once their options are read. Each returns the exit status."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from coherlint.cli.batch import Batch, Page
from coherlint.project.baseline import Baseline
from coherlint.reports import SCORE_FORMATS, reporter_class
from coherlint.reports.reporter import Tally
from coherlint.reports.text import counted
from coherlint.results import Report, ScoreReport
from coherlint.scoring.scorer import Progress

if TYPE_CHECKING:
    from coherlint.project.changes import Changes

CLEAN, FINDINGS, UNTRUSTED = 0, 1, 2


def run_check(batch: Batch) -> int:
    console, settings = batch.console, batch.settings
    if settings.baseline:
        Baseline.load(settings.baseline)
    pages, changes = batch.pages(), _changes(batch)
    if changes:
        pages = [page for page in pages if page.piped is not None or changes.has(page.path)]

    def check(page: Page, progress: Progress) -> tuple[Report, int]:
        from_index = changes and changes.staged and page.piped is None
        text = changes.staged_text(page.path) if changes and from_index else page.text()
        whole = batch.workspace.linter(page.path).check(text, page.name, progress=progress)
        report = batch.workspace.without_baseline(page.path, whole)
        accepted = len(whole.findings) - len(report.findings)
        if changes:
            touched = changes.touched(page.path, report.source, report.findings)
            report = replace(report, findings=touched)
        return report, accepted

    tally = Tally(console.errors)
    reporter = reporter_class(settings.format)(batch.model_name, console.columns)
    for _, (report, accepted) in batch.each(pages, check):
        tally.add(report)
        tally.in_baseline += accepted
        for notice in report.notices:
            console.notice(
                f"{report.path}:{notice.start.line}:{notice.start.column}: {notice.message}"
            )
        console.show(reporter.page(report))
    console.show(reporter.end(tally))
    if tally.foreign_paragraphs and reporter.needs_notes:
        console.notice(
            f"skipped {counted(tally.foreign_paragraphs, 'paragraph')} not in English", "note"
        )
    return (
        UNTRUSTED if tally.errors else FINDINGS if tally.rules and not settings.exit_zero else CLEAN
    )


def run_write_baseline(batch: Batch, path: Path) -> int:
    baseline = Baseline.to_update(path)

    def check(page: Page, progress: Progress) -> Report:
        return batch.workspace.linter(page.path).check(page.text(), page.name, progress=progress)

    found = {page.path: report.findings for page, report in batch.each(batch.pages(), check)}
    baseline.write(found)
    total = counted(sum(map(len, found.values())), "finding")
    batch.console.notice(
        f"accepted {total} from {counted(len(found), 'file')} in {path}", "baseline", "green"
    )
    return UNTRUSTED if batch.console.errors else CLEAN


def run_score(batch: Batch, output_format: str) -> int:
    console = batch.console

    def score(page: Page, progress: Progress) -> ScoreReport:
        return batch.workspace.linter(page.path).score(page.text(), page.name, progress=progress)

    reporter = reporter_class(SCORE_FORMATS[output_format])(batch.model_name, console.columns)
    for _, report in batch.each(batch.pages(), score):
        console.show(reporter.page(report))
    console.show(reporter.end(Tally(console.errors)))
    return UNTRUSTED if console.errors else CLEAN


def _changes(batch: Batch) -> "Changes | None":
    if batch.settings.diff is None and not batch.settings.staged:
        return None
    from coherlint.project.changes import Changes

    folder = next(above for above in batch.anchor.absolute().parents if above.is_dir())
    return Changes(folder, batch.settings.diff, batch.settings.staged)
