"""The weights asset that `Network.java` reads, and int8 rounding. The Android guide describes the format."""

from __future__ import annotations

import copy
import struct
import zlib

import numpy as np
import torch
from torch import nn

from ..agents.models.suits import PolicyNetwork
from ..env.observation import layout_v0

MAGIC = b"SHSHWGTS"
FORMAT_VERSION = 1


def linear_layers(network: PolicyNetwork) -> list[nn.Linear]:
    """Every layer, in the asset's order."""
    trunk = network.trunk
    residual = [layer for layer in trunk.layers if isinstance(layer, nn.Linear)]
    heads = [network.from_trunk, network.from_suit, network.from_action, network.scorer, network.query]
    return [trunk.suit, trunk.entry, *residual, *heads]


def quantized(weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`int8[outputs, inputs]` and one scale an output, `float32[outputs, 1]`, whose product is near the weight."""
    scales = np.maximum(np.abs(weight).max(axis=1, keepdims=True) / 127, 1e-30).astype(np.float32)
    return np.round(weight / scales).astype(np.int8), scales


def rounded(network: PolicyNetwork) -> PolicyNetwork:
    """A copy with the very weights that the int8 files hold."""
    network = copy.deepcopy(network)
    for layer in linear_layers(network):
        steps, scales = quantized(layer.weight.detach().numpy())
        layer.weight.data = torch.from_numpy(steps * scales)
    return network


def weights_asset(network: PolicyNetwork, checksum: str, int8: bool) -> bytes:
    parts = [struct.pack(">H", len(checksum)), checksum.encode("ascii"), struct.pack(">?", int8)]
    for scales in (network.table_scales, network.suit_scales, network.action_scales):
        parts += [struct.pack(">i", len(scales)), _floats(scales.numpy())]
    parts.append(struct.pack(">i", network.shape.depth))
    for layer in linear_layers(network):
        weight = layer.weight.detach().numpy()
        parts.append(struct.pack(">ii", *weight.shape))
        if int8:
            steps, row_scales = quantized(weight)
            parts += [_floats(row_scales), steps.tobytes()]
        else:
            parts.append(_floats(weight))
        parts.append(_floats(layer.bias.detach().numpy()))
    body = b"".join(parts)
    return MAGIC + struct.pack(">iiiI", FORMAT_VERSION, layout_v0.VERSION, len(body), zlib.crc32(body)) + body


def asset_checksum(asset: bytes) -> str:
    """The CRC-32 in an asset's header, in hexadecimal."""
    return asset[len(MAGIC) + 12 : len(MAGIC) + 16].hex()


def _floats(values: np.ndarray) -> bytes:
    return values.astype(">f4").tobytes()
