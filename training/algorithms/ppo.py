"""PPO, with a critic that sees all hands."""

from __future__ import annotations

import numpy as np
import torch
from torch import Tensor

from ...agents.models.base import Model
from ...agents.models.suits import Shape
from ..config import SHAPE_FIELDS, Config
from ..rollout import Rollout
from .base import Algorithm, Batch
from .critic import Critic
from .critic_inputs import critic_inputs

CRITIC_INPUTS = ("observation", "deal_inputs", "suit_inputs")


def advantages(rollout: Rollout, values: np.ndarray, gae_lambda: float) -> np.ndarray:
    """Generalised advantages for the team that acted, from values for the team to act.

    The critic is trusted only where the learner starts a move: its guess at a half-built move is poor, and it is
    not trained on other agents' turns.
    """
    values = values * rollout.team
    trust = np.where(rollout.learner & rollout.fresh_move, 1 - gae_lambda, 0).astype(np.float32)
    result, ahead = np.empty_like(rollout.reward), values[-1]
    for time in reversed(range(len(result))):
        outcome = rollout.reward[time] + ahead * ~rollout.done[time]
        result[time] = outcome - values[time]
        ahead = outcome - trust[time] * result[time]
    return result * rollout.team[:-1]


class PPO(Algorithm):
    def __init__(self, policy: Model, config: Config) -> None:
        super().__init__(policy, config)
        self.critic = Critic(Shape(**{name: getattr(config, name) for name in SHAPE_FIELDS}), config.critic_sees_all)

    @property
    def entropy_weight(self) -> float:
        return self.config.entropy + self.progress * (self.config.final_entropy - self.config.entropy)

    def hidden_inputs(self, deals: np.ndarray) -> dict[str, np.ndarray]:
        return dict(zip(CRITIC_INPUTS[1:], critic_inputs(deals), strict=True))

    @torch.no_grad()
    def targets(self, rollout: Rollout) -> dict[str, np.ndarray]:
        data = self.tensors({name: rollout.arrays()[name] for name in CRITIC_INPUTS})
        parts = zip(*(tensor.split(2048) for tensor in data.values()), strict=True)
        values = torch.cat([self.critic(*inputs) for inputs in parts]).cpu().numpy().reshape(rollout.team.shape)
        advantage = advantages(rollout, values, self.config.gae_lambda)
        target = advantage + values[:-1]
        self.log("critic/explained_variance", 1 - advantage.var() / (target.var() + 1e-8))
        self.log("schedule/entropy_weight", self.entropy_weight)
        return {"target": target, "advantage": advantage / (advantage.std() + 1e-8)}

    def loss(self, batch: Batch) -> Tensor:
        log_probabilities = self.logits(batch).log_softmax(dim=1)
        log_ratio = log_probabilities.gather(1, batch["action"][:, None])[:, 0] - batch["log_probability"]
        ratio, advantage, clip = log_ratio.exp(), batch["advantage"], self.config.clip
        loss = -torch.min(ratio * advantage, ratio.clamp(1 - clip, 1 + clip) * advantage).mean()
        self.log("loss/policy", loss)
        self.log("policy/kl", (ratio - 1 - log_ratio).mean())
        self.log("policy/clipped", ((ratio - 1).abs() > clip).float().mean())
        return loss + self._entropy_and_value_loss(log_probabilities, batch)

    def imitation_loss(self, batch: Batch) -> Tensor:
        log_probabilities = self.logits(batch).log_softmax(dim=1)
        return self.teacher_loss(log_probabilities, batch) + self._entropy_and_value_loss(log_probabilities, batch)

    def _entropy_and_value_loss(self, log_probabilities: Tensor, batch: Batch) -> Tensor:
        value_loss = (self.critic(*(batch[name] for name in CRITIC_INPUTS)) - batch["target"]).square().mean()
        clamped = log_probabilities.clamp(min=-60)  # exp is slow where it underflows
        entropy = -(clamped.exp() * clamped).sum(dim=1).mean()
        self.log("loss/value", value_loss)
        self.log("policy/entropy", entropy)
        return value_loss - self.entropy_weight * entropy
