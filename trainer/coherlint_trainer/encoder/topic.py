"""Fit the weights with which the rest of a page shifts the encoder's odds of being off topic."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from coherlint.analysis.scorer import Scorer
from coherlint.analysis.scoring import page_topics, read_signals
from coherlint.analysis.topic import SKIPS
from coherlint.cache.scores import ScoreCache
from coherlint.document import Document
from coherlint.models.folder import BUNDLED, MANIFEST, TOPIC_COLUMNS, ModelFolder, TopicWeights
from coherlint.models.vectors import Matrix
from coherlint.rules.exemptions import is_running_prose
from coherlint.rules.page import Page
from coherlint_trainer.data.faults.pages import read_row
from coherlint_trainer.evaluation.planted import FOREIGN_PARAGRAPH, Planter
from coherlint_trainer.export.model_files import read_manifest
from coherlint_trainer.runs.files import Row, write_json
from coherlint_trainer.runs.progress import tracked

_FAMILIES = ("off-topic", "pasted", "stray", FOREIGN_PARAGRAPH)
_RIDGE, _RIDGE_FOR_ENCODER = 0.2, 10.0
"""How strongly a weight is drawn to the bundled model's, which decides where faults are few."""
PlantedPage = tuple[Document, list[set[int]] | None]
"""A page as published, or a copy with the starts of the sentences of each fault."""


class TopicExamples(NamedTuple):
    """A row for each sentence, or for each paragraph."""

    is_fault: NDArray[np.bool_]
    inputs: Matrix
    """The encoder's log odds, and then the columns."""
    page_shifts: Matrix
    """What a short or plain page adds to the encoder's log odds."""

    @property
    def shifted_inputs(self) -> Matrix:
        return np.column_stack([self.inputs[:, 0] + self.page_shifts, self.inputs[:, 1:]])

    def sound_odds(self, weights: Sequence[float]) -> Matrix:
        odds: Matrix = self.shifted_inputs[~self.is_fault] @ np.array([1, *weights])
        return odds


def fit_topic(model: Path, rows: Sequence[Row], count: int, cache: Path) -> Row:
    """From held-out pages, as published and with `count` planted faults of each family."""
    examples = topic_examples(model, planted_pages(rows, _FAMILIES, count), cache)
    weights = {
        kind: fitted_weights(examples[kind].is_fault, examples[kind].inputs, known)
        for kind, known in read_manifest(BUNDLED)["topic"].items()
    }
    write_json(model / MANIFEST, read_manifest(model) | {"topic": weights})
    return weights


def planted_pages(rows: Sequence[Row], families: Sequence[str], count: int) -> list[PlantedPage]:
    pages: list[PlantedPage] = [(read_row(row), None) for row in rows]
    for page, faults in Planter(rows).crowded(families, count):
        pages.append((page, [{span.start for span in changed} for _, changed in faults]))
    return pages


def topic_examples(
    model: Path, pages: Sequence[PlantedPage], cache: Path
) -> dict[str, TopicExamples]:
    """For each kind of `topic` weights."""
    rows: dict[str, list[list[float]]] = {kind: [] for kind in TopicWeights._fields}
    unweighed = replace(ModelFolder.open(model), topic_weights=None)
    with closing(Scorer(unweighed, ScoreCache(cache), None)) as scorer:
        for page, changed in tracked(pages, "weighing topics"):
            for kind, row in _rows(page, changed, scorer):
                rows[kind].append(row)
    tables = {kind: np.reshape(some, (-1, 3 + TOPIC_COLUMNS)) for kind, some in rows.items()}
    return {k: TopicExamples(t[:, 0] > 0, t[:, 2:], t[:, 1]) for k, t in tables.items()}


def _rows(
    document: Document, changed: Sequence[set[int]] | None, scorer: Scorer
) -> Iterator[tuple[str, list[float]]]:
    """Each has its label, its page's shift, and its inputs. Of a copy, only the faults count."""
    page = Page(document, "")
    if not page.sentences:
        return
    verdicts, topics = read_signals(document, scorer).verdicts, page_topics(document, scorer)
    is_fault, short, plain = changed is not None, topics.short_shift, topics.plain_shift
    for run, columns in zip(topics.runs, topics.columns.tolist(), strict=True):
        first, reading = page.sentences[run.start], verdicts[run.start].fault_odds
        starts = {page.sentences[at].sentence.start for at in run}
        if changed is not None and starts not in changed:
            continue
        if reading and is_running_prose(first):
            if run[1:]:
                yield "paragraph", [is_fault, plain, SKIPS * reading.skips, *columns]
            else:
                yield "sentence", [is_fault, short, reading.off_topic, *columns]


def fitted_weights(
    labels: NDArray[np.bool_], inputs: Matrix, known: Sequence[float]
) -> list[float]:
    """A logistic regression, scaled so that the encoder's odds count once."""
    if not labels.any():
        return [*known]
    prior = np.array([1.0, *known])
    ridge = np.array([_RIDGE_FOR_ENCODER, *[_RIDGE] * len(known)])
    weights = np.zeros(len(prior))
    for _ in range(30):  # Newton's method
        chances = (1 + np.tanh(inputs @ weights / 2)) / 2
        slope = inputs.T @ (chances - labels) + ridge * (weights - prior)
        curvature = (inputs.T * (chances * (1 - chances))) @ inputs + np.diag(ridge)
        weights -= np.linalg.solve(curvature, slope)
    return [round(weight, 3) for weight in (weights[1:] / max(weights[0], 0.3)).tolist()]
