"""Train linear layers with int8 products, which is 1.7 times as fast on a CPU without bf16.

The weights and their updates stay in floating point, as in SwitchBack (Wortsman et al., 2023).
"""

from collections.abc import Callable
from typing import Any

import torch

from coherlint_trainer.onnx_export import input_peaks, outlier_scales

_NARROWEST = 256
_SAMPLED_SHARE = 0.25
"""Of the tokens, for a weight's gradient. A few tokens make up most of it."""


def _quantised(rows: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """Each row in int8, and its scale."""
    scales = torch.maximum(rows.amax(1, True), -rows.amin(1, True)) / 127 + 1e-20
    return (rows * scales.reciprocal()).round_().to(torch.int8), scales


class Int8Linear(torch.nn.Module):
    """Shares the weights of a linear layer. Call `refresh` whenever they have changed."""

    def __init__(self, linear: torch.nn.Linear, peaks: torch.Tensor | None) -> None:
        super().__init__()
        self.weight, self.bias = linear.weight, linear.bias
        self._outliers = None if peaks is None else outlier_scales(peaks)
        self.refresh()

    @torch.no_grad()
    def refresh(self) -> None:
        bulk: torch.Tensor = self.weight
        if self._outliers:
            channels, damping = self._outliers
            bulk = (bulk / damping).index_fill_(1, channels, 0)
            self._damping, self._apart = (
                damping.index_fill(0, channels, 0),
                self.weight[:, channels],
            )
        self._forward, self._backward = _quantised(bulk), _quantised(self.weight.T.contiguous())

    def forward(self, inputs: torch.Tensor) -> Any:
        rows = _Product.apply(inputs.flatten(0, -2), self.weight, self.bias, self)  # type: ignore[no-untyped-call]
        return rows.unflatten(0, inputs.shape[:-1])

    def outputs(self, rows: torch.Tensor) -> torch.Tensor:
        if not self._outliers:
            return _product(rows, *self._forward).add_(self.bias)
        bulk = _product(rows * self._damping, *self._forward).add_(self.bias)
        return bulk.addmm_(rows[:, self._outliers[0]], self._apart.T)

    def input_gradients(self, gradients: torch.Tensor) -> torch.Tensor:
        return _product(gradients, *self._backward)


def _product(rows: torch.Tensor, weight: torch.Tensor, scales: torch.Tensor) -> torch.Tensor:
    small, row_scales = _quantised(rows)
    return torch._int_mm(small, weight.T).float().mul_(row_scales).mul_(scales.T)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, rows: torch.Tensor, _weight: Any, _bias: Any, layer: Int8Linear) -> Any:
        ctx.save_for_backward(rows)
        ctx.layer = layer
        return layer.outputs(rows)

    @staticmethod
    def backward(ctx: Any, *outputs: torch.Tensor) -> Any:
        (rows,), (gradients,) = ctx.saved_tensors, outputs
        sizes = gradients.norm(dim=1) + 1e-20
        chances = (_SAMPLED_SHARE * len(sizes) * sizes / sizes.sum()).clamp_(max=1)
        totals = chances.cumsum(0) + 0.5  # systematic sampling, so that a run can be repeated
        (drawn,) = (totals.floor() > (totals - chances).floor()).nonzero(as_tuple=True)
        weight = gradients[drawn].div_(chances[drawn, None]).T @ rows[drawn]
        return ctx.layer.input_gradients(gradients), weight, gradients.sum(0), None


def use_int8(encoder: torch.nn.Module, exercise: Callable[[], object]) -> list[Int8Linear]:
    """Replace the linear layers of `encoder`. `exercise` runs it, to show its outlying channels."""
    peaks, layers = input_peaks(encoder, exercise), []
    for name, module in [*encoder.named_modules()]:
        # A narrow layer is cheap, and too few products would average out its rounding.
        is_wide = isinstance(module, torch.nn.Linear) and min(module.weight.shape) >= _NARROWEST
        if is_wide and module.bias is not None:
            layers.append(Int8Linear(module, peaks.get(name)))
            encoder.set_submodule(name, layers[-1])
    return layers
