"""Export the papers' networks to ONNX, check an export, and describe it in a model folder."""

import logging
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch

from coherlint.models import folder
from coherlint_trainer.runs.files import Row, TrainerError, write_json

_OPSET = 20
_LEAST_CORRELATION = 0.95


def export_module(module: torch.nn.Module, example: Sequence[int], target: Path) -> None:
    """The network takes one text's `input_ids`."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with _quiet():
        torch.onnx.export(
            module.eval(),
            (torch.tensor([example]),),
            target,
            input_names=["input_ids"],
            dynamic_axes={"input_ids": {1: "tokens"}},
            opset_version=_OPSET,
            dynamo=False,
        )


def quantise(source: Path, target: Path) -> None:
    import onnx
    from onnxruntime.quantization import QuantType, quantize_dynamic

    network = onnx.load(source)
    _reveal_shared_weights(network.graph)
    exact = [n.name for n in network.graph.node if "outliers" in n.name or "classifier" in n.name]
    target.parent.mkdir(parents=True, exist_ok=True)
    with _quiet():
        quantize_dynamic(
            network,
            target,
            op_types_to_quantize=["MatMul"],
            nodes_to_exclude=exact,
            weight_type=QuantType.QInt8,
            per_channel=True,
            reduce_range=True,  # 8-bit weights overflow on x86 processors without VNNI
        )


def _reveal_shared_weights(graph: Any) -> None:
    """The exporter puts a reused weight behind Identity nodes, where the quantiser misses it."""
    stored = {tensor.name for tensor in graph.initializer}
    aliases = [n for n in graph.node if n.op_type == "Identity" and n.input[0] in stored]
    names = {node.output[0]: node.input[0] for node in aliases}
    for node in aliases:
        graph.node.remove(node)
    for node in graph.node:
        node.input[:] = [names.get(name, name) for name in node.input]


@contextmanager
def _quiet() -> Iterator[None]:
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(logging.NOTSET)


def check_agreement(reference: Sequence[float], exported: Sequence[float]) -> Row:
    """Refuse an exported network whose outputs do not follow the torch model's."""
    correlation = float(np.corrcoef(reference, exported)[0, 1])
    if not correlation >= _LEAST_CORRELATION:
        raise TrainerError(
            f"the exported model correlates only {correlation:.3f} with the trained one; "
            f"it needs {_LEAST_CORRELATION}"
        )
    return {"outputs": len(reference), "correlation": round(correlation, 4)}


def write_manifest(path: Path, kind: str, name: str, record: Mapping[str, object]) -> None:
    """Describe the files in `path`. With no thresholds yet, only the exact rules report."""
    manifest = {"format": folder.FORMAT, "kind": kind, "name": name}
    thresholds: Row = {level: {} for level in folder.SENSITIVITIES}
    checked = {"thresholds": thresholds, "sha256": folder.checksums(path)}
    write_json(path / folder.MANIFEST, manifest | checked | dict(record))
