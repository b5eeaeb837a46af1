"""Check one page of a run: against git and the baseline, and with its fixes."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from coherlint.analysis.scorer import Progress
from coherlint.cli.affected import affected_pages
from coherlint.cli.batch import Batch, Page
from coherlint.cli.fixing import Fixed, fix_page
from coherlint.document import Source
from coherlint.document.memo import Memo
from coherlint.errors import CoherlintError, InputError
from coherlint.index.project import Project
from coherlint.linter import OldText
from coherlint.project.files import TEMPORARY_FILES
from coherlint.readers import source_of
from coherlint.results import Finding, Report
from coherlint.rules.registry import RULES

if TYPE_CHECKING:
    from coherlint.project.changes import Changes, Comparison


@dataclass
class Checked:
    report: Report
    comparison: "Comparison | None" = None
    old_text: str | None = None
    warning: str = ""
    error: str = ""
    fixed: Fixed | None = None
    unfixed: list[Finding] = field(default_factory=list)
    """What was to be shown before the fixes, if there were any."""
    accepted: int = 0
    stale: int = 0
    """How many of the page's entries in the baseline excuse nothing."""
    memo: Memo = field(default_factory=Memo)


class Checker:
    def __init__(self, batch: Batch, fix: bool = False, whole_files: bool = False) -> None:
        self._batch, self._workspace, self._fix = batch, batch.workspace, fix
        self._whole_files = whole_files
        """Every finding counts, whatever git and the baseline say."""
        self._comparisons: dict[Path, Comparison] = {}
        self.affected: set[Path] = set()
        """Pages with no change, which are checked only for what a change elsewhere did to them."""

    def pages(self) -> list[Page]:
        pages, console = [], self._batch.console
        for page in self._batch.pages():
            try:
                if comparison := self._comparison(page.path):
                    self._comparisons[page.path] = comparison
                pages.append(page)
            except CoherlintError as error:
                console.error(str(error))
        # A change may consist of deleted pages alone.
        for path in self._batch.anchors if not (pages or console.errors) else ():
            if comparison := self._comparison(path):
                self._comparisons[path] = comparison
        unchanged = [
            p
            for p in pages
            if p.piped is None and (c := self._comparisons.get(p.path)) and not c.has(p.path)
        ]
        if _is_pre_commit_on_chosen_files() and any(
            p.is_named and self._comparisons[p.path].staged for p in unchanged
        ):
            self._comparisons = {path: c for path, c in self._comparisons.items() if not c.staged}
            unchanged = [page for page in unchanged if page.path in self._comparisons]
        for page in unchanged:
            if page.is_named and not os.path.exists(page.path):
                console.error(f"{page.name}: no such file or folder")
        untouched = {page.path for page in unchanged}
        changed = [page for page in pages if page.path not in untouched]
        affected = affected_pages(self._batch, self._comparisons, changed, unchanged)
        self._comparisons |= affected
        self.affected = set(affected)
        return [*map(Page, affected), *changed]

    def check(self, page: Page, progress: Progress) -> Checked:
        """The part that may run on any thread."""
        if page.path in self.affected:
            return self._check_affected(page)
        linter, comparison = self._workspace.linter(page.path), self._comparisons.get(page.path)
        text, old_text, warning, memo = self._text(page), None, "", Memo()
        try:
            old_text = comparison.old_text(page.path) if comparison else None
        except InputError as error:
            warning = f"{page.name}: {error}"

        def find(text: str) -> Report:
            project, old_project = self._projects(page)
            previous = None if old_text is None else OldText(old_text, old_project)
            return linter.find(
                text, page.name, project=project, previous=previous, memo=memo, progress=progress
            )

        checked = Checked(find(text), comparison, old_text, warning, memo=memo)
        if self._fix:
            self._apply_fixes(page, checked, find)
        return checked

    def finish(self, page: Page, checked: Checked, with_fixes: bool = False) -> None:
        """Leave in the report only what is to be shown. Pages must come in order."""
        report = checked.report
        findings = report.findings
        if not self._whole_files and (baseline := self._workspace.baseline(page.path)):
            findings, unused = baseline.match(page.path, findings, adopt=True)
            if page.path not in self.affected:
                rules = self._workspace.settings(page.path).rules
                checked.stale = sum(entry.rule in rules for entry in unused)
                checked.accepted = len(report.findings) - len(findings)
        checked.report = replace(report, findings=_changed(checked, report, findings))
        if with_fixes:
            linter = self._workspace.linter(page.path)
            checked.report = linter.with_fixes(checked.report, checked.memo)

    def _text(self, page: Page) -> str:
        comparison = self._comparisons.get(page.path)
        is_staged = comparison and comparison.staged and page.piped is None
        return comparison.staged_text(page.path) if comparison and is_staged else page.text()

    def _projects(self, page: Page) -> tuple[Project, Project | None]:
        """As it is, and before the change if there is one."""
        if not (comparison := self._comparisons.get(page.path)):
            return self._batch.project(page), None
        now, before = self._batch.indexes.compared(page.path, self._workspace, comparison)
        name = comparison.name(page.path)
        return Project(now, name), Project(before, comparison.old_names.get(name) or name)

    def _apply_fixes(self, page: Page, checked: Checked, find: Callable[[str], Report]) -> None:
        settings, baseline = (
            self._workspace.settings(page.path),
            self._workspace.baseline(page.path),
        )
        reports = {checked.report.source.text: checked.report}

        @cache
        def findings_in(text: str) -> list[Finding]:
            report = reports[text] = reports.get(text) or find(text)
            new = baseline.match(page.path, report.findings).new if baseline else report.findings
            shown = replace(report, findings=_changed(checked, report, new))
            return self._workspace.linter(page.path).with_fixes(shown, checked.memo).findings

        if settings.dry_run and not self._batch.dry_run:
            return  # the run prints no diff, and this page's settings forbid writing
        try:
            settings = replace(settings, dry_run=self._batch.dry_run)
            checked.fixed = fix_page(page, checked.report.source, findings_in, settings)
        except InputError as error:
            checked.error = f"{page.name}: not fixed: {error}"
        if checked.fixed:
            checked.unfixed = findings_in(checked.report.source.text)
            checked.report = reports[checked.fixed.after.text]

    def _check_affected(self, page: Page) -> Checked:
        rules = [name for name in self._workspace.settings(page.path).rules if RULES[name].affected]
        linter = self._workspace.linter(page.path).with_select(rules)
        project, old_project = self._projects(page)
        report = Report(page.name, None, [], Source(""))
        with suppress(InputError):
            text = self._text(page)
            found = linter.find(
                text, page.name, project=project, previous=OldText(text, old_project)
            )
            report = Report(page.name, None, [f for f in found.findings if f.is_new], found.source)
        return Checked(report)

    def _comparison(self, path: Path) -> "Comparison | None":
        settings = self._workspace.settings(path)
        if self._whole_files or not settings.compares:
            return None
        return self._changes.comparison(path, settings.diff, settings.staged)

    @cached_property
    def _changes(self) -> "Changes":
        from coherlint.project.changes import Changes

        return Changes()


def _changed(checked: Checked, report: Report, findings: list[Finding]) -> list[Finding]:
    """Those that an edit brought, or whose window has a changed line or lost a line."""
    if not findings or checked.comparison is None or checked.old_text is None:
        return findings
    # In a notebook, only the lines of the cells count: running it changes many others.
    try:
        old, new = (source_of(text, report.path) for text in (checked.old_text, report.source.text))
    except InputError:
        return findings
    with TEMPORARY_FILES:  # git compares copies of the two texts
        lines = checked.comparison.changed_lines(old, new)
    return [f for f in findings if f.is_new or lines.touch(new.own_range(f.window))]


def _is_pre_commit_on_chosen_files() -> bool:
    """As with `pre-commit run --all-files`. In a commit, git names the index for its hooks."""
    return os.environ.get("PRE_COMMIT") == "1" and "GIT_INDEX_FILE" not in os.environ
