"""One update: advantages, and the losses of PPO, of imitation and of the critic."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from ...agents.models.suits import MASKED, PolicyNetwork, Shape
from ..config import Config
from ..critic import Critic
from ..rollout import Rollout
from ..soap import Soap

MAX_GRADIENT_NORM = 1.0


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


class Learner:
    """The policy, its critic and their optimiser."""

    def __init__(self, config: Config, shape: Shape, device: torch.device) -> None:
        self.config, self.device = config, device
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(config.seed)
            self.policy = PolicyNetwork(shape).to(device)
            self.critic = Critic(shape, config.critic_sees_all).to(device)
        self.parameters = [*self.policy.parameters(), *self.critic.parameters()]
        self.optimizer = Soap(self.parameters, config.learning_rate, rotate=config.optimizer == "soap")

    def update(
        self,
        rollout: Rollout,
        imitating: bool,
        progress: float,
        rng: np.random.Generator,
        share_gradients: Callable[[list[Tensor]], None],
    ) -> dict[str, float]:
        """Learn from a rollout, `progress` of the way through the run. Returns the metrics."""
        config = self.config
        learning_rate = config.learning_rate - progress * max(0, config.learning_rate - config.final_learning_rate)
        entropy_weight = config.entropy + progress * (config.final_entropy - config.entropy)
        self.optimizer.param_groups[0]["lr"] = learning_rate

        data = {name: torch.from_numpy(array).flatten(0, 1).to(self.device) for name, array in vars(rollout).items()}
        values = self._values(data).reshape(rollout.team.shape)
        advantage = advantages(rollout, values, config.gae_lambda).ravel()
        target = advantage + values[:-1].ravel()
        own = np.flatnonzero(rollout.learner[:-1])
        data["target"] = torch.from_numpy(target).to(self.device)
        data["advantage"] = torch.from_numpy(advantage / (advantage.std() + 1e-8)).to(self.device)

        history = defaultdict(list)
        # Every process must take the same number of steps, whatever share of its decisions were the learner's.
        steps = math.ceil(advantage.size / config.minibatch)
        for _ in range(config.epochs):
            for rows in np.array_split(rng.permutation(own), steps):
                self.optimizer.zero_grad()
                if len(rows):
                    index = torch.from_numpy(rows).to(self.device)
                    batch = {name: tensor.index_select(0, index) for name, tensor in data.items()}
                    loss, metrics = self._loss(batch, imitating, entropy_weight)
                    loss.backward()
                    for name, value in metrics.items():
                        history[name].append(value.item())
                self._descend(share_gradients)
        return {
            **{name: float(np.mean(series)) for name, series in history.items()},
            "critic/explained_variance": float(1 - advantage.var() / (target.var() + 1e-8)),
            "schedule/learning_rate": learning_rate,
            "schedule/entropy_weight": entropy_weight,
        }

    @torch.no_grad()
    def _values(self, data: dict[str, Tensor]) -> np.ndarray:
        parts = (data[name].split(2048) for name in ("observation", "deal_inputs", "suit_inputs"))
        return torch.cat([self.critic(*inputs) for inputs in zip(*parts, strict=True)]).cpu().numpy()

    def _loss(
        self, batch: dict[str, Tensor], imitating: bool, entropy_weight: float
    ) -> tuple[Tensor, dict[str, Tensor]]:
        value = self.critic(batch["observation"], batch["deal_inputs"], batch["suit_inputs"])
        value_loss = (value - batch["target"]).square().mean()
        log_probabilities = self.policy.allowed_logits(batch["observation"], batch["mask"]).log_softmax(dim=1)
        clamped = log_probabilities.clamp(min=-60)  # exp is slow where it underflows
        entropy = -(clamped.exp() * clamped).sum(dim=1).mean()
        metrics = {"loss/value": value_loss, "policy/entropy": entropy}
        if imitating:
            policy_loss = -log_probabilities.masked_fill(~batch["wanted"], MASKED).logsumexp(dim=1).mean()
            metrics["loss/imitation"] = policy_loss
        else:
            log_ratio = log_probabilities.gather(1, batch["action"][:, None])[:, 0] - batch["log_probability"]
            ratio, advantage, clip = log_ratio.exp(), batch["advantage"], self.config.clip
            policy_loss = -torch.min(ratio * advantage, ratio.clamp(1 - clip, 1 + clip) * advantage).mean()
            metrics["loss/policy"] = policy_loss
            metrics["policy/kl"] = (ratio - 1 - log_ratio).mean()
            metrics["policy/clipped"] = ((ratio - 1).abs() > clip).float().mean()
        return policy_loss - entropy_weight * entropy + value_loss, metrics

    def _descend(self, share_gradients: Callable[[list[Tensor]], None]) -> None:
        gradients = []
        for weight in self.parameters:
            weight.grad = torch.zeros_like(weight) if weight.grad is None else weight.grad
            gradients.append(weight.grad)
        share_gradients(gradients)
        for network in (self.policy, self.critic):
            if not torch.nn.utils.clip_grad_norm_(network.parameters(), MAX_GRADIENT_NORM, foreach=True).isfinite():
                raise FloatingPointError
        self.optimizer.step()
