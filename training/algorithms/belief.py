"""Sharpens a finished `recall` policy's belief, and leaves its play as it is.

A guesser learns from deals played by the likeliest cards, as an agent plays them. They give more away than PPO's do.
"""

from __future__ import annotations

import numpy as np
from torch import Tensor

from ...agents.networks.guesser import Guesser
from ...agents.networks.model import Model
from ...agents.networks.recall import RecallNetwork
from ...env.observation.hidden import other_hands
from ...errors import InputError
from ..config import Config
from ..rollout import Rollout
from .base import Algorithm, Batch
from .heads_ppo import belief_loss, unshown_copies


class Belief(Algorithm):
    keeps_heads = True
    policy: RecallNetwork

    def __init__(self, policy: Model, config: Config) -> None:
        if not (config.init and isinstance(policy, RecallNetwork)):
            raise InputError("the algorithm belief needs a trained `recall` policy; name one with --init, such as best")
        super().__init__(policy.requires_grad_(False), config)
        policy.guesser = Guesser(policy.shape)

    def act(self, logits: np.ndarray, mask: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return logits.argmax(axis=1), np.zeros(len(logits))

    def hidden_inputs(self, deals: np.ndarray) -> dict[str, np.ndarray]:
        return {"hands": other_hands(deals)}

    def targets(self, rollout: Rollout) -> dict[str, np.ndarray]:
        return {"drawn": self.rng.random(rollout.action.shape) < self.config.drawn_share}

    def loss(self, batch: Batch) -> Tensor:
        observation = batch["observation"]
        loss = belief_loss(self.policy.belief_logits(observation), unshown_copies(observation, batch["hands"]))
        self.log("loss/belief", loss)
        return loss

    def imitation_loss(self, batch: Batch) -> Tensor:
        """Learn what a teacher's play gives away."""
        return self.loss(batch)
