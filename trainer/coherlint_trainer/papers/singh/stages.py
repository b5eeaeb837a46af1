"""The stages of a `paper` recipe, and its ablation."""

import json
from collections.abc import Container, Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path
from random import Random
from typing import Any

from coherlint_trainer.evaluation.models import Model, open_model
from coherlint_trainer.evaluation.suite import evaluate, misjudged, paired_leads, window_metrics
from coherlint_trainer.export import onnx_export
from coherlint_trainer.export.calibration import calibrate
from coherlint_trainer.papers.singh import int8, preparation
from coherlint_trainer.papers.singh.classifier import window_text
from coherlint_trainer.papers.singh.lean import open_classifier
from coherlint_trainer.papers.singh.plan import (
    ABLATIONS,
    CONTROL,
    RANDOM_SPLIT,
    Recipe,
    informed_windows,
    save_windows,
)
from coherlint_trainer.papers.singh.training import Tuning, fine_tune, learning_curve
from coherlint_trainer.papers.singh.windows import ERRORS, SPLITS, Window
from coherlint_trainer.runs.files import Row, TrainerError, write_json
from coherlint_trainer.runs.pipeline import Run
from coherlint_trainer.runs.progress import follow
from coherlint_trainer.training.hardware import processes
from coherlint_trainer.training.tiny import resolve_base

PAIRWISE_SETS = ("storycloze", "insted-wiki", "summeval")
_RESULT = "result.json"
_WINDOWS_FOR_EACH_VALIDATED, _FEWEST_VALIDATED = 100, 100


def _of(split: str, windows: Sequence[Window], most: int = 0) -> list[Window]:
    found = [window for window in windows if window.split == split]
    return Random(0).sample(found, most) if 0 < most < len(found) else found


def _fit(
    run: Run[Recipe],
    windows: Sequence[Window],
    plan: Tuning,
    seed: int,
    out: Path,
    dev: Sequence[Window] = (),
) -> None:
    examples, validated = (
        [(window_text(w.sentences), not w.method) for w in some]
        for some in (_of("train", windows), dev)
    )
    base = resolve_base(plan.base, (text for text, _ in examples), run.out)
    follow(fine_tune(examples, replace(plan, base=base), seed, out, validated), out.name)


def _weights(run: Run[Recipe], seed: int) -> Path:
    if not (path := run.out / f"seed-{seed}" / "weights").is_dir():
        raise TrainerError(f"{path} is missing: run the `train` stage first")
    return path


def _export(run: Run[Recipe], weights: Path, windows: Sequence[Window], out: Path) -> Row:
    classifier, texts = open_classifier(weights), [window_text(w.sentences) for w in windows]
    agreement = int8.export(classifier, classifier.encoder, texts, out)
    onnx_export.write_manifest(out, "window", run.recipe.name, {"quantisation": agreement})
    return agreement


def _model(run: Run[Recipe], weights: Path, windows: Sequence[Window]) -> Model:
    if not run.recipe.int8:
        return open_model(weights)
    _export(run, weights, _of("train", windows), weights.with_name("model"))
    return open_model(weights.with_name("model"))


