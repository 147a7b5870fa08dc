"""A trainer as a checkpoint, and back. Every tensor goes by its name, so that the code may change around it."""

from __future__ import annotations

import copy
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ...agents.checkpoints.file import POLICY
from ...agents.checkpoints.tensors import Checkpoint
from ...agents.networks.stored import ONNX, TORCHSCRIPT
from ...env.sights import fields_of
from ...errors import InputError
from ..own.attributes import unpack
from ..own.classes import blamed
from ..trainer import Progress, Trainer
from .plan import STATE_VERSION
from .state_v1 import migrated

# The algorithm's own tensors, such as the critic's, lie beside these under their names in it.
LEARNER, OPTIMIZER, POOL, TABLES = "learner.", "optimizer.", "pool.", "tables."
ATTRIBUTES = "attributes."  # then "policy", or a rank for its algorithm's


def snapshot(trainer: Trainer, **info: Any) -> Checkpoint:
    """The policy to play with, and the algorithm's other networks for a warm start."""
    info |= {"steps": trainer.progress.steps, "seconds": round(trainer.progress.seconds, 2)}
    others = {name: value for name, value in trainer.algorithm.state_dict().items() if not name.startswith(POLICY)}
    attributes = trainer.policys_attributes.packed()
    others |= _as_tensors({f"{ATTRIBUTES}policy": attributes})
    return Checkpoint(trainer.stored(trainer.average, attributes), trainer.rules, info, others)


def start_from(trainer: Trainer, checkpoint: Checkpoint) -> None:
    """Take the policy, and whatever else of the checkpoint's algorithm fits this one."""
    weights = {
        name: value for name, value in checkpoint.network.state_dict().items() if name not in (ONNX, TORCHSCRIPT)
    }
    for network in (trainer.algorithm.policy, trainer.average):
        _load(network, network.inherited(weights), "network")
        _unpack(checkpoint, "policy", network)
    own = trainer.algorithm.state_dict()
    fitting = {
        name: value for name, value in checkpoint.extras.items() if name in own and own[name].shape == value.shape
    }
    trainer.algorithm.load_state_dict(fitting, strict=False)


def whole_state(trainer: Trainer, **info: Any) -> Checkpoint:
    """A checkpoint that `resume` goes on from. Every process must call this."""
    algorithm = trainer.algorithm
    state = snapshot(trainer, state=STATE_VERSION, progress=asdict(trainer.progress), **info)
    state.info["method"] = asdict(trainer.method)
    packed = trainer.ranks.gather(trainer.attributes.packed())
    state.extras |= _as_tensors({f"{ATTRIBUTES}{rank}": each for rank, each in enumerate(packed)})
    state.extras |= _prefixed(LEARNER, algorithm.policy.state_dict())
    for index, past in enumerate(trainer.pool):
        state.extras |= _prefixed(f"{POOL}{index}.", past.state_dict())
    for name, weight in algorithm.named_parameters():
        state.extras |= _prefixed(f"{OPTIMIZER}{name}:", algorithm.optimizer.state.get(weight, {}))
    by_rank = trainer.ranks.gather(_tables(trainer))
    state.extras |= {name: torch.from_numpy(np.stack([each[name] for each in by_rank])) for name in by_rank[0]}
    return state


def resume(trainer: Trainer, state: Checkpoint) -> None:
    algorithm = trainer.algorithm
    state = migrated(state, trainer) if state.info["state"] == 1 else state
    start_from(trainer, state)
    trainer.progress = Progress(**state.info["progress"])
    extras = state.extras
    apart = (LEARNER, OPTIMIZER, POOL, TABLES, ATTRIBUTES)
    others = {name: value for name, value in extras.items() if not name.startswith(apart)}
    _load(algorithm, others | _prefixed(POLICY, _under(LEARNER, extras)), "algorithm")
    _unpack(state, trainer.ranks.rank if f"{ATTRIBUTES}{trainer.ranks.rank}" in extras else 0, algorithm)
    trainer.pool = [copy.deepcopy(trainer.average) for _ in {name.partition(".")[0] for name in _under(POOL, extras)}]
    for index, past in enumerate(trainer.pool):
        past.load_state_dict(_under(f"{POOL}{index}.", extras))
    for name, weight in algorithm.named_parameters():
        saved = _under(f"{OPTIMIZER}{name}:", extras)
        algorithm.optimizer.state[weight] = {
            key: tensor.to("cpu" if key == "step" else weight.device, copy=True) for key, tensor in saved.items()
        }
    # With other rules, tables or processes, the half-played deals are dropped for new ones.
    decks = extras.get(f"{TABLES}deals.deck", torch.empty(0))
    if state.rules == trainer.rules and decks.shape[:2] == (trainer.ranks.size, trainer.config.tables):
        for name, array in _tables(trainer).items():
            if name in extras:
                array[:] = extras[name][trainer.ranks.rank].numpy()


def _tables(trainer: Trainer) -> dict[str, np.ndarray]:
    """Views of all that this process knows of its half-played deals."""
    tables = dict(fields_of(trainer.collector.deals.records, f"{TABLES}deals"))
    return tables | dict(fields_of(trainer.teacher.memory, f"{TABLES}teacher") if trainer.teacher else ())


def _load(module: nn.Module, tensors: Mapping[str, Tensor], setting: str) -> None:
    try:
        module.load_state_dict(tensors)
    except RuntimeError as error:
        reason = " ".join(str(error).splitlines()[1:2]).strip()[:200]
        raise InputError(
            f"the saved weights do not fit this {setting} ({reason}); use the one that made them"
        ) from None


def _as_tensors(contents: Mapping[str, bytes]) -> dict[str, Tensor]:
    return {name: torch.frombuffer(bytearray(each), dtype=torch.uint8) for name, each in contents.items() if each}


def _unpack(checkpoint: Checkpoint, owner: str | int, module: nn.Module) -> None:
    if (packed := checkpoint.extras.get(f"{ATTRIBUTES}{owner}")) is not None:
        with blamed("the saved attributes do not fit", "use the code that made them"):
            unpack(packed.numpy().tobytes(), module)


def _prefixed(prefix: str, tensors: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {prefix + name: tensor for name, tensor in tensors.items()}


def _under(prefix: str, tensors: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {name.removeprefix(prefix): tensor for name, tensor in tensors.items() if name.startswith(prefix)}
