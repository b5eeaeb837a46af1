"""Export a trained passage model, and check the file against the torch model."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from scipy.special import softmax

from coherlint.models import folder
from coherlint.models.adapters.passage import PassageAdapter
from coherlint.models.classes import CLASSES, OUTPUTS, SOUND
from coherlint.models.runtime import Runtime
from coherlint_trainer.files import Row, TrainerError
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
_SURE, _LEAST_SAME = 0.65, 0.95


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
    agreement |= check_findings(reference, exported)
    write_manifest(target, "passage", name, record | {"quantisation": agreement})
    return agreement


def check_findings(reference: Sequence[float], exported: Sequence[float]) -> Row:
    """Refuse a network that blames other sentences. A shifted output leaves the correlation high.

    Only the sentences count whose class the trained model is sure of.
    """
    trained, other = (softmax(_class_logits(logits), axis=1) for logits in (reference, exported))
    classes = np.array([trained.argmax(1), other.argmax(1)])[:, trained.max(1) > _SURE]
    findings = classes[:, (classes != SOUND).any(0)]
    same, count = int((findings[0] == findings[1]).sum()), findings.shape[1]
    if same < _LEAST_SAME * count:
        raise TrainerError(
            f"the exported model has only {same} of {count} findings in common with the trained one"
        )
    return {"findings": count, "same_findings": same}


def _class_logits(logits: Sequence[float]) -> NDArray[np.float64]:
    return np.reshape(logits, (-1, len(OUTPUTS)))[:, : len(CLASSES)]


def _soundness(logits: Sequence[float]) -> list[float]:
    """Each sentence's log odds of being sound, which is what thresholds act on."""
    rows = _class_logits(logits)
    return list(rows[:, 0] - np.logaddexp.reduce(rows[:, 1:], axis=1))
