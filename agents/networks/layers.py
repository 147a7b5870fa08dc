"""The parts that our networks share. Their layers learn through `products.py` where that is faster than torch."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ...env.names import whole_number
from ...env.observation import Encoding
from ...env.terms import SUITS
from ..evaluators.products import product
from ..evaluators.recall_inputs import POOLS
from ..evaluators.tiles import FEATURES

MOST_THREADS = 2  # with more, torch's own threads win
HAS_AMX = FEATURES.get("amx-bf16", False)  # without it, bfloat16 may be three times slower than float32
NARROWEST_FOR_AMX = 192  # units in the trunk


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

    def __init__(
        self, inputs: int | np.ndarray, outputs: int, gain: float, relu: bool = False, units: Sequence[int] = ()
    ) -> None:
        """`inputs` is their number, or their scales. After them it reads the `units` of some other layers."""
        self.blocks = [inputs if isinstance(inputs, int) else len(inputs), *units]  # each can grow by itself
        super().__init__(sum(self.blocks), outputs)
        nn.init.normal_(self.weight, std=gain * self.in_features**-0.5)
        nn.init.zeros_(self.bias)
        self.relu = relu
        scales = None if isinstance(inputs, int) else torch.tensor(np.r_[inputs, np.ones(sum(units))]).float()
        self.register_buffer("scales", scales, persistent=False)

    def forward(self, values: Tensor) -> Tensor:
        weight = self.weight if self.scales is None else self.weight * self.scales
        if self.training and values.dim() == 2 and compiled_is_faster(values):
            return _Compiled.apply(values, weight, self.bias, self.relu)
        result = functional.linear(values, weight.to(values.dtype), self.bias.to(values.dtype))
        return result.relu_() if self.relu else result


class Encoder(nn.Module):
    """Reads each suit, and then the table with the pooled suits."""

    def __init__(
        self, table: int | np.ndarray, suit: int | np.ndarray, width: int, depth: int, suit_width: int, suit_depth: int
    ) -> None:
        """`table` and `suit` are their inputs, as a `Layer` takes them."""
        super().__init__()
        self.suit = Layer(suit, suit_width, 1.4, relu=True)
        self.suit_layers = nn.ModuleList(Layer(suit_width, suit_width, 0.7, relu=True) for _ in range(suit_depth))
        self.entry = Layer(table, width, 1.0, relu=True, units=[suit_width] * POOLS)
        self.layers = nn.ModuleList(Layer(width, width, 0.7, relu=True) for _ in range(depth))

    def forward(self, table: Tensor, suits: Tensor) -> tuple[Tensor, Tensor]:
        """Bytes `[n, inputs]` and `[n, 5, inputs]` to the trunk's `[n, width]` and the suits' `[5n, suit_width]`."""
        on_amx = self.training and table.is_cpu and HAS_AMX and self.entry.out_features >= NARROWEST_FOR_AMX
        suits = suits.to(torch.bfloat16 if on_amx else torch.float32)  # the layers follow their inputs
        encoded = self.suit(suits.flatten(0, 1))
        for layer in self.suit_layers:
            encoded = encoded + layer(encoded)
        pooled = suits[:, :, :POOLS].transpose(1, 2) @ encoded.unflatten(0, (-1, SUITS))
        trunk = self.entry(torch.cat([table.to(suits.dtype), pooled.flatten(1)], dim=1))
        for layer in self.layers:
            trunk = trunk + layer(trunk)
        return trunk, encoded


def by_suit(groups: Tensor) -> Tensor:
    """From rows with a value for each suit to `[n, 5, rows]`."""
    return groups.unflatten(1, (-1, SUITS)).transpose(1, 2).contiguous()


def joined_groups(observation: Tensor, layout: Encoding, groups: Sequence[str]) -> Tensor:
    return torch.cat([observation[:, layout.group_slice(group)] for group in groups], dim=1)


def checked_sizes(**sizes: int) -> dict[str, int]:
    """A checkpoint's are not trusted to fit the memory."""
    return {
        name: whole_number(size, name, *((0, 16) if name == "depth" else (4, 2048))) for name, size in sizes.items()
    }
