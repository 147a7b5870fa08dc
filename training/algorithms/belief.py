"""Sharpens a finished policy's belief, and leaves its play as it is.

A guesser learns from deals played by the likeliest cards, as an agent plays them. They give more away than PPO's do.
"""

import numpy as np
from torch import Tensor

from ...agents.networks.model import Policy
from ...env.observation import ObservationLike
from ...errors import InputError
from ..config import Config
from ..rollout import Rollout
from .base import Algorithm, Batch


def belief_loss(logits: Tensor, places: Tensor) -> Tensor:
    """Nats for a card's place. `places` is the hidden group of that name, perhaps weighted."""
    copies = places.float().view_as(logits)
    return -(copies * logits.log_softmax(dim=1)).sum() / copies.sum().clamp(min=1)


class Belief(Algorithm):
    settings_read = ("drawn_share",)
    keeps_play = True

    def __init__(self, policy: Policy, config: Config) -> None:
        super().__init__(policy.requires_grad_(False), config)
        if not (config.init and policy.use_guesser(True)):
            raise InputError("the algorithm belief needs a trained `recall` policy; name one with --init, such as best")

    def act(self, logits: np.ndarray, mask: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return logits.argmax(axis=1), np.zeros(len(logits))

    def state_groups(self) -> dict[str, ObservationLike]:
        return {**super().state_groups(), "places": ["places"]}

    def targets(self, rollout: Rollout) -> dict[str, np.ndarray]:
        return {"drawn": self.rng.random(rollout.action.shape) < self.config.drawn_share}

    def loss(self, batch: Batch) -> Tensor:
        logits = self.policy.outputs(batch["observation"], batch["mask"]).of("belief")
        self.log("loss/belief", loss := belief_loss(logits, batch["places"]))
        return loss

    def imitation_loss(self, batch: Batch) -> Tensor:
        """Learn what a teacher's play gives away."""
        return self.loss(batch)
