"""A linear layer that learns through `products.py` where that is faster than torch."""

from __future__ import annotations

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ..evaluators.products import product

MOST_THREADS = 2  # with more, torch's own threads win


def compiled_is_faster(matrix: Tensor) -> bool:
    return matrix.is_cpu and matrix.dtype == torch.float32 and torch.get_num_threads() <= MOST_THREADS


def times(left: Tensor, right: Tensor) -> Tensor:
    """`left @ right`, for matrices that need no gradient."""
    if not compiled_is_faster(left):
        return left @ right
    return torch.from_numpy(product(left.detach().numpy(), right.detach().contiguous().numpy()))


class _Compiled(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, values: Tensor, weight: Tensor, bias: Tensor, relu: bool) -> Tensor:
        left, right, addend = (each.detach().numpy() for each in (values, weight.T.contiguous(), bias))
        result = torch.from_numpy(product(left, right, addend, relu))
        context.save_for_backward(values, weight, result if relu else None)
        return result

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor | None, Tensor, Tensor, None]:
        (values, weight, result), gradient = context.saved_tensors, gradients[0].contiguous()
        if result is not None:
            gradient = torch.ops.aten.threshold_backward(gradient, result, 0)
        onward = times(gradient, weight) if context.needs_input_grad[0] else None
        # The factor with more zeros goes on the left.
        square = result is not None and len(weight) == weight.shape[1]
        return onward, times(gradient.T, values) if square else times(values.T, gradient).T, gradient.sum(dim=0), None


class Layer(nn.Linear):
    """With `scales` it reads unscaled inputs, since scaling its weights costs less than scaling each input."""

    scales: Tensor | None

    def __init__(self, inputs: int | np.ndarray, outputs: int, gain: float, relu: bool = False) -> None:
        """`inputs` is their number, or their scales."""
        super().__init__(inputs if isinstance(inputs, int) else len(inputs), outputs)
        nn.init.normal_(self.weight, std=gain * self.in_features**-0.5)
        nn.init.zeros_(self.bias)
        self.relu = relu
        self.register_buffer("scales", None if isinstance(inputs, int) else torch.tensor(inputs).float(), False)

    def forward(self, values: Tensor) -> Tensor:
        weight = self.weight if self.scales is None else self.weight * self.scales
        if self.training and values.dim() == 2 and compiled_is_faster(values):
            return _Compiled.apply(values, weight, self.bias, self.relu)
        result = functional.linear(values, weight, self.bias)
        return result.relu() if self.relu else result
