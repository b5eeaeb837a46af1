"""Fit the judge: its probes on the training projects, and their weights on the held-out ones."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from coherlint.models.judge import PROBES, readings, states_around
from coherlint.models.proposals import propose
from coherlint.models.runtime import Runtime
from coherlint.models.tagger_text import doubts_of
from coherlint.scoring.scorer import Scorer, default_threads
from coherlint.scoring.slips import SUSPECT_ODDS, gather_evidence
from coherlint_trainer.files import Row
from coherlint_trainer.pipeline import tracked
from coherlint_trainer.tagger.corpus import DOCS, Corpus
from coherlint_trainer.tagger.recipe import Judging
from coherlint_trainer.tagger.reviews import SLIP, SOUND, review_of
from coherlint_trainer.tagger.slips import planted_breaks
from coherlint_trainer.tagger.tags import SPLICE

_PROBE_STRENGTH = 3e-4
"""The inverse of the penalty on the probes' weights, for states at unit variance."""
_FEWEST_CASES = 100
"""With fewer reviewed sentences of either verdict, the weights would be guesses."""


class Case(NamedTuple):
    words: Sequence[str]
    start: int
    stop: int
    right: Sequence[str] | None
    is_fault: bool


def reviewed_cases(corpus: Corpus) -> Iterator[Case]:
    """A sound sentence comes with the repair that a tagger proposed for it."""
    for words in corpus.sentences[DOCS]:
        if (review := review_of(words)) and review.verdict in (SLIP, SOUND):
            yield Case(words, review.start, review.stop, review.right, review.verdict == SLIP)


def is_enough(cases: Sequence[Case]) -> bool:
    faults = sum(case.is_fault for case in cases)
    return min(faults, len(cases) - faults) >= _FEWEST_CASES


def fit_probes(network: Runtime, corpus: Corpus, plan: Judging, seed: int) -> Row:
    rng, cases = Random(seed), [*reviewed_cases(corpus)]
    cases += (Case(s.words, s.start, s.stop, s.right, True) for s in corpus.slips)
    cases = rng.sample(cases, min(len(cases), plan.most_cases))
    for words, tags in planted_breaks(corpus.sentences[DOCS], SPLICE, len(cases) // 6, rng):
        at = tags.index(SPLICE)
        cases.append(Case(words, at, at + rng.randrange(2), None, True))

    def states(case: Case) -> list[NDArray[np.float32]]:
        return [states_around(network, one, plan.layers) for one in readings(*case[:4])]

    with ThreadPoolExecutor(default_threads()) as pool:
        read = [*tracked(pool.map(states, cases), "reading", len(cases))]
    labels, has_repair = np.array([(c.is_fault, c.right is not None) for c in cases]).T
    written = np.stack([some[0] for some in read])
    first, changes = written[has_repair], np.stack([a - b[0] for a, *b in read if b])
    as_written, changed = np.split(_probe(np.hstack([first, changes]), labels[has_repair]), 2)
    probes = as_written + changed, -changed, _probe(written, labels)
    return {
        "layers": plan.layers,
        "probes": {
            name: [float(f"{x:.4g}") for x in probe]
            for name, probe in zip(PROBES, probes, strict=True)
        },
        "weights": {"repair": {}, "broken": {}},
    }


def _probe(states: NDArray[np.float32], labels: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Without its bias, which the weights' own takes in."""
    spread = states.std(0) + 1e-6
    regression = LogisticRegression(C=_PROBE_STRENGTH, max_iter=300)
    return np.asarray(regression.fit((states - states.mean(0)) / spread, labels).coef_[0] / spread)


def fit_weights(scorer: Scorer, held_out: Corpus, plan: Judging, seed: int) -> tuple[Row, Row]:
    """The weights of both regressions, and how well each does on its own cases."""
    cases = [*reviewed_cases(held_out)]
    splices = planted_breaks(held_out.sentences[DOCS], SPLICE, len(cases) // 3, Random(seed))
    sound = _evidence(scorer, [case.words for case in cases if not case.is_fault])
    slips = _evidence(scorer, [case.words for case in cases if case.is_fault])
    spliced = _evidence(scorer, [tagged.words for tagged in splices])
    paired = [[row for row in rows if "pair" in row] for rows in (sound, slips)]
    unnamed = [row for row in slips if "pair" not in row]
    repair, repair_auroc = _regression(*((rows, 1) for rows in paired))
    broken, broken_auroc = _regression(
        ([_without_repair(row) for row in sound], 1),
        ([*map(_without_repair, unnamed)], 1),
        ([*map(_without_repair, spliced)], plan.splices_per_slip * len(slips) / len(splices)),
    )
    record = {"sound": len(sound), "slips": len(slips), "splices": len(spliced)}
    return {"repair": repair, "broken": broken}, record | {"auroc": [repair_auroc, broken_auroc]}


def _evidence(scorer: Scorer, sentences: Sequence[Sequence[str]]) -> list[dict[str, float]]:
    """For those of the sentences that the judge would be asked about."""
    outputs = scorer.tag([*map(tuple, sentences)])
    proposals = (
        (words, propose(words, doubts_of(output), scorer.model.tags))
        for words, output in zip(sentences, outputs, strict=True)
        if output
    )
    asked = [(w, p) for w, p in proposals if p.doubt.log_odds > SUSPECT_ODDS and p.action != "cut"]
    return gather_evidence(asked, scorer)


def _without_repair(evidence: dict[str, float]) -> dict[str, float]:
    return {name: value for name, value in evidence.items() if name != "pair"}


def _regression(*groups: tuple[list[dict[str, float]], float]) -> tuple[dict[str, float], float]:
    """Each group comes with the weight of one of its rows. The first is sound, and the rest not."""
    rows = [
        (row, number > 0, weight) for number, (some, weight) in enumerate(groups) for row in some
    ]
    names = sorted({name for row, *_ in rows for name in row} - {"bias"})
    table = [[row.get(name, 0.0) for name in names] for row, *_ in rows]
    _, labels, weights = zip(*rows, strict=True)
    fitted = LogisticRegression(max_iter=1000).fit(table, labels, weights)
    found = zip(["bias", *names], [*fitted.intercept_, *fitted.coef_[0]], strict=True)
    auroc = roc_auc_score(labels, fitted.decision_function(table), sample_weight=weights)
    return {name: round(float(weight), 3) for name, weight in found}, round(float(auroc), 3)
