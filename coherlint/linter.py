"""The facade: text in, report out."""

import copy
import os
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Self

from coherlint.errors import SettingsError
from coherlint.readers import read
from coherlint.recall import ReportCache
from coherlint.results import Report, ScoreReport, SentenceScore, WindowScore
from coherlint.rules.catalogue import RULES, unknown
from coherlint.rules.findings import convict, page_suspects, to_finding
from coherlint.rules.reorder import better_order
from coherlint.rules.suppression import Suppressions
from coherlint.scoring.cache import ScoreCache, default_folder
from coherlint.scoring.folder import BUNDLED, SENSITIVITIES, ModelFolder
from coherlint.scoring.page import page_score, score_lists, score_sections
from coherlint.scoring.scorer import Progress, Scorer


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
        if self._reports is None:
            return self._check(text, filename, progress)
        settings = self._scorer.model.digest, self._thresholds, sorted(self._rules)
        key = self._reports.key(text, str(filename), *settings)
        if (report := self._reports.get(key, text, filename)) is None:
            self._reports.put(key, report := self._check(text, filename, progress))
        return report

    def _check(self, text: str, filename: str, progress: Progress | None) -> Report:
        document = read(text, filename)
        sections = score_sections(document, self._scorer, progress)
        suppressions = Suppressions(document)
        findings = []
        for section, suspects in page_suspects(document, sections, filename):
            # Rules are switched off after merging, so that no fault comes back under another name.
            for suspect in convict(suspects, self._thresholds):
                span = suspect.sentences
                start = section.sentences[span[0]].sentence.start
                end = section.sentences[span[-1]].sentence.end
                if suspect.rule in self._rules and not suppressions.covers(
                    suspect.rule, start, end
                ):
                    disorder = suspect.rule == "out-of-order"
                    order = better_order(section, span, self._scorer) if disorder else ()
                    findings.append(to_finding(suspect, section, document.source, order))
        foreign = sum(not block.english for block in document.blocks)
        return Report(
            filename, page_score(sections), findings, document.source, suppressions.notices, foreign
        )

    def score(
        self, text: str, filename: str = "text.md", *, progress: Progress | None = None
    ) -> ScoreReport:
        """Score every sentence and window of `text`."""
        document = read(text, filename)
        sections = score_sections(document, self._scorer, progress)
        scores = {s.sentence: s.verdict.score for x in sections if x.windows for s in x.sentences}
        sentences = [
            SentenceScore(*document.source.range(s.start, s.end), s.text, scores.get(s), at == 0)
            for block in document.blocks
            for at, s in enumerate(block.sentences)
        ]
        index = {sentence: at for at, sentence in enumerate(document.sentences)}
        windows = [
            WindowScore(tuple(index[section.sentences[at].sentence] for at in members), score)
            for section in sections
            for members, score in section.windows
        ]
        return ScoreReport(filename, page_score(sections), sentences, windows)

    def score_documents(
        self, documents: Iterable[Sequence[str]], *, progress: Progress | None = None
    ) -> list[float]:
        """One score for each list of sentences. An empty list has no fault, and scores 1."""
        run = partial(self._scorer.run, progress=progress)
        return [scores.overall for scores in score_lists(self._scorer.kind, run, documents)]

    def close(self) -> None:
        """Stop the worker threads and close the cache."""
        self._scorer.close()
        if self._reports:
            self._reports.close()

    def _choose(
        self, sensitivity: str, select: Iterable[str] | None, ignore: Iterable[str]
    ) -> None:
        if sensitivity not in SENSITIVITIES:
            raise SettingsError(unknown("sensitivity", sensitivity, SENSITIVITIES))
        selected, ignored = set(RULES if select is None else select), set(ignore)
        if strange := sorted((selected | ignored) - set(RULES)):
            raise SettingsError(unknown("rule", strange[0], RULES))
        self._rules = selected - ignored
        self._thresholds = self._scorer.model.thresholds[sensitivity]
