"""Training state of version 1, which kept the optimiser's tensors by number and the half-played deals as raw bytes."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import torch

from ...agents.checkpoints.tensors import Checkpoint
from ...env.deals import DEAL
from ...env.sights import fields_of
from ..trainer import Trainer

LATER_FIELDS = (  # of a deal; 0 will do for each
    *("throw_penalty", "self_counter", "moves_made"),
    *("last_led", "last_discarded", "last_step", "passed_over", "card_log"),
)
ADAM_NAMES = {"mean": "exp_avg", "variance": "exp_avg_sq"}


def migrated(state: Checkpoint, trainer: Trainer) -> Checkpoint:
    """The same state in the present form."""
    config, weights = trainer.config, [name for name, _ in trainer.algorithm.named_parameters()]
    extras = {}
    for name, tensor in state.extras.items():
        if name.startswith("optimizer."):
            _, number, key = name.split(".")
            if config.optimizer == "adam":
                key, tensor = ADAM_NAMES.get(key, key), tensor.float()
            name = f"optimizer.{weights[int(number)]}:{key}"
        extras[name] = tensor
    deals = extras.pop("deals").numpy().view(_as_it_was(DEAL))
    extras |= {name: torch.from_numpy(array.copy()) for name, array in fields_of(deals, "tables.deals")}
    progress = {**state.info["progress"], "last_steps": deals.size * config.rollout}
    return replace(state, info={**state.info, "progress": progress}, extras=extras)


def _as_it_was(record: np.dtype) -> np.dtype:
    if record.names is None:
        return record
    return np.dtype([(name, _as_it_was(record[name])) for name in record.names if name not in LATER_FIELDS], align=True)