def train(run: Run[Recipe]) -> Row:
    """The result is the dev accuracy: at the end, and by the windows seen on the way."""
    windows, most, results = informed_windows(run.out), run.recipe.sample_windows, {}
    few = max(_FEWEST_VALIDATED, len(_of("train", windows)) // _WINDOWS_FOR_EACH_VALIDATED)
    validated, dev = _of("dev", windows, most or few), _of("dev", windows, most)
    for seed in run.recipe.seeds:
        _fit(run, windows, run.recipe.training, seed, out := run.out / f"seed-{seed}", validated)
        if processes()[0] == 0:
            wrong = misjudged(_model(run, _weights(run, seed), windows), dev)
            results[out.name] = window_metrics(dev, wrong) | learning_curve(out)
    return results | {"processes": processes()[1]}


def export(run: Run[Recipe]) -> Row:
    weights = _weights(run, run.recipe.seeds[0])
    return _export(run, weights, _of("train", informed_windows(run.out)), run.model)


def _measure(
    run: Run[Recipe], weights: Path, windows: Sequence[Window], most: int = 0, pairs: int = 0
) -> Row:
    """Leaves the figures and the misjudged test windows beside the weights."""
    model, test = _model(run, weights, windows), _of("test", windows, most)
    wrong = misjudged(model, test)
    save_windows(weights.with_name(ERRORS), compress(test, wrong))
    result = {"windows": len(windows), "test": window_metrics(test, wrong)}
    result |= evaluate(model, run.data, PAIRWISE_SETS, _most_pairs(run, pairs))
    write_json(weights.with_name(_RESULT), result)
    return result


def _most_pairs(run: Run[Recipe], pairs: int = 0) -> dict[str, int]:
    insted = min(filter(None, (pairs, run.recipe.insted_pairs)), default=0)
    return {"storycloze": pairs, "insted-wiki": insted}


def report(run: Run[Recipe]) -> Row:
    """Tables 3 and 4, for each seed."""
    windows = informed_windows(run.out)
    return {f"seed-{s}": _measure(run, _weights(run, s), windows) for s in run.recipe.seeds}


def _drawn(run: Run[Recipe], methods: Container[str], *counts: int) -> list[Window]:
    """So many positives, and so many negatives of these methods."""
    pool, rng, chosen = informed_windows(run.out, methods), Random(run.recipe.seeds[0]), []
    for negative, count in zip((False, True), counts, strict=True):
        side = [window for window in pool if bool(window.method) == negative]
        chosen += rng.sample(side, min(count, len(side)))
    return chosen


def _trial(
    run: Run[Recipe], windows: Sequence[Window], plan: Tuning, out: Path, pairs: int = 0
) -> Row:
    """Train and measure in `out`, unless that is done."""
    if not (out / _RESULT).exists():
        _fit(run, windows, plan, run.recipe.seeds[0], out)
        _measure(run, out / "weights", windows, run.recipe.sample_windows, pairs)
    result: Row = json.loads((out / _RESULT).read_bytes())
    return result


def control(run: Run[Recipe]) -> Row:
    """The same training on as many permutations, and how far the first seed's model leads it."""
    windows, weights = informed_windows(run.out), _weights(run, run.recipe.seeds[0])
    negatives = sum(bool(window.method) for window in windows)
    permuted = _drawn(run, {CONTROL}, len(windows) - negatives, negatives)
    result = _trial(run, permuted, run.recipe.training, out := run.out / "control")
    # The scores of int8 copies that were measured before come from the cache.
    models = _model(run, weights, windows), _model(run, out / "weights", permuted)
    leads = paired_leads(*models, run.data, PAIRWISE_SETS, _most_pairs(run))
    return result | {"informed_lead": leads}


def ablate(run: Run[Recipe]) -> Row:
    """Table 7, and up to two rows more. Each has the same positives and as many negatives."""
    plan, rng, table = run.recipe.ablation, Random(run.recipe.seeds[0]), {}
    for name in plan.rows:
        windows = _drawn(run, ABLATIONS[name], plan.positives, plan.negatives)
        if name == RANDOM_SPLIT:
            windows = [window._replace(split=rng.choice(SPLITS)) for window in windows]
        table[name] = _trial(run, windows, plan.training, run.out / "ablation" / name, plan.pairs)
    return table


STAGES: dict[str, Any] = {
    "acceptability": preparation.acceptability,
    "corpus": preparation.corpus,
    "parse": preparation.parse,
    "synthesise": preparation.synthesise,
    "train": train,
    "export": export,
    "calibrate": calibrate,
    "report": report,
    "ablate": ablate,
    "control": control,
}
