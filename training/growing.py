"""Puts a trained network of ours into a larger one, which then plays as it did, and has room to learn more.

New units and inputs feed nothing at first. A new layer starts close to doing nothing: at exactly 0 it would stay dead.
"""

from __future__ import annotations

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from ..agents.evaluators.recall_inputs import POOLS
from ..agents.networks.layers import Layer

GROWING = ("recall", "outcome")
NEW_LAYER_GAIN = 0.003


def is_larger(settings: Mapping[str, int], before: Mapping[str, int]) -> bool:
    return settings != before and all(settings.get(name, 0) >= size for name, size in before.items())


@torch.no_grad()
def grow(network: nn.Module, weights: Mapping[str, Tensor]) -> None:
    """A guesser is left behind."""
    for name, layer in network.named_modules():
        if not isinstance(layer, Layer):
            continue
        if (old := weights.get(f"{name}.weight")) is None:
            layer.weight *= NEW_LAYER_GAIN
            continue
        columns = torch.arange(old.shape[1])
        if name == "encoder.entry":  # it reads the table, and then each pool of the suits
            before, now = len(weights["encoder.suit.bias"]), len(network.get_parameter("encoder.suit.bias"))
            pools = layer.in_features - now * torch.arange(POOLS, 0, -1)[:, None] + torch.arange(before)
            columns[-POOLS * before :] = pools.flatten()
        layer.weight[: None if name == "query" else len(old)] = 0  # a query's new outputs meet the scorer's
        layer.weight[: len(old), columns] = old
        layer.bias[: len(old)] = weights[f"{name}.bias"]
