"""The stages of a `paper` recipe, and its ablation."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

from coherlint_trainer import onnx_export
from coherlint_trainer.calibration import calibrate
from coherlint_trainer.evaluation.models import Model, open_model
from coherlint_trainer.evaluation.suite import PAIRWISE_SETS, evaluate, window_metrics
from coherlint_trainer.files import Row, TrainerError, write_json
from coherlint_trainer.hardware import processes
from coherlint_trainer.paper import int8, preparation
from coherlint_trainer.paper.classifier import Classifier, window_text
from coherlint_trainer.paper.plan import CONTROL, INFORMED, Recipe, informed_windows
from coherlint_trainer.paper.training import Tuning, fine_tune
from coherlint_trainer.paper.windows import Window
from coherlint_trainer.pipeline import Run, follow
from coherlint_trainer.tiny import resolve_base

ABLATIONS = {
    "all": INFORMED,
    "without-M1-M2": INFORMED - {"M1", "M2"},
    "without-M3-M4": INFORMED - {"M3", "M4"},
    "without-M5-M6": INFORMED - {"M5", "M6"},
    "permutations-only": {CONTROL},
}


def _of(split: str, windows: Sequence[Window]) -> list[Window]:
    return [window for window in windows if window.split == split]


def _fit(run: Run[Recipe], windows: Sequence[Window], plan: Tuning, seed: int, out: Path) -> None:
    examples, dev = (
        [(window_text(w.sentences), not w.method) for w in _of(split, windows)]
        for split in ("train", "dev")
    )
    base = resolve_base(plan.base, (text for text, _ in examples), run.out)
    follow(fine_tune(examples, replace(plan, base=base), seed, out, dev), out.name)


def _weights(run: Run[Recipe], seed: int) -> Path:
    if not (path := run.out / f"seed-{seed}" / "weights").is_dir():
        raise TrainerError(f"{path} is missing: run the `train` stage first")
    return path


def _export(run: Run[Recipe], weights: Path, windows: Sequence[Window], out: Path) -> Row:
    classifier, texts = Classifier(weights), [window_text(w.sentences) for w in windows]
    agreement = int8.export(classifier, classifier.encoder, texts, out)
    onnx_export.write_manifest(out, "window", run.recipe.name, {"quantisation": agreement})
    return agreement


def _model(run: Run[Recipe], weights: Path, windows: Sequence[Window]) -> Model:
    if not run.recipe.int8:
        return open_model(weights)
    _export(run, weights, _of("train", windows), weights.with_name("model"))
    return open_model(weights.with_name("model"))


def train(run: Run[Recipe]) -> Row:
    windows, results = informed_windows(run.out), {}
    for seed in run.recipe.seeds:
        _fit(run, windows, run.recipe.training, seed, run.out / f"seed-{seed}")
        if processes()[0] == 0:
            model = _model(run, _weights(run, seed), windows)
            results[f"seed-{seed}"] = window_metrics(model, _of("dev", windows))
    return results | {"processes": processes()[1]}


def export(run: Run[Recipe]) -> Row:
    weights = _weights(run, run.recipe.seeds[0])
    return _export(run, weights, _of("train", informed_windows(run.out)), run.model)


def _measure(run: Run[Recipe], weights: Path, windows: Sequence[Window]) -> Row:
    model = _model(run, weights, windows)
    return {"test": window_metrics(model, _of("test", windows))} | evaluate(
        model, run.data, PAIRWISE_SETS
    )


def report(run: Run[Recipe]) -> Row:
    """Tables 3 and 4, for each seed."""
    windows = informed_windows(run.out)
    return {f"seed-{s}": _measure(run, _weights(run, s), windows) for s in run.recipe.seeds}


def ablate(run: Run[Recipe]) -> Row:
    """Table 7, and the control. Each row has the same positives and as many negatives."""
    plan, seed, table = run.recipe.ablation, run.recipe.seeds[0], {}
    for name, methods in ABLATIONS.items():
        out = run.out / "ablation" / name
        if not (out / "result.json").exists():
            pool, rng, chosen = informed_windows(run.out, methods), Random(seed), []
            for negative, count in ((False, plan.positives), (True, plan.negatives)):
                side = [window for window in pool if bool(window.method) == negative]
                chosen += rng.sample(side, min(count, len(side)))
            _fit(run, chosen, plan.training, seed, out)
            write_json(
                out / "result.json",
                {"windows": len(chosen)} | _measure(run, out / "weights", chosen),
            )
        table[name] = json.loads((out / "result.json").read_bytes())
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
}
