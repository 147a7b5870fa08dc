"""Puts a trained network of ours into a larger one, which then plays as it did, and has room to learn more.

New units and inputs feed nothing at first. A new layer starts close to doing nothing: at exactly 0 it would stay dead.
"""

from collections.abc import Mapping

import torch
from torch import nn

from ..agents.checkpoints.stored import Stored
from ..agents.networks.layers import Layer

GROWING = ("recall", "outcome")
NEW_LAYER_GAIN = 0.003


def can_grow(stored: Stored, sizes: Mapping[str, int]) -> bool:
    """Whether a stored network can grow into one of its kind with these sizes."""
    is_other = stored.model in GROWING and sizes != stored.settings
    return is_other and all(sizes[name] >= size for name, size in stored.settings.items())


@torch.no_grad()
def grow(network: nn.Module, smaller: nn.Module) -> None:
    """Copies each layer of the smaller network into a corner of the same layer of `network`."""
    before = dict(smaller.named_modules())
    if "guesser" in before:
        network.use_guesser(True)  # type: ignore[operator]
    for name, layer in network.named_modules():
        if not isinstance(layer, Layer):
            continue
        if not isinstance(old := before.get(name), Layer):
            layer.weight *= NEW_LAYER_GAIN
            continue
        layer.weight[: None if name == "query" else old.out_features] = 0  # a query's new outputs meet the scorer's
        for block, values in zip(layer.weight.split(layer.blocks, 1), old.weight.split(old.blocks, 1), strict=True):
            block[: len(values), : values.shape[1]] = values
        layer.bias[: old.out_features] = old.bias
