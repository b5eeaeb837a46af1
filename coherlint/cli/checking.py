"""Check one page of a run: against git and the baseline, and with its fixes."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from coherlint.cli.batch import Batch, Page
from coherlint.cli.fixing import Fixed, fix_page
from coherlint.document import Source
from coherlint.errors import CoherlintError, InputError
from coherlint.pipeline import Join, with_findings
from coherlint.project.files import TEMPORARY_FILES
from coherlint.project.other_pages import page_reader
from coherlint.readers import read_page, source_of
from coherlint.results import Finding, Report
from coherlint.rules.registry import RULES
from coherlint.rules.rule import Needs
from coherlint.scoring.scorer import Progress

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
    accepted: int = 0
    stale: int = 0
    """How many of the page's entries in the baseline excuse nothing."""


class Checker:
    def __init__(self, batch: Batch, fix: bool = False, whole_files: bool = False) -> None:
        self._batch, self._workspace, self._fix = batch, batch.workspace, fix
        self._whole_files = whole_files
        """Every finding counts, whatever git and the baseline say."""
        self._comparisons: dict[Path, Comparison] = {}
        self.bystanders: set[Path] = set()
        """Pages with no change, which are checked only for what changed pages did to them."""
        self._changed_names: set[str] = set()
        self._now = Join(page_reader(self._present_text))
        self._before = Join(page_reader(self._old_text))

    def pages(self) -> list[Page]:
        """Bystanders come first, so that of two copies the changed one is reported."""
        pages, console = [], self._batch.console
        for page in self._batch.pages():
            try:
                if comparison := self._comparison(page.path):
                    self._comparisons[page.path] = comparison
                pages.append(page)
            except CoherlintError as error:
                console.error(str(error))
        for folder in self._batch.folders if not pages else ():
            self._comparison(folder / "page.md")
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
        self.bystanders = {page.path for page in unchanged}
        for page in unchanged:
            if page.is_named and not os.path.exists(page.path):
                console.error(f"{page.name}: no such file or folder")
        changed = [page for page in pages if page.path not in self.bystanders]
        self._changed_names = {page.path.name for page in changed}
        return [page for page in unchanged if changed and os.path.exists(page.path)] + changed

    def check(self, page: Page, progress: Progress) -> Checked:
        """The part that needs no other page's result, and may run on any thread."""
        if page.path in self.bystanders:
            return self._check_bystander(page)
        linter, comparison = self._workspace.linter(page.path), self._comparisons.get(page.path)
        is_staged = comparison is not None and comparison.staged and page.piped is None
        text = comparison.staged_text(page.path) if comparison and is_staged else page.text()
        old_text, warning = None, ""
        try:
            old_text = comparison.old_text(page.path) if comparison else None
        except InputError as error:
            warning = f"{page.name}: {error}"
        check = partial(
            linter.check_alone, filename=page.name, previous=old_text, progress=progress
        )
        checked = Checked(check(text), comparison, old_text, warning)
        if self._fix:
            self._apply_fixes(page, checked, check)
        return checked

    def finish(self, page: Page, checked: Checked) -> None:
        """Leave in the report only what is to be shown. Pages must come in order."""
        confirmed = self._now.confirmed(page.path, checked.report)
        if checked.old_text is not None:
            before = {
                (f.rule, f.focus or f.range)
                for f in self._before.confirmed(page.path, checked.report)
            }
            confirmed = [
                replace(f, is_new=(f.rule, f.focus or f.range) not in before) for f in confirmed
            ]
        report = with_findings(checked.report, confirmed)
        findings = report.findings
        if not self._whole_files and (baseline := self._workspace.baseline(page.path)):
            findings, unused = baseline.match(page.path, findings, adopt=True)
            if page.path not in self.bystanders:
                rules = self._workspace.settings(page.path).rules
                checked.stale = sum(entry.rule in rules for entry in unused)
                checked.accepted = len(report.findings) - len(findings)
        checked.report = replace(report, findings=_changed(checked, report, findings))

    def _apply_fixes(self, page: Page, checked: Checked, check: Callable[[str], Report]) -> None:
        settings, baseline = (
            self._workspace.settings(page.path),
            self._workspace.baseline(page.path),
        )
        reports = {checked.report.source.text: checked.report}

        def findings_in(text: str) -> list[Finding]:
            report = reports[text] = reports.get(text) or check(text)
            new = baseline.match(page.path, report.findings).new if baseline else report.findings
            return _changed(checked, report, new)

        if settings.dry_run and not self._batch.dry_run:
            return  # the run prints no diff, and this page's settings forbid writing
        try:
            settings = replace(settings, dry_run=self._batch.dry_run)
            checked.fixed = fix_page(page, checked.report.source, findings_in, settings)
        except InputError as error:
            checked.error = f"{page.name}: not fixed: {error}"
        if checked.fixed:
            checked.report = reports[checked.fixed.after.text]

    def _check_bystander(self, page: Page) -> Checked:
        settings, report = (
            self._workspace.settings(page.path),
            Report(page.name, None, [], Source("")),
        )
        with suppress(InputError):
            text = page.text()
            joining = (
                RULES[name] for name in settings.rules if RULES[name].needs(Needs.OTHER_PAGES)
            )
            if rules := [
                rule.name for rule in joining if rule.may_depend_on(text, self._changed_names)
            ]:
                alone = (
                    self._workspace.linter(page.path)
                    .with_rules(select=rules)
                    .check_alone(text, page.name)
                )
                report = replace(report, source=alone.source, pending=alone.pending)
        return Checked(report, self._comparisons[page.path], report.source.text)

    def _comparison(self, path: Path) -> "Comparison | None":
        settings = self._workspace.settings(path)
        if self._whole_files or not settings.compares:
            return None
        return self._changes.comparison(path, settings.diff, settings.staged)

    @cached_property
    def _changes(self) -> "Changes":
        from coherlint.project.changes import Changes

        return Changes()

    def _present_text(self, path: Path) -> str:
        comparison = self._comparison(path) if self._comparisons else None
        return comparison.staged_text(path) if comparison and comparison.staged else read_page(path)

    def _old_text(self, path: Path) -> str | None:
        comparison = self._comparison(path)
        return comparison.old_text(path) if comparison else read_page(path)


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
