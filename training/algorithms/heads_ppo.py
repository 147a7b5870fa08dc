"""PPO for the `recall` model, which also trains its belief, its outcome and its own critic."""

from __future__ import annotations

import numpy as np
import torch
from torch import Tensor

from ...agents.evaluators import recall_inputs as inputs
from ...agents.evaluators.base import SCORES
from ...agents.networks.recall import RecallNetwork
from ...env.observation.hidden import other_hands
from ...env.terms import SLOTS
from ..config import Config
from ..rollout import Rollout
from .base import Batch
from .critic import blindfold
from .ppo import PolicyGradient, trust_in_critic

GUESSING_SHARE = 0.5  # of a batch, for the belief: neighbouring positions hide the same cards


def outcome_targets(rollout: Rollout, outcomes: np.ndarray, gae_lambda: float) -> np.ndarray:
    """For the team that acted, the chances of `SCORES` as the critic's later guesses and the deal's end have them."""

    def turned(chances: np.ndarray, team: np.ndarray) -> np.ndarray:
        return np.where(team[..., None] > 0, chances, chances[..., ::-1])

    outcomes, trust = turned(outcomes, rollout.team), trust_in_critic(rollout, gae_lambda)[..., None]
    final = rollout.score.clip(SCORES[0], SCORES[-1])
    targets, ahead = np.empty_like(outcomes[:-1]), outcomes[-1]
    for time in reversed(range(len(targets))):
        ended = np.flatnonzero(rollout.done[time])
        targets[time] = ahead
        targets[time, ended] = final[time, ended, None] == SCORES
        ahead = targets[time] + trust[time] * (outcomes[time] - targets[time])
    return turned(targets, rollout.team[:-1])


def unshown_copies(observation: Tensor, hands: Tensor) -> Tensor:
    """`[n, 4, 54]`: where the unseen cards really are, apart from those that are known to be there."""
    hands, known = hands.float(), observation[:, inputs.KNOWN].unflatten(1, (4, SLOTS))[:, 1:]
    kitty = observation[:, inputs.UNSEEN] - hands.sum(dim=1)
    return torch.cat([(hands - known).clamp(min=0), kitty[:, None]], dim=1)


def belief_loss(logits: Tensor, copies: Tensor) -> Tensor:
    return -(copies * logits.log_softmax(dim=1)).sum() / copies.sum().clamp(min=1)


class HeadsPPO(PolicyGradient):
    policy: RecallNetwork

    def __init__(self, policy: RecallNetwork, config: Config) -> None:
        super().__init__(policy, config)
        self._worth = (SCORES + config.win_bonus * np.sign(SCORES)).astype(np.float32)
        self._critic_data: Batch = {}
        self.keeps_heads = bool(config.belief_weight and config.outcome_weight)

    def update(self, rollout: Rollout) -> None:
        super().update(rollout)
        self._critic_data = {}

    def hidden_inputs(self, deals: np.ndarray) -> dict[str, np.ndarray]:
        shown = super().hidden_inputs(deals)
        if not self.config.critic_sees_all:
            shown = {name: array * mask for (name, array), mask in zip(shown.items(), blindfold(), strict=True)}
        return shown | {"hands": other_hands(deals)}

    def targets(self, rollout: Rollout) -> dict[str, np.ndarray]:
        self.policy.heads_trained.fill_(self.keeps_heads)
        table = rollout.observation.take(inputs.TABLE_ROWS, axis=2)
        shown = {"table": table, "deal": rollout.hidden["deal_inputs"], "suits": rollout.hidden["suit_inputs"]}
        flat = (array.reshape(-1, *array.shape[2:]) for array in shown.values())
        outcomes = self.policy.frozen().critic_outcomes(*flat).reshape(*rollout.team.shape, -1)
        targets = outcome_targets(rollout, outcomes, self.config.gae_lambda)
        values = outcomes @ self._worth
        self._critic_data = self.tensors(
            shown | {"target": outcome_targets(rollout, outcomes, self.config.critic_lambda)}
        )
        own = np.flatnonzero(rollout.learner[:-1])
        return {
            # The critic's decisions are drawn evenly.
            "critic_row": self.rng.choice(own if len(own) else 1, (*rollout.action.shape, self.config.critic_draws)),
            "critic_outcome": outcomes[:-1],
            **self.policy_targets(rollout, targets @ self._worth - values[:-1], values),
        }

    def loss(self, batch: Batch) -> Tensor:
        observation, weight = batch["observation"], batch["sight_weight"]
        *shown, target = (
            tensor.index_select(0, batch["critic_row"].flatten()) for tensor in self._critic_data.values()
        )
        guessing = 1 + int(GUESSING_SHARE * len(observation))
        heads, critic = self.policy.training_heads(observation, batch["mask"], guessing), self.policy.critic(*shown)
        copies = unshown_copies(observation[:guessing], batch["hands"][:guessing]) * weight[:guessing, None, None]
        losses = {
            "value": -(target * critic.log_softmax(dim=1)).sum(dim=1).mean(),
            "belief": belief_loss(heads.belief, copies),
            # What the critic says with the real hands is, on average, what this seat can expect.
            "outcome": -((batch["critic_outcome"] * heads.outcome.log_softmax(dim=1)).sum(dim=1) * weight).mean(),
        }
        for name, loss in losses.items():
            self.log(f"loss/{name}", loss)
        others = self.config.belief_weight * losses["belief"] + self.config.outcome_weight * losses["outcome"]
        return self.policy_loss(heads.logits, batch) + losses["value"] + others
