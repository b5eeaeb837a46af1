"""The facade: text in, report out."""

import copy
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Self

from coherlint.cache.reports import ReportCache
from coherlint.cache.scores import ScoreCache, default_folder
from coherlint.document import Position
from coherlint.errors import InputError, SettingsError, unknown
from coherlint.heat import score_report
from coherlint.models.folder import BUNDLED, SCREENED, SENSITIVITIES, ModelFolder
from coherlint.pipeline import Analysis, Join, analyse, needs_model
from coherlint.readers import read
from coherlint.results import Report, ScoreReport
from coherlint.rules.registry import DEFAULT_RULES, RULES
from coherlint.scoring.page import score_lists
from coherlint.scoring.scorer import Progress, Scorer

if TYPE_CHECKING:
    from coherlint.explanation import Explanation


class Linter:
    """Checks and scores prose with one model. It reads no settings file, and is thread-safe."""

    def __init__(
        self,
        model: str | os.PathLike[str] | None = None,
        *,
        sensitivity: str = "normal",
        select: Iterable[str] | None = None,
        ignore: Iterable[str] = (),
        cache: bool = True,
        threads: int | None = None,
    ) -> None:
        folder = ModelFolder.open(BUNDLED if model is None else Path(model))
        self._scorer = Scorer(folder, ScoreCache(default_folder()) if cache else None, threads)
        self._reports = ReportCache(default_folder()) if cache else None
        self._choose(sensitivity, select, ignore)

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
    ) -> Self:
        """A linter with other rules that shares this one's loaded model."""
        other = copy.copy(self)
        other._choose(sensitivity, select, ignore)
        return other

    def check(
        self, text: str, filename: str = "text.md", *, progress: Progress | None = None
    ) -> Report:
        """Find the faults in `text`. The file name's suffix tells Markdown from plain text."""
        return Join().settle(Path(filename), self.check_alone(text, filename, progress=progress))

    def check_alone(
        self,
        text: str,
        filename: str,
        *,
        previous: str | None = None,
        progress: Progress | None = None,
    ) -> Report:
        """Like `check`, but what depends on other pages is left pending.

        With the page's `previous` text, findings say whether the edit brought them.
        """

        def check() -> Report:
            name, old = str(filename), None
            with suppress(InputError):
                old = None if previous is None else read(previous, name)
            settings = self._scorer, self._thresholds, self._rules
            return analyse(
                read(text, name), name, *settings, progress, old, self._screened
            ).report()

        if self._reports is None:
            return check()
        scoring = (
            (self._scorer.platform, self._thresholds, self._screened, self._scorer.model.cut_lead)
            if needs_model(self._rules)
            else ()
        )
        return self._reports.remembered(
            check, text, str(filename), previous, sorted(self._rules), self.model_name, scoring
        )

    def score(
        self, text: str, filename: str = "text.md", *, progress: Progress | None = None
    ) -> ScoreReport:
        """Score every sentence and window of `text`."""
        return score_report(self._scored(text, filename, progress), self._rules)

    def explain(
        self,
        text: str,
        at: Position,
        filename: str = "text.md",
        *,
        progress: Progress | None = None,
    ) -> "Explanation":
        """The evidence about the sentences on one line of `text`. A column of 0 takes them all."""
        from coherlint.explanation import explain_line

        return explain_line(self._scored(text, filename, progress), at, self._rules)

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

    def _scored(self, text: str, filename: str, progress: Progress | None) -> Analysis:
        settings = self._scorer, self._thresholds, self._rules, progress
        page = read(text, filename)
        return analyse(page, filename, *settings, screened=self._screened, scored=True)

    def _choose(
        self, sensitivity: str, select: Iterable[str] | None, ignore: Iterable[str]
    ) -> None:
        if sensitivity not in SENSITIVITIES:
            raise SettingsError(unknown("sensitivity", sensitivity, SENSITIVITIES))
        selected, ignored = set(DEFAULT_RULES if select is None else select), set(ignore)
        if strange := sorted((selected | ignored) - set(RULES)):
            raise SettingsError(unknown("rule", strange[0], RULES))
        self._rules = selected - ignored
        self._screened = sensitivity in SCREENED
        self._thresholds = self._scorer.model.thresholds[sensitivity]
