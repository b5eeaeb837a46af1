"""Keep a network's few very large activations out of its int8 products."""

from collections.abc import Callable
from typing import Any

import torch

_OUTLIER_CHANNELS = 16
PROBES = 20
"""So many texts are enough to show which channels are large."""


class OutliersApart(torch.nn.Module):
    """A linear layer whose wildest input channels stay in floating point.

    int8 gives all channels one scale. In ALBERT and the wider DeBERTas a few peak a hundred times
    above the rest, which would then round to nothing.
    """

    damping: torch.Tensor
    channels: torch.Tensor

    def __init__(self, linear: torch.nn.Linear, peaks: torch.Tensor) -> None:
        super().__init__()
        channels, damping = _outlier_scales(peaks)
        self.outliers = torch.nn.Linear(len(channels), linear.out_features, bias=False)
        self.outliers.weight.data = linear.weight.data[:, channels]
        linear.weight.data = (linear.weight.data / damping).index_fill(1, channels, 0)
        self.bulk = linear
        self.register_buffer("damping", damping.index_fill(0, channels, 0))
        self.register_buffer("channels", channels)

    def forward(self, inputs: torch.Tensor) -> Any:
        apart = self.outliers(inputs.index_select(-1, self.channels))
        return self.bulk(inputs * self.damping) + apart


def _outlier_scales(peaks: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """The wildest channels, and a factor for each channel that brings them all nearer in size."""
    channels = peaks.topk(min(_OUTLIER_CHANNELS, len(peaks) // 4)).indices
    return channels, peaks.clamp(min=float(peaks.median())).rsqrt()


def protect_outliers(model: Any, exercise: Callable[[], object]) -> None:
    for name, peaks in input_peaks(model, exercise).items():
        model.set_submodule(name, OutliersApart(model.get_submodule(name), peaks))


def input_peaks(model: Any, exercise: Callable[[], object]) -> dict[str, torch.Tensor]:
    """The peak of each channel into each feed-forward output, while `exercise` runs the model."""
    wide = {
        name: module
        for name, module in model.named_modules()
        if isinstance(module, torch.nn.Linear)
        and module.in_features >= 2 * module.out_features > 32
    }
    peaks = {module: torch.zeros(module.in_features) for module in wide.values()}

    def record(module: Any, inputs: tuple[torch.Tensor, ...]) -> None:
        peaks[module] = peaks[module].maximum(inputs[0].abs().flatten(0, -2).amax(0))

    hooks = [module.register_forward_pre_hook(record) for module in wide.values()]
    with torch.no_grad():
        exercise()
    for hook in hooks:
        hook.remove()
    return {name: peaks[module] + 1e-3 for name, module in wide.items()}
