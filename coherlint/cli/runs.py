"""What `check` and `score` do once their options are read. Each returns the exit status."""

from pathlib import Path

from coherlint.analysis.scorer import Progress
from coherlint.cli.batch import Batch, Page
from coherlint.cli.checking import Checked, Checker
from coherlint.cli.console import Console
from coherlint.cli.exits import CLEAN, FINDINGS, UNTRUSTED
from coherlint.errors import CoherlintError
from coherlint.reports import SCORE_FORMATS, reporter_class
from coherlint.reports.reporter import Reporter, Tally
from coherlint.reports.summary import left_out
from coherlint.reports.text import counted
from coherlint.results import Report, ScoreReport


def run_check(batch: Batch, fix: bool = False, statistics: bool = False) -> int:
    console, checker, workspace = batch.console, Checker(batch, fix), batch.workspace
    tally, fails = Tally(console.errors), False
    is_dry = fix and batch.dry_run
    form = batch.format
    if statistics:
        form = "json_statistics" if form == "json" else "statistics"
    reporter = (
        _dry_run(batch) if is_dry else reporter_class(form)(batch.model_name, console.columns)
    )
    pages = checker.pages()
    for page, checked in batch.each(pages, checker.check):
        try:
            checker.finish(page, checked, reporter.shows_fixes)
        except CoherlintError as error:
            console.error(str(error))
            continue
        report, settings = checked.report, workspace.settings(page.path)
        if page.path in checker.affected and not report.findings:
            continue
        _tell(page, checked, console, settings.staged and not is_dry)
        tally.add(report, settings.unsafe_fixes)
        tally.selected |= settings.rules
        tally.accepted, tally.stale = tally.accepted + checked.accepted, tally.stale + checked.stale
        tally.fixed += checked.fixed.fixes if checked.fixed else 0
        # A fix changes neither the file of a dry run nor the index, so their fault remains.
        remains = checked.unfixed if is_dry or settings.staged else []
        fails |= (
            any(f.severity == "error" for f in (*remains, *report.findings))
            and not settings.exit_zero
        )
        console.show(
            reporter.fixed_page(checked.fixed.before, checked.fixed.after, report)
            if checked.fixed
            else reporter.page(report)
        )
    tally.not_prose = [path.as_posix() for path in batch.not_prose]
    if not any(workspace.settings(page.path).compares for page in pages):
        tally.stale += workspace.orphans(batch.folders)
    console.show(reporter.end(tally))
    for note in () if reporter.has_summary else left_out(tally, is_dry):
        console.note(note)
    return UNTRUSTED if console.errors else FINDINGS if fails else CLEAN


def _dry_run(batch: Batch) -> Reporter[Report]:
    from coherlint.cli.dry_run import DryRun

    return DryRun(batch.model_name, batch.console)


def _tell(page: Page, checked: Checked, console: Console, is_staged: bool) -> None:
    if checked.warning:
        console.notice(checked.warning)
    if checked.error:
        console.error(checked.error)
    if checked.fixed and is_staged:
        console.note(f"{page.name}: fixed in the work tree; stage it again")
    for notice in checked.report.notices:
        console.notice(f"{page.name}:{notice.start.line}:{notice.start.column}: {notice.message}")
    if foreign := checked.report.foreign_paragraphs:
        others = f", and {len(foreign) - 1} more on the page" * (len(foreign) > 1)
        console.note(
            f"{page.name}:{foreign[0].line}:{foreign[0].column}: skipped a paragraph not "
            f"in English{others}"
        )


def run_write_baseline(batch: Batch, path: Path) -> int:
    from coherlint.project.baseline import Baseline

    baseline, checker, found = Baseline.to_update(path), Checker(batch, whole_files=True), {}
    for page, checked in batch.each(checker.pages(), checker.check):
        checker.finish(page, checked)
        found[page.path] = batch.workspace.settings(page.path).rules, checked.report.findings
    baseline.write(found)
    total = counted(sum(len(findings) for _, findings in found.values()), "finding")
    batch.console.notice(
        f"accepted {total} from {counted(len(found), 'file')} in {path}", "baseline", "green"
    )
    return UNTRUSTED if batch.console.errors else CLEAN


def run_score(batch: Batch, output_format: str) -> int:
    console = batch.console

    def score(page: Page, progress: Progress) -> ScoreReport:
        linter, project = batch.workspace.linter(page.path), batch.project(page)
        return linter.score(page.text(), page.name, project=project, progress=progress)

    reporter = reporter_class(SCORE_FORMATS[output_format])(batch.model_name, console.columns)
    for _, report in batch.each(batch.pages(), score):
        console.show(reporter.page(report))
    console.show(reporter.end(Tally(console.errors)))
    return UNTRUSTED if console.errors else CLEAN
