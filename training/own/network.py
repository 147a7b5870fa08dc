"""A user's `torch.nn.Module` as a model, tried out before any training, and stored without its code."""

from __future__ import annotations

import copy
from contextlib import AbstractContextManager
from typing import Any

import numpy as np
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from ...agents.base import RandomAgent
from ...agents.evaluators.base import MASKED
from ...agents.networks.model import Model
from ...agents.networks.stored import StoredNetwork
from ...env.observation import encoding
from ...env.rules import PRESETS
from ...env.terms import ACTIONS
from ...errors import InputError
from ...export import graphs
from ...export.checks import agreement, same_logits
from ...export.positions import choices_among, sample_sights
from .attributes import unpack
from .classes import blamed

TRIAL_POSITIONS = 256
EXPORTABLE = "use only tensor operations, any batch size, and no branch on a tensor's values"
CONTRACT = f"forward(observation, action_mask) takes uint8 and int8 tensors, and must give floats [n, {ACTIONS}]"


class OwnNetwork(Model):
    name = StoredNetwork.name

    def __init__(self, kind: type[nn.Module]) -> None:
        super().__init__()
        self.label = f"the network {kind.__name__}"
        with blamed(f"{self.label} cannot be built", "it must need no arguments", kind):
            self.network = kind()
        self.encoding = encoding(getattr(kind, "observation", 0))
        self.eval()
        self._try_out()

    def settings(self) -> dict[str, Any]:
        return {"class": type(self.network).__name__, "observation": self.encoding.version}

    def forward(self, observation: Tensor, action_mask: Tensor) -> Tensor:
        return self.network(observation, action_mask).float().masked_fill(action_mask.float() < 0.5, MASKED)

    def trial_inputs(self) -> tuple[np.ndarray, np.ndarray]:
        sights = sample_sights(RandomAgent(), list(PRESETS.values()), 4, seed=0)
        return self.encoding.observe(choices_among(sights, TRIAL_POSITIONS))

    def _try_out(self) -> None:
        inputs = self.trial_inputs()
        for count in (len(inputs[0]), 1):
            observations, masks = (torch.from_numpy(part[:count]) for part in inputs)
            with blamed(f"{self.label} fails", CONTRACT, type(self.network)):
                logits = self.network(observations, masks)
            if not isinstance(logits, Tensor) or logits.shape != masks.shape or not logits.is_floating_point():
                gave = f"{logits.dtype} {list(logits.shape)}" if isinstance(logits, Tensor) else type(logits).__name__
                raise InputError(f"{self.label} has the wrong output shape or type, {gave} for n = {count}; {CONTRACT}")
            if not logits[masks != 0].isfinite().all():
                raise InputError(f"{self.label} gives NaN or infinity for an allowed action; check its arithmetic")
            if not logits.requires_grad:
                raise InputError(f"{self.label} gives logits that no parameter moves; give it weights to learn")


class Packer:
    """Makes what a checkpoint holds of an `OwnNetwork`, and checks it against the network itself."""

    def __init__(self, network: OwnNetwork) -> None:
        self._inputs, self._label, self._kind = network.trial_inputs(), network.label, type(network.network)
        with self._blamed():
            self._twin = copy.deepcopy(network).cpu().requires_grad_(False)
            self._graph = graphs.onnx_model(self._twin, optimize=False)
        self(network, b"")

    def _blamed(self) -> AbstractContextManager[None]:
        return blamed(f"{self._label} cannot be exported to ONNX and TorchScript", EXPORTABLE, self._kind)

    def __call__(self, network: Model, attributes: bytes) -> StoredNetwork:
        """`attributes` are those that the network has changed in training."""
        self._twin.load_state_dict(network.state_dict())
        unpack(attributes, self._twin)
        # On the CPU, since a GPU's sums are rounded more coarsely than the check allows.
        on_cpu = next(network.parameters()).is_cpu
        expected = (network if on_cpu else self._twin).numpy_logits(*self._inputs)
        with self._blamed():
            # Exporting is slow, so the graph takes new weights for as long as nothing else in it has changed.
            if not same_logits(graphs.run_onnx(onnx := self._with_new_weights(), *self._inputs), expected):
                self._graph = graphs.onnx_model(self._twin, optimize=False)
                onnx = self._graph.SerializeToString()
            logits = {"policy.onnx": graphs.run_onnx(onnx, *self._inputs)}
            if torchscript := graphs.torchscript_bytes(self._twin):
                logits["policy.pt"] = graphs.run_torchscript(torchscript, *self._inputs)
        for name in (name for name, each in logits.items() if not same_logits(each, expected)):
            cure = f"{EXPORTABLE}, and no randomness or change in eval mode"
            raise InputError(f"{self._label} cannot be exported: {name} gives other logits; {cure}")
        checks = {"positions": len(expected)} | {name: agreement(each, expected) for name, each in logits.items()}
        return StoredNetwork.of(network, onnx, torchscript, checks=checks)

    def _with_new_weights(self) -> bytes:
        tensors = self._twin.state_dict() | dict(self._twin.named_buffers())
        for stored in self._graph.graph.initializer:
            if stored.name in tensors:
                stored.CopyFrom(numpy_helper.from_array(tensors[stored.name].numpy(), stored.name))
        return self._graph.SerializeToString()
