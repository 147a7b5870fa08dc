"""Between a checkpoint and torch: to train, save and export."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from torch import Tensor

from ...errors import InputError, NewerFormat, quoted
from ...files import write_whole
from ..networks.model import Critic, Model, Policy, tensor_bytes
from ..networks.named import CRITICS, NETWORKS, name_of
from .blobs import Blob, Blobs, without
from .file import CRITIC, MAX_BYTES, OWN, Checkpoint, Stored


def as_blobs(tensors: Mapping[str, Tensor]) -> Blobs:
    return {
        name: Blob(str(each.dtype).removeprefix("torch."), tuple(each.shape), tensor_bytes(each).tobytes())
        for name, each in tensors.items()
    }


def as_tensors(blobs: Blobs) -> dict[str, Tensor]:
    tensors = {name: torch.empty(each.shape, dtype=getattr(torch, each.dtype)) for name, each in blobs.items()}
    for name, tensor in tensors.items():
        tensor_bytes(tensor)[:] = memoryview(blobs[name].data)
    return tensors


def stored(model: Model) -> Stored:
    """With no graphs, which a user's network also needs."""
    network: Any = model.network
    name, weights = name_of(type(network)), as_blobs(without(CRITIC, model.state_dict()))
    settings = network.settings if name else {"class": type(network).__name__}
    return Stored(name or OWN, model.encoding.name, list(model.heads), settings, weights)


def restored(stored: Stored) -> Model:
    """One of our own models."""
    if (kind := (NETWORKS | CRITICS).get(stored.model)) is None:
        raise NewerFormat(f"the checkpoint's model {quoted(stored.model)}")
    with torch.random.fork_rng(devices=[]):
        model = (Policy if stored.model in NETWORKS else Critic)(kind(**stored.settings))
        model.load_state_dict(as_tensors(stored.weights))
    return model


def save_checkpoint(checkpoint: Checkpoint, path: Path) -> None:
    blobs, metadata = checkpoint.contents()
    if len(content := safetensors.torch.save(as_tensors(blobs), metadata)) > MAX_BYTES:
        raise InputError(f"{path} would pass the limit of 1 GB for a checkpoint; use a smaller network or pool")
    write_whole(path, content)
