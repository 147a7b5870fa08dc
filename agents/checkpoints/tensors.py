"""Between a checkpoint and torch: to train, save and export."""

from collections.abc import Mapping

import torch
from torch import Tensor

from ...errors import InputError, NewerFormat, quoted
from ..networks.model import Critic, Model, Policy, tensor_bytes
from ..networks.named import CRITICS, NETWORKS
from ..threads import one_torch_thread
from .stored import OWN, Blob, Blobs, Stored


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
    """A model's present weights, with graphs that give what it gives. The model must be on the CPU."""
    settings = getattr(model.network, "settings", {}) if model.name else {"class": type(model.network).__name__}
    weights, graphs = as_blobs(model.own_weights()), model.checked_graphs()
    return Stored(model.name or OWN, model.encoding.name, list(model.heads), settings, weights, graphs)


def restored(stored: Stored) -> Model:
    """The torch module of a built-in model."""
    if (kind := (NETWORKS | CRITICS).get(stored.model)) is None:
        raise NewerFormat(f"the checkpoint's model {quoted(stored.model)}")
    try:
        with torch.random.fork_rng(devices=[]), one_torch_thread():
            model = (Policy if stored.model in NETWORKS else Critic)(kind(**stored.settings))
            model.load_state_dict(as_tensors(stored.weights))
    except (TypeError, RuntimeError):
        raise InputError(f"the checkpoint's weights do not fit its {stored.model} network; use another") from None
    return model
