"""Give a model vectors that know a team's pages, and keep it as quiet on them as it was."""

import json
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from coherlint.cache.scores import ScoreCache
from coherlint.document import Document
from coherlint.models.classes import RunFault
from coherlint.models.folder import BUNDLED, REGRESSIONS, VECTORS, ModelFolder
from coherlint.models.vectors import Matrix
from coherlint.pipeline import screened_runs
from coherlint.readers import read
from coherlint.rules.page import Page
from coherlint.scoring.page import score_page, section_texts
from coherlint.scoring.scorer import Scorer
from coherlint.scoring.weighing import Weighing
from coherlint_trainer.adapting.vectors import tuned_table
from coherlint_trainer.data import readable_name, split_docs
from coherlint_trainer.files import Row
from coherlint_trainer.model_files import copy_files, describe_tagger, read_manifest
from coherlint_trainer.pipeline import tracked

_SCREEN_TAIL, _VERDICT_TAIL = 0.05, 0.5
"""The most suspect share of all runs, and of those that pass the screen."""
_FEWEST_IN_TAIL = 5
Odds = Mapping[RunFault, Matrix]


def copy_bundled(model: Path) -> None:
    manifest = copy_files(BUNDLED, model, [*ModelFolder.open(BUNDLED).sha256])
    describe_tagger(model, manifest | {"name": "adapted"}, manifest["tagger"])


def adapt_vectors(model: Path, data: Path, held_out_share: float, cache: Path) -> Row:
    """They start from the bundled ones, so to run this twice is the same as to run it once.

    Tuned vectors see more difference between any two sentences of the project. So each regression
    is shifted, until the held-out pages look no more suspect than they did.
    """
    pages: dict[bool, list[Document]] = {False: [], True: []}
    for row, is_held_out in tracked(split_docs(data, held_out_share), "reading"):
        if (page := read(row["markdown"], readable_name(row["id"]))).english_sections:
            pages[is_held_out].append(page)
    copy_files(BUNDLED, model, [VECTORS, REGRESSIONS])
    with _opened(model, cache) as scorer:
        screens, verdicts = _screen_odds(pages[True], scorer), _verdict_odds(pages[True], scorer)
        texts = (s.text for page in pages[False] for s in Page(page, "").sentences)
        sentences = [*map(scorer.parts.vectors.topic_pieces, texts)]
    np.save(model / VECTORS, tuned_table(np.load(BUNDLED / VECTORS), sentences))
    record: Row = {"sentences": len(sentences)}
    for kind, before, measure, tail in (
        ("screens", screens, _screen_odds, _SCREEN_TAIL),
        ("verdicts", verdicts, _verdict_odds, _VERDICT_TAIL),
    ):
        with _opened(model, cache) as scorer:
            after = measure(pages[True], scorer)
        record[kind] = {fault: _shift(before[fault], after[fault], tail) for fault in RunFault}
        weights = json.loads((model / REGRESSIONS).read_bytes())
        for fault, shift in record[kind].items():
            weights[kind][fault]["bias"] += shift
        (model / REGRESSIONS).write_text(json.dumps(weights, indent=1), encoding="utf-8")
    manifest = read_manifest(model)
    describe_tagger(model, manifest | {"adapted": record}, manifest["tagger"])
    return record


def _opened(model: Path, cache: Path) -> "closing[Scorer]":
    """With checksums for its files as they are now."""
    manifest = read_manifest(model)
    describe_tagger(model, manifest, manifest["tagger"])
    return closing(Scorer(ModelFolder.open(model), ScoreCache(cache), None))


def _runs(page: Document) -> dict[RunFault, list[range]]:
    return {fault: runs for fault, runs in screened_runs(Page(page, "")) if fault and runs}


def _screen_odds(pages: Sequence[Document], scorer: Scorer) -> Odds:
    odds: dict[RunFault, list[float]] = {fault: [] for fault in RunFault}
    for page in pages:
        weighing = Weighing(section_texts(page), scorer.parts)
        for fault, runs in _runs(page).items():
            odds[fault] += weighing.screen_odds(fault, runs)
    return {fault: np.array(some) for fault, some in odds.items()}


def _verdict_odds(pages: Sequence[Document], scorer: Scorer) -> Odds:
    odds: dict[RunFault, list[float]] = {fault: [] for fault in RunFault}
    for page in tracked(pages, "calibrating"):
        weighing = Weighing(sections := section_texts(page), scorer.parts)
        suspects = {fault: weighing.suspects(fault, runs) for fault, runs in _runs(page).items()}
        every = [run for runs in suspects.values() for run in runs]
        score_page(sections, scorer, None, weighing, every, only_suspects=True)
        for fault, runs in suspects.items():
            odds[fault] += weighing.odds(fault, runs)
    return {fault: np.array(some) for fault, some in odds.items()}


def _shift(before: Matrix, after: Matrix, tail: float) -> float:
    """What brings the mean of the highest odds back. With too few to go by, nothing."""
    count = max(_FEWEST_IN_TAIL, round(tail * len(before)))
    if min(len(before), len(after)) < count:
        return 0.0
    return round(float(np.sort(before)[-count:].mean() - np.sort(after)[-count:].mean()), 3)
