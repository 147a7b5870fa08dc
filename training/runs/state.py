"""A trainer as a checkpoint, and back. Every tensor goes by its name, so that the code may change around it."""

import copy
from dataclasses import asdict
from typing import Any

import numpy as np
from torch import nn

from ...agents.checkpoints.file import CRITIC, Checkpoint
from ...agents.checkpoints.stored import Blob, prefixed, under, without
from ...agents.checkpoints.tensors import as_blobs, as_tensors
from ...env.sights import fields_of
from ..building import load
from ..own.attributes import unpack
from ..own.classes import blamed
from ..own.network import packed
from ..trainer import Progress, Trainer
from ..warm_start import objective_of, rules_of
from .plan import LEARNER, STATE_VERSION

# The algorithm's own tensors lie beside these, under their names in it.
POLICY, OPTIMIZER, POOL, TABLES = "policy.", "optimizer.", "pool.", "tables."
ATTRIBUTES = "attributes."  # then "policy", a member of the pool, or a rank for its algorithm's


def snapshot(trainer: Trainer, **info: Any) -> Checkpoint:
    """The policy to play with, and the algorithm's other networks for a warm start."""
    info |= {"steps": trainer.progress.steps, "seconds": round(trainer.progress.seconds, 2)}
    info["objective"] = objective_of(trainer.config)
    others = as_blobs(without(POLICY, trainer.algorithm.state_dict()))
    if attributes := trainer.policys_attributes.packed():
        others[f"{ATTRIBUTES}policy"] = Blob.of(attributes)
    policy, critic = packed(trainer.average), packed(trainer.average.critic)
    rules = () if None in trainer.rules else tuple(filter(None, trainer.rules))
    return Checkpoint(policy, critic, sorted(trainer.trained), rules, info, others, playout=trainer.playout)


def start_from(trainer: Trainer, checkpoint: Checkpoint) -> None:
    """The policy has its weights already. Take whatever else of the checkpoint's algorithm fits this one."""
    own = trainer.algorithm.state_dict()
    fitting = {name: each for name, each in checkpoint.extras.items() if name in own and own[name].shape == each.shape}
    trainer.algorithm.load_state_dict(as_tensors(fitting), strict=False)
    trainer.average.load_state_dict(trainer.saved.state_dict())
    _unpack(checkpoint, "policy", trainer.saved, trainer.average)


def whole_state(trainer: Trainer, **info: Any) -> Checkpoint:
    """A checkpoint that `resume` goes on from. Every process must call this."""
    algorithm = trainer.algorithm
    state = snapshot(trainer, state=STATE_VERSION, progress=asdict(trainer.progress), **info)
    state.info["method"] = asdict(trainer.method)
    tensors = prefixed(LEARNER, algorithm.policy.state_dict())
    attributes = {str(rank): each for rank, each in enumerate(trainer.ranks.gather(trainer.attributes.packed()))}
    for index, (past, its_attributes) in enumerate(trainer.pool):
        attributes[f"{POOL}{index}"] = its_attributes
        tensors |= prefixed(f"{POOL}{index}.", without(CRITIC, past.state_dict()))
    for name, weight in algorithm.named_parameters():
        tensors |= prefixed(f"{OPTIMIZER}{name}:", algorithm.optimizer.state.get(weight, {}))
    by_rank = trainer.ranks.gather(_tables(trainer))
    state.extras |= as_blobs(tensors) | {ATTRIBUTES + name: Blob.of(each) for name, each in attributes.items() if each}
    state.extras |= {name: Blob.of(np.stack([each[name] for each in by_rank])) for name in by_rank[0]}
    return state


def resume(trainer: Trainer, state: Checkpoint) -> None:
    algorithm, extras, rank = trainer.algorithm, state.extras, trainer.ranks.rank
    trainer.progress, trainer.trained = Progress(**state.info["progress"]), set(state.trained)
    load(trainer.average, state.weights, "network")
    for index in range(len({name.partition(".")[0] for name in under(POOL, extras)})):
        load(past := copy.deepcopy(trainer.average), under(f"{POOL}{index}.", extras), "network")
        trainer.pool.append((past, _unpack(state, f"{POOL}{index}", past)))
    others = without((LEARNER, OPTIMIZER, POOL, TABLES, ATTRIBUTES), extras)
    load(algorithm, others | prefixed(POLICY, under(LEARNER, extras)), "algorithm")
    _unpack(state, "policy", trainer.saved, trainer.average)
    _unpack(state, rank if f"{ATTRIBUTES}{rank}" in extras else 0, algorithm)
    for name, weight in algorithm.named_parameters():
        saved = as_tensors(under(f"{OPTIMIZER}{name}:", extras))
        algorithm.optimizer.state[weight] = {
            k: each.to("cpu" if k == "step" else weight.device) for k, each in saved.items()
        }
    # With other rules, tables or processes, the half-played deals are dropped for new ones.
    decks = extras[f"{TABLES}deals.deck"]
    if rules_of(state) == trainer.rules and decks.shape[:2] == (trainer.ranks.size, trainer.config.tables):
        trainer.collector.deals.records.view(np.uint8).fill(0)  # for a field that came later, or has grown
        for name, array in _tables(trainer).items():
            if name in extras:
                array[tuple(map(slice, extras[name].shape[1:]))] = extras[name].array[rank]
        trainer.collector.opponents %= len(trainer.config.opponent)


def _tables(trainer: Trainer) -> dict[str, np.ndarray]:
    """Views of all that this process knows of its half-played deals."""
    tables = dict(fields_of(trainer.collector.deals.records, "deals"), opponents=trainer.collector.opponents)
    return prefixed(
        TABLES, tables | dict(fields_of(trainer.demonstrator.memory, "teacher") if trainer.demonstrator else ())
    )


def _unpack(checkpoint: Checkpoint, owner: str | int, *modules: nn.Module) -> bytes:
    saved = checkpoint.extras.get(f"{ATTRIBUTES}{owner}", Blob.of(b"")).data
    with blamed("the saved attributes do not fit", "use the code that made them"):
        for module in modules:
            unpack(saved, module)
    return saved
