"""A user's network or critic: tried out before any training, and stored as graphs, without its code."""

from __future__ import annotations

import copy
from contextlib import AbstractContextManager
from functools import cache

import numpy as np
import torch
from onnx import numpy_helper
from torch import Tensor

from ...agents.base import random_actions
from ...agents.checkpoints.blobs import Blob
from ...agents.checkpoints.file import ONNX, TORCHSCRIPT, Stored
from ...agents.checkpoints.tensors import stored
from ...agents.evaluators.base import SHAPES
from ...agents.evaluators.onnx_graph import OnnxEvaluator
from ...agents.evaluators.torch_model import TorchEvaluator
from ...agents.networks.model import Critic, Model, Policy
from ...agents.networks.named import name_of
from ...env import BatchEnv
from ...env.rules import PRESETS
from ...env.sights import joined, take
from ...errors import InputError
from ...export import graphs
from ...export.checks import agreement, same_logits
from .attributes import unpack
from .classes import blamed

EXPORTABLE = "use only tensor operations, any batch size, and no branch on a tensor's values"
CONTRACTS = {
    "network": "forward(observation, action_mask) takes uint8 and int8 tensors, and must give floats [n, 55], or a dict"
    " with those as logits, and perhaps belief [n, 4, 54] and outcome [n, 10]",
    "critic": "forward(state) takes a uint8 tensor, and must give floats: an outcome [n, 10], a value [n], or a dict",
}


@cache
def trial_deals() -> np.ndarray:
    """256 positions from all over a deal."""
    batch, rng, seen = BatchEnv(32, list(PRESETS.values()), seed=0), np.random.default_rng(0), []
    step = batch.reset()
    for number in range(128):
        seen += [take(batch.deals.records, np.arange(32))] * (number % 16 == 0)
        step = batch.step(random_actions(step.action_mask, rng))
    return joined(seen)


def try_out(model: Model, setting: str) -> None:
    """`setting` is "network" or "critic"."""
    label, contract, inputs = f"the {setting} {type(model.network).__name__}", CONTRACTS[setting], model.inputs_in
    if not model.gives or {*model.gives} - {*model.heads} or (setting == "network" and "logits" not in model.gives):
        raise InputError(f"{label} gives {list(model.gives)}; {contract}")
    for count in (len(trial_deals()), 1):
        tensors = [torch.from_numpy(part) for part in inputs(trial_deals()[:count])]
        with blamed(f"{label} fails", contract, type(model.network)):
            given = {
                head: each(slice(None)) if callable(each) else each for head, each in model.given(*tensors).items()
            }
        for head, each in given.items():
            shapes = [(count, *SHAPES[head]), *[(count,)] * (head == "value")]
            if not isinstance(each, Tensor) or each.shape not in shapes or not each.is_floating_point():
                gave = f"{each.dtype} {list(each.shape)}" if isinstance(each, Tensor) else type(each).__name__
                raise InputError(f"{label} gives its {head} as {gave} for n = {count}; {contract}")
            if not (each[tensors[1] != 0] if head == "logits" else each).isfinite().all():
                raise InputError(f"{label} gives NaN or infinity in its {head}; check its arithmetic")
            if not each.requires_grad:
                raise InputError(f"no parameter of {label} moves its {head}; give it weights to learn")


class Packer:
    """Makes what a checkpoint holds of a policy and its critic. A user's graphs are checked against their network."""

    def __init__(self, policy: Policy) -> None:
        self._graphs: dict[int, _Graph] = {}
        if any(own := [not name_of(type(each.network)) for each in (policy, policy.critic)]):
            with blamed("the network or the critic cannot be copied", EXPORTABLE):
                self._twin = copy.deepcopy(policy).cpu().requires_grad_(False)
            parts: list[Policy | Critic] = [Policy(self._twin.network), self._twin.critic]
            self._graphs = {index: _Graph(parts[index]) for index in range(2) if own[index]}
            self(policy, b"")

    def __call__(self, policy: Policy, attributes: bytes) -> list[Stored]:
        """`attributes` are those that the policy has changed in training."""
        if self._graphs:
            self._twin.load_state_dict(policy.state_dict())
            unpack(attributes, self._twin)
        parts = enumerate([policy, policy.critic])
        return [self._graphs[index].checked(each) if index in self._graphs else stored(each) for index, each in parts]


class _Graph:
    def __init__(self, twin: Model) -> None:
        self._twin, self._label = twin, f"the class {type(twin.network).__name__}"
        self._inputs = twin.inputs_in(trial_deals())
        with self._blamed():
            self._graph = graphs.onnx_model(twin, optimize=False)

    def _blamed(self) -> AbstractContextManager[None]:
        return blamed(f"{self._label} cannot be exported to ONNX and TorchScript", EXPORTABLE, type(self._twin.network))

    def checked(self, model: Model) -> Stored:
        """Of the model whose weights the twin has."""
        twin, inputs = self._twin, self._inputs
        # On the CPU, since a GPU's sums are rounded more coarsely than the check allows.
        expected = TorchEvaluator(model if next(model.parameters()).is_cpu else twin).run(twin.heads, *inputs)
        with self._blamed():
            # Exporting is slow, so the graph takes new weights for as long as nothing else in it has changed.
            if not all(map(same_logits, self._run(onnx := self._with_new_weights()), expected)):
                self._graph = graphs.onnx_model(twin, optimize=False)
                onnx = self._graph.SerializeToString()
            found = {"policy.onnx": self._run(onnx), "its evaluator": twin.evaluator().run(twin.heads, *inputs)}
            if torchscript := graphs.torchscript_bytes(twin) if inputs[1:] else b"":
                found["policy.pt"] = [graphs.run_torchscript(torchscript, *inputs)]
        for name in (name for name, each in found.items() if not all(map(same_logits, each, expected))):
            cure = f"{EXPORTABLE}, and no randomness or change in eval mode"
            raise InputError(f"{self._label} cannot be exported: {name} gives other outputs; {cure}")
        checks = {name: agreement(each[0], expected[0]) for name, each in found.items() if name.startswith("policy")}
        bare = stored(model)
        settings = bare.settings | {"checks": {"positions": len(inputs[0])} | checks}
        return bare._replace(
            settings=settings, weights=bare.weights | {ONNX: Blob.of(onnx), TORCHSCRIPT: Blob.of(torchscript)}
        )

    def _run(self, onnx: bytes) -> list[np.ndarray]:
        return OnnxEvaluator(onnx, self._label, self._twin.encoding).run(self._twin.heads, *self._inputs)

    def _with_new_weights(self) -> bytes:
        tensors = self._twin.state_dict(prefix="model.") | dict(self._twin.named_buffers("model"))
        for each in self._graph.graph.initializer:
            if each.name in tensors:
                each.CopyFrom(numpy_helper.from_array(tensors[each.name].numpy(), each.name))
        return self._graph.SerializeToString()
