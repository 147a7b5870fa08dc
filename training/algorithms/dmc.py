"""Deep Monte Carlo, as DouZero trains (Zha et al. 2021).

The network's 55 outputs are read as action values. Play whole deals, taking the action of the highest value but for
a few at random. Then move the value of each action taken towards the reward that followed it. There is no critic,
and no value is learned from another.
"""

import numpy as np
from torch import Tensor

from ...agents.base import random_actions
from ..rollout import Rollout
from .base import Algorithm, Batch


class DeepMonteCarlo(Algorithm):
    settings_read = ("exploration", "win_bonus", "point_bonus", "point_shaping")
    whole_deals = True

    def act(self, logits: np.ndarray, mask: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        exploration, best = self.config.exploration, logits.argmax(axis=1)
        actions = np.where(self.rng.random(len(best)) < exploration, random_actions(mask, self.rng), best)
        return actions, np.log(exploration / mask.sum(axis=1) + (1 - exploration) * (actions == best))

    def targets(self, rollout: Rollout) -> dict[str, np.ndarray]:
        return {"return": rollout.returns()}

    def loss(self, batch: Batch) -> Tensor:
        values = self.logits(batch).gather(1, batch["action"][:, None])[:, 0]
        loss = (values - batch["return"]).square().mean()
        self.log("loss/value", loss)
        return loss
