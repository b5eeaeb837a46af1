"""Torch weights as the tensors of a hand-written ONNX graph."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

Tensors = dict[str, NDArray[Any]]
_LARGEST_WEIGHT = 63
"""Seven bits: on x86 processors without VNNI, sums of 8-bit products overflow."""


def int8_tensors(name: str, linear: Any) -> Tensors:
    weight = to_array(linear.weight.T)
    scale = np.abs(weight).max(0).clip(min=1e-9) / _LARGEST_WEIGHT
    rounded = (weight / scale).round().astype(np.int8)
    return {name: rounded, f"{name}_scale": scale, f"{name}_bias": to_array(linear.bias)}


def table_tensors(name: str, table: torch.Tensor) -> Tensors:
    """Embeddings, with a scale for each row."""
    rows = to_array(table)
    scale = np.abs(rows).max(1, keepdims=True).clip(min=1e-9) / 127
    return {name: (rows / scale).round().astype(np.int8), f"{name}_scale": scale}


def norm_tensors(name: str, norm: Any) -> Tensors:
    return {f"{name}_gain": to_array(norm.weight), f"{name}_bias": to_array(norm.bias)}


def to_array(tensor: torch.Tensor) -> NDArray[Any]:
    return tensor.detach().contiguous().numpy()
