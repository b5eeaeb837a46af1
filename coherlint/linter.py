"""The facade: text in, report out."""

import copy
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

from coherlint.analysis.scorer import Progress, Scorer
from coherlint.analysis.scoring import score_lists
from coherlint.cache.reports import ReportCache
from coherlint.cache.scores import ScoreCache, default_folder
from coherlint.document import Position
from coherlint.document.memo import Memo
from coherlint.errors import InputError, SettingsError, unknown
from coherlint.findings import report_of
from coherlint.fixes import sound_fixes
from coherlint.heat import score_report
from coherlint.index.project import Project
from coherlint.models.folder import BUNDLED, SENSITIVITIES, ModelFolder
from coherlint.pipeline import CheckedPage, Options, Previous, check
from coherlint.readers import read
from coherlint.results import Report, ScoreReport
from coherlint.rules.registry import DEFAULT_RULES, RULES, needs_model
from coherlint.selection import ALL_RULES
from coherlint.vocabulary import vocabulary

if TYPE_CHECKING:
    from coherlint.explanation import Explanation


class OldText(NamedTuple):
    """A page before the edit that is being checked."""

    text: str
    project: Project | None = None


class Linter:
    """Checks and scores prose with one model. It reads no settings file, and is thread-safe."""

    def __init__(
        self,
        model: str | os.PathLike[str] | None = None,
        *,
        sensitivity: str = "normal",
        select: Iterable[str] | None = None,
        ignore: Iterable[str] = (),
        accept: Iterable[str] = (),
        warn: Iterable[str] = (),
        cache: bool = True,
        threads: int | None = None,
    ) -> None:
        folder = ModelFolder.open(BUNDLED if model is None else Path(model))
        self._scorer = Scorer(folder, ScoreCache(default_folder()) if cache else None, threads)
        self._reports = ReportCache(default_folder()) if cache else None
        self._choose(sensitivity, select, ignore, accept, warn)

    @property
    def model_name(self) -> str:
        """The model's name and the start of its hash."""
        return self._scorer.model.label

    def with_rules(
        self,
        *,
        sensitivity: str = "normal",
        select: Iterable[str] | None = None,
        ignore: Iterable[str] = (),
        accept: Iterable[str] = (),
        warn: Iterable[str] = (),
    ) -> Self:
        """A linter with other rules that shares this one's loaded model."""
        other = copy.copy(self)
        other._choose(sensitivity, select, ignore, accept, warn)
        return other

    def with_select(self, rules: Iterable[str]) -> Self:
        """Like `with_rules`, but all else stays as it is."""
        other = copy.copy(self)
        other._options = replace(self._options, rules=frozenset(rules))
        return other

    def check(
        self, text: str, filename: str = "text.md", *, progress: Progress | None = None
    ) -> Report:
        """Find the faults in `text`. The file name's suffix tells Markdown from plain text."""
        memo = Memo()
        return self.with_fixes(self.find(text, filename, memo=memo, progress=progress), memo)

    def find(
        self,
        text: str,
        filename: str,
        *,
        project: Project | None = None,
        previous: OldText | None = None,
        memo: Memo | None = None,
        on_disk: bool = True,
        progress: Progress | None = None,
    ) -> Report:
        """Like `check`, but no fix is tried yet, and checks may ask about the page's project.

        With `previous`, findings say whether the edit brought them. A `memo` from an earlier text
        of the page saves the work on the sections that are the same.
        """
        name, options, model = str(filename), self._options, self._scorer.model

        def find() -> Report:
            document, old = read(text, name, memo), None
            with suppress(InputError):
                old = previous and Previous(
                    read(previous.text, name, document.memo), previous.project
                )
            return report_of(check(document, name, options, project, old, progress))

        if self._reports is None or not on_disk:
            return find()
        scoring = model.thresholds, model.cut_lead, model.topic_weights, model.published_scores
        return self._reports.report(
            find,
            [*filter(None, (project, previous and previous.project))],
            text,
            name,
            previous and previous.text,
            (sorted(options.rules), options.sensitivity, self.model_name),
            (vocabulary(options.accepted).digest, sorted(options.warned)),
            (self._scorer.platform, scoring) if needs_model(options.rules) else (),
        )

    def with_fixes(self, report: Report, memo: Memo | None = None, on_disk: bool = True) -> Report:
        """Try each proposed fix on a copy of the page, and offer those that do no damage."""
        text, fixes = report.source.original, [f.proposed_fix for f in report.findings]
        if not any(fixes):
            return report

        def trials() -> list[bool]:
            sound = sound_fixes(read(text, report.path, memo), report.path, filter(None, fixes))
            return [fix in sound for fix in fixes]

        stored = self._reports if on_disk else None
        passed = stored.trials(trials, text, report.path, fixes) if stored else trials()
        tried = zip(report.findings, passed, strict=True)
        return replace(
            report, findings=[replace(f, fix=f.proposed_fix) if ok else f for f, ok in tried]
        )

    def score(
        self,
        text: str,
        filename: str = "text.md",
        *,
        project: Project | None = None,
        progress: Progress | None = None,
    ) -> ScoreReport:
        """Score every sentence and window of `text`."""
        return score_report(*self._in_full(text, filename, project, progress))

    def explain(
        self,
        text: str,
        at: Position,
        filename: str = "text.md",
        *,
        project: Project | None = None,
        progress: Progress | None = None,
    ) -> "Explanation":
        """The evidence about the sentences on one line of `text`. A column of 0 takes them all."""
        from coherlint.explanation import explain_line

        return explain_line(*self._in_full(text, filename, project, progress), at)

    def score_documents(
        self, documents: Iterable[Sequence[str]], *, progress: Progress | None = None
    ) -> list[float]:
        """One score for each list of sentences. An empty list has no fault, and scores 1."""
        run = partial(self._scorer.run, progress=progress)
        scored = score_lists(self._scorer.adapter, run, documents, self._scorer)
        return [scores.overall for scores in scored]

    def close(self) -> None:
        """Stop the worker threads and close the cache."""
        self._scorer.close()
        if self._reports:
            self._reports.close()

    def _in_full(
        self, text: str, filename: str, project: Project | None, progress: Progress | None
    ) -> tuple[CheckedPage, Report]:
        document, options = read(text, filename), replace(self._options, in_full=True)
        checked = check(document, filename, options, project, progress=progress)
        return checked, self.with_fixes(report_of(checked), document.memo, on_disk=False)

    def _choose(
        self,
        sensitivity: str,
        select: Iterable[str] | None,
        ignore: Iterable[str],
        accept: Iterable[str],
        warn: Iterable[str],
    ) -> None:
        if sensitivity not in SENSITIVITIES:
            raise SettingsError(unknown("sensitivity", sensitivity, SENSITIVITIES))
        selected, ignored = set(DEFAULT_RULES if select is None else select), set(ignore)
        warned = {rule for name in warn for rule in (RULES if name == ALL_RULES else [name])}
        if strange := sorted((selected | ignored | warned) - set(RULES)):
            raise SettingsError(unknown("rule", strange[0], RULES))
        if isinstance(accept, str):
            raise SettingsError("accept must be a list")
        self._options = Options(
            frozenset(selected - ignored),
            sensitivity,
            self._scorer,
            vocabulary(accept),
            warned=frozenset(warned),
        )
