"""The weights asset that `Network.java` reads, and int8 rounding. The Android guide describes the format."""

from __future__ import annotations

import copy
import struct
import zlib

import numpy as np
import torch
from torch import nn

from ..agents.networks.model import Model
from ..agents.networks.suits import SuitsNetwork

MAGIC = b"SHSHWGTS"
FORMAT_VERSIONS = {"suits": 1, "recall": 2}  # by model


def linear_layers(network: Model) -> list[nn.Linear]:
    """Every layer, in the asset's order, which is that in which the model made them."""
    return [layer for layer in network.modules() if isinstance(layer, nn.Linear)]


def quantized(weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`int8[outputs, inputs]` and one scale an output, `float32[outputs, 1]`, whose product is near the weight."""
    scales = np.maximum(np.abs(weight).max(axis=1, keepdims=True) / 127, 1e-30).astype(np.float32)
    return np.round(weight / scales).astype(np.int8), scales


def rounded(network: Model) -> Model:
    """A copy with the very weights that the int8 files hold."""
    network = copy.deepcopy(network)
    for layer in linear_layers(network):
        steps, scales = quantized(layer.weight.detach().numpy())
        layer.weight.data = torch.from_numpy(steps * scales)
    return network


def weights_asset(network: Model, checksum: str, int8: bool) -> bytes:
    untrained_heads = len(network.outputs) > 1 and network.frozen().heads is None
    flags = int8 + 2 * untrained_heads + 4 * (getattr(network, "guesser", None) is not None)
    parts = [struct.pack(">H", len(checksum)), checksum.encode("ascii"), bytes([flags])]
    if isinstance(network, SuitsNetwork):
        parts += map(_counted, (network.table_scales, network.suit_scales, network.action_scales))
    parts.append(struct.pack(">i", network.settings()["depth"]))
    for layer in linear_layers(network):
        if (input_scales := getattr(layer, "scales", None)) is not None:
            parts.append(_counted(input_scales))
        weight = layer.weight.detach().numpy()
        parts.append(struct.pack(">ii", *weight.shape))
        if int8:
            steps, row_scales = quantized(weight)
            parts += [_floats(row_scales), steps.tobytes()]
        else:
            parts.append(_floats(weight))
        parts.append(_floats(layer.bias.detach().numpy()))
    body = b"".join(parts)
    return (
        MAGIC
        + struct.pack(">iiiI", FORMAT_VERSIONS[network.name], network.encoding.version, len(body), zlib.crc32(body))
        + body
    )


def asset_checksum(asset: bytes) -> str:
    """The CRC-32 in an asset's header, in hexadecimal."""
    return asset[len(MAGIC) + 12 : len(MAGIC) + 16].hex()


def _counted(values: torch.Tensor) -> bytes:
    return struct.pack(">i", len(values)) + _floats(values.numpy())


def _floats(values: np.ndarray) -> bytes:
    return values.astype(">f4").tobytes()
