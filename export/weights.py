"""The weights asset that `Network.java` reads, and int8 rounding. The Android guide describes the format."""

import struct
import zlib

import numpy as np
import torch
from torch import nn

from ..agents.checkpoints.file import Checkpoint
from ..agents.checkpoints.stored import OWN, Blob, Stored
from ..agents.checkpoints.tensors import restored
from ..agents.networks.named import CRITICS
from ..env.observation import GROUPS, encoding

MAGIC = b"SHSHWGTS"
FORMAT_VERSION = 5
MODELS = (OWN, "suits", "recall", "playout")  # as Java numbers them
INT8, NO_CRITIC, GUESSER, NO_BELIEF, OUTCOME, PLAYOUT = 1, 2, 4, 8, 16, 32  # the bits of the kind


def linear_layers(network: nn.Module) -> list[nn.Linear]:
    """Every layer, in the order in which the network made them."""
    return [layer for layer in network.modules() if isinstance(layer, nn.Linear)]


def quantized(weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`int8[outputs, inputs]` and one scale an output, `float32[outputs, 1]`, whose product is near the weight."""
    scales = np.maximum(np.abs(weight).max(axis=1, keepdims=True) / 127, 1e-30).astype(np.float32)
    return np.round(weight / scales).astype(np.int8), scales


def is_matrix(name: str, tensor: Blob) -> bool:
    """Whether int8 rounds this tensor: the weight of a linear layer or an embedding."""
    return name.endswith("weight") and len(tensor.shape) == 2 and tensor.dtype == "float32"


def rounded(model: Stored) -> Stored:
    """The model with the very weights that the int8 files hold."""
    matrices = {name: each.array for name, each in model.weights.items() if is_matrix(name, each)}
    return model._replace(
        weights=model.weights | {name: Blob.of(np.multiply(*quantized(each))) for name, each in matrices.items()}
    )


def weights_asset(checkpoint: Checkpoint, int8: bool) -> bytes:
    """Java runs only our own networks and critic. Of a user's network, it is told just the groups and the heads."""
    policy, critic, trained = checkpoint.policy, checkpoint.critic, {*checkpoint.trained}
    critic = critic if critic and critic.model in CRITICS and "critic" in trained else None
    parts = [_policy(policy, int8)]
    if critic:
        parts.append(struct.pack(">i", critic.settings["depth"]))
        parts += [_layer(layer, int8) for layer in linear_layers(restored(critic))[:-1]]  # all but the value
    if checkpoint.playout:
        parts.append(_policy(checkpoint.playout, int8))
    heads, has_guesser = trained & {*policy.heads}, "network.guesser.suit.bias" in policy.weights
    kind = INT8 * int8 + NO_CRITIC * (not critic) + GUESSER * has_guesser + PLAYOUT * bool(checkpoint.playout)
    kind += NO_BELIEF * ("belief" not in heads) + OUTCOME * ("outcome" in heads)
    start = struct.pack(">H", len(checkpoint.checksum)) + checkpoint.checksum.encode("ascii")
    body = b"".join([start, bytes([kind, MODELS.index(policy.model)]), *parts])
    critic_reads = critic.settings["observation"] if critic else 1
    return MAGIC + struct.pack(">iiiI", FORMAT_VERSION, critic_reads, len(body), zlib.crc32(body)) + body


def _policy(policy: Stored, int8: bool) -> bytes:
    """The groups that it reads, and then the layers of a built-in one."""
    groups = [list(GROUPS).index(group) for group in encoding(policy.observation).groups]
    parts = [struct.pack(">i", len(groups)), bytes(groups)]
    if policy.model != OWN:
        network = restored(policy).network
        parts += [_counted(scales) for name, scales in network.named_buffers(recurse=False) if name.endswith("_scales")]
        parts.append(struct.pack(">i", policy.settings["depth"]))
        parts += [_layer(layer, int8) for layer in linear_layers(network)]
    return b"".join(parts)


def _layer(layer: nn.Linear, int8: bool) -> bytes:
    weight, input_scales = layer.weight.detach().numpy(), getattr(layer, "scales", None)
    steps, row_scales = quantized(weight)
    parts = [b"" if input_scales is None else _counted(input_scales), struct.pack(">ii", *weight.shape)]
    parts += [_floats(row_scales), steps.tobytes()] if int8 else [_floats(weight)]
    return b"".join(parts) + _floats(layer.bias.detach().numpy())


def asset_checksum(asset: bytes) -> str:
    """The CRC-32 in an asset's header, in hexadecimal."""
    return asset[len(MAGIC) + 12 : len(MAGIC) + 16].hex()


def _counted(values: torch.Tensor) -> bytes:
    return struct.pack(">i", len(values)) + _floats(values.numpy())


def _floats(values: np.ndarray) -> bytes:
    return values.astype(">f4").tobytes()
