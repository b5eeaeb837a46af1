"""Export a trained passage model, and check the file against the torch model."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import torch

from coherlint.models import folder
from coherlint.models.adapters.passage import PassageAdapter
from coherlint.models.classes import CLASSES, OUTPUTS
from coherlint.models.runtime import Runtime
from coherlint_trainer.files import Row
from coherlint_trainer.onnx_export import (
    check_agreement,
    export_token_classifier,
    protect_outliers,
    write_manifest,
)
from coherlint_trainer.passage import albert_graph
from coherlint_trainer.passage.network import encoder_of, load_network, pooled, token_logits
from coherlint_trainer.passage.synthesis import Sample

_PROBES, _CHECKS = 16, 100


def export(weights: Path, samples: Sequence[Sample], target: Path, name: str, record: Row) -> Row:
    """The first samples show the outlying channels, and the next ones check the result."""
    model, tokenizer = load_network(weights)
    encoder = encoder_of(tokenizer)

    @torch.no_grad()
    def logits(some: Sequence[Sample]) -> list[float]:
        rows = [pooled(x) for s in some for x in token_logits(model, [encoder.passage(s.lines)])]
        return torch.cat(rows).tolist()

    model.eval()
    probes, checks = samples[:_PROBES], samples[_PROBES : _PROBES + _CHECKS]
    reference = logits(checks)
    protect_outliers(model, lambda: logits(probes))
    target.mkdir(parents=True, exist_ok=True)
    (target / folder.TOKENIZER).write_text(encoder.tokenizer.to_str(), encoding="utf-8")
    if albert_graph.fits(model.config):
        onnx.save(albert_graph.albert_graph(model), target / folder.NETWORK)
    else:
        export_token_classifier(model, target / folder.NETWORK)

    runtime = Runtime.open(target)
    exported = [
        x for sample in checks for x in PassageAdapter().infer(runtime, tuple(sample.lines))
    ]
    agreement = check_agreement(_soundness(reference), _soundness(exported))
    write_manifest(target, "passage", name, record | {"quantisation": agreement})
    return agreement


def _soundness(logits: Sequence[float]) -> list[float]:
    """Each sentence's log odds of being sound, which is what thresholds act on."""
    rows = np.reshape(logits, (-1, len(OUTPUTS)))[:, : len(CLASSES)]
    return list(rows[:, 0] - np.logaddexp.reduce(rows[:, 1:], axis=1))
