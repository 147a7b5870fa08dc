"""PPO, with a critic that sees all hands."""

from __future__ import annotations

import math

import numpy as np
import torch
from torch import Tensor

from ...agents.networks.model import Model
from ...agents.networks.suits import Shape
from ...env.observation.hidden import critic_inputs
from ..config import SHAPE_FIELDS, Config
from ..rollout import Rollout
from .base import Algorithm, Batch
from .critic import Critic

CRITIC_INPUTS = ("observation", "deal_inputs", "suit_inputs")
SURE_FLOOR, ADVANTAGE_FLOOR = 0.02, 0.1  # give every decision some chance to be drawn


def trust_in_critic(rollout: Rollout, gae_lambda: float) -> np.ndarray:
    """Only where the learner starts a move: its guess at a half-built one is poor, and it learns no other's turns."""
    return np.where(rollout.learner & rollout.fresh_move, 1 - gae_lambda, 0).astype(np.float32)


def advantages(rollout: Rollout, values: np.ndarray, gae_lambda: float) -> np.ndarray:
    """Generalised advantages for the team that acted, from values for the team to act."""
    values = values * rollout.team
    trust = trust_in_critic(rollout, gae_lambda)
    result, ahead = np.empty_like(rollout.reward), values[-1]
    for time in reversed(range(len(result))):
        outcome = rollout.reward[time] + ahead * ~rollout.done[time]
        result[time] = outcome - values[time]
        ahead = outcome - trust[time] * result[time]
    return result * rollout.team[:-1]


class PolicyGradient(Algorithm):
    """PPO's clipped loss and its entropy bonus. A subclass brings the critic."""

    imitating = False

    @property
    def entropy_weight(self) -> float:
        return self.config.entropy + self.progress * (self.config.final_entropy - self.config.entropy)

    def hidden_inputs(self, deals: np.ndarray) -> dict[str, np.ndarray]:
        return dict(zip(CRITIC_INPUTS[1:], critic_inputs(deals), strict=True))

    def imitate(self, rollout: Rollout) -> None:
        self.imitating = True
        self.update(rollout)
        self.imitating = False

    def policy_targets(self, rollout: Rollout, advantage: np.ndarray, values: np.ndarray) -> dict[str, np.ndarray]:
        """Most decisions teach little, being sure or of no consequence. So some are drawn, and weighted back."""
        self.log("critic/explained_variance", 1 - advantage.var() / ((advantage + values[:-1]).var() + 1e-8))
        self.log("schedule/entropy_weight", self.entropy_weight)
        advantage, own = advantage / (advantage.std() + 1e-8), rollout.learner[:-1]
        count = math.ceil(self.config.drawn_share * rollout.decisions)
        if self.imitating or count >= own.sum():
            return {"advantage": advantage, "weight": (ones := np.ones_like(advantage)), "sight_weight": ones}
        doubt = SURE_FLOOR + 1 - np.exp(rollout.log_probability)
        worth = (np.abs(advantage) + ADVANTAGE_FLOOR) * doubt
        # Priority sampling (Duffield et al. 2007) draws an exact count, with known chances.
        priority = own * worth / (1 - self.rng.random(worth.shape, np.float32))
        threshold = np.partition(priority.ravel(), -count - 1)[-count - 1]
        chance = np.minimum(1, worth / threshold)
        return {
            "advantage": advantage,
            "drawn": priority > threshold,
            "weight": chance[own].mean() / chance,
            # Undoes only the part of the draw that knew the hidden cards, and so varies far less.
            "sight_weight": doubt / chance * (chance[own].mean() / doubt[own].mean()),
        }

    def policy_loss(self, logits: Tensor, batch: Batch) -> Tensor:
        log_probabilities, weight = logits.log_softmax(dim=1), batch["weight"]
        clamped = log_probabilities.clamp(min=-60)  # exp is slow where it underflows
        entropy = -((clamped.exp() * clamped).sum(dim=1) * weight).mean()
        self.log("policy/entropy", entropy)
        if self.imitating:
            return self.teacher_loss(log_probabilities, batch) - self.entropy_weight * entropy
        log_ratio = log_probabilities.gather(1, batch["action"][:, None])[:, 0] - batch["log_probability"]
        ratio, advantage, clip = log_ratio.exp(), batch["advantage"] * weight, self.config.clip
        loss = -torch.min(ratio * advantage, ratio.clamp(1 - clip, 1 + clip) * advantage).mean()
        self.log("loss/policy", loss)
        self.log("policy/kl", ((ratio - 1 - log_ratio) * weight).mean())
        self.log("policy/clipped", (((ratio - 1).abs() > clip) * weight).mean())
        return loss - self.entropy_weight * entropy


class PPO(PolicyGradient):
    """For any policy. Its critic gives one value."""

    def __init__(self, policy: Model, config: Config) -> None:
        super().__init__(policy, config)
        self.critic = Critic(Shape(**{name: getattr(config, name) for name in SHAPE_FIELDS}), config.critic_sees_all)

    @torch.no_grad()
    def targets(self, rollout: Rollout) -> dict[str, np.ndarray]:
        data = self.tensors({name: rollout.arrays()[name] for name in CRITIC_INPUTS})
        parts = zip(*(tensor.split(2048) for tensor in data.values()), strict=True)
        values = torch.cat([self.critic(*inputs) for inputs in parts]).cpu().numpy().reshape(rollout.team.shape)
        advantage = advantages(rollout, values, self.config.gae_lambda)
        return {"target": advantage + values[:-1], **self.policy_targets(rollout, advantage, values)}

    def loss(self, batch: Batch) -> Tensor:
        errors = self.critic(*(batch[name] for name in CRITIC_INPUTS)) - batch["target"]
        self.log("loss/value", value_loss := (errors.square() * batch["weight"]).mean())
        return self.policy_loss(self.logits(batch), batch) + value_loss
