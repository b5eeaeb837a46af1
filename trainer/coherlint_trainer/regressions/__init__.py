"""Fit the regressions that join a model's network, its vectors and shared words."""

import json
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from coherlint.cache.scores import ScoreCache
from coherlint.models.folder import REGRESSIONS, ModelFolder
from coherlint.scoring.scorer import Scorer
from coherlint_trainer.files import Row
from coherlint_trainer.model_files import describe_tagger, read_manifest


class HeldOut(NamedTuple):
    """Rows like those of `docs/train`."""

    docs: list[Row]
    prose: list[Row]


def fit_regressions(model: Path, data: Path, rows: HeldOut, count: int, cache: Path) -> Row:
    """Write them into the model folder. `count` is about how many faults of each kind are made."""
    from coherlint_trainer.regressions import damage, findings, score

    with closing(Scorer(ModelFolder.open(model), ScoreCache(cache), None)) as scorer:
        fitted = findings.fit(rows.docs, rows.prose, scorer, count)
        pairs = [*damage.damaged_pairs(data, rows.docs, rows.prose, count)]
        weights, ranked_right = score.fit(pairs, scorer)
    (model / REGRESSIONS).write_text(json.dumps(fitted | weights, indent=1), encoding="utf-8")
    manifest = read_manifest(model)
    describe_tagger(model, manifest, manifest["tagger"])
    return ranked_right
