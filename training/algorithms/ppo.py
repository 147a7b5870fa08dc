"""PPO, with a critic that sees all hands. It trains whichever heads the network gives."""

import math

import numpy as np
import torch
from torch import Tensor

from ...agents.manners import READS, decent_among
from ...agents.networks.model import Policy
from ...env.observation import ObservationLike
from ...errors import InputError
from ..config import Config
from ..rollout import Rollout
from ..settings import PPOSettings
from .base import Algorithm, Batch
from .belief import belief_loss
from .returns import lambda_returns

SURE_FLOOR, ADVANTAGE_FLOOR = 0.02, 0.1  # give every decision some chance to be drawn
GUESSING_SHARE = 0.5  # of a batch, for the belief: neighbouring positions hide the same cards
GREEDY_SHARE = 0.4
FOR_CRITIC = ("critic_state", "critic_target")


class PPO(Algorithm):
    """Proximal policy optimisation. A subclass may add to `loss`, or change `reward`.

    Args:
        policy: The network to train, which has its critic as `policy.critic`.
        config: The run's settings, as attributes.
    """

    settings_read = (*PPOSettings.__annotations__, "drawn_share", "critic", "critic_args", "win_bonus", "point_bonus")
    shapes_points = False  # its critic is shown the points, which does the same
    imitating = False

    def __init__(self, policy: Policy, config: Config) -> None:
        super().__init__(policy, config)
        # A guesser is fitted to what the likeliest cards give away, and sampled cards would teach it to ignore that.
        if config.belief_weight and getattr(policy.network, "guesser", None):
            self.greedy_share = GREEDY_SHARE

    @property
    def entropy_weight(self) -> float:
        return self.config.entropy + self.progress * (self.config.final_entropy - self.config.entropy)

    def state_groups(self) -> dict[str, ObservationLike]:
        places = {"places": ["places"]} if "belief" in self.policy.heads else {}
        return {**super().state_groups(), "critic_state": self.policy.critic.encoding.name, **places}

    def imitate(self, rollout: Rollout) -> None:
        self.imitating = True
        self.update(rollout)
        self.imitating = False

    def reward(self, rollout: Rollout) -> np.ndarray:
        """Returns the reward to learn from, `[time, table]`, for seats 0 and 2. The other team gets the opposite."""
        return rollout.reward

    def targets(self, rollout: Rollout) -> dict[str, np.ndarray]:
        """Returns the advantages, the critic's and the outcome's targets, and which decisions to learn from."""
        critic, states = self.policy.critic, rollout.states["critic_state"]
        guesses = np.hstack(critic.evaluator().run(critic.heads, states.reshape(-1, states.shape[2])))
        guesses, foresees = guesses.reshape(*rollout.team.shape, -1), "outcome" in critic.gives
        rest = self.reward(rollout) - rollout.explained_reward * foresees
        if "value" not in critic.gives and rest.any():
            raise InputError('the reward is not the score alone, so the critic must give a "value" too; add one')
        rewards = np.dstack([rollout.outcome_rewards * foresees, np.ones_like(rollout.team)])
        values = np.einsum("tns,tns->tn", guesses, rewards)
        returns = np.einsum("tns,tns->tn", lambda_returns(rollout, guesses, rest, self.config.gae_lambda), rewards[:-1])
        own, greedy = np.flatnonzero(rollout.learner[:-1]), np.flatnonzero(rollout.greedy[:-1])
        return {
            "critic_target": lambda_returns(rollout, guesses, rest, self.config.critic_lambda),
            # The critic's decisions are drawn evenly.
            "critic_row": self.rng.choice(own if len(own) else 1, (*rollout.action.shape, self.config.critic_draws)),
            # What the critic says with the real hands is, on average, what this seat can expect.
            "outcome_target": guesses[:-1, :, :-1],
            **self.policy_targets(rollout, returns - values[:-1], values),
            **({"greedy_row": self.rng.choice(greedy, rollout.action.shape)} if len(greedy) else {}),
            **({"indecent": self.indecent_actions(rollout)} if self.config.manners_weight else {}),
        }

    def indecent_actions(self, rollout: Rollout) -> np.ndarray:
        """Returns `[time, table, 55]`: the actions that `manners_weight` makes costly."""
        if READS.groups.keys() - self.policy.encoding.groups:
            raise InputError(f"manners_weight needs a network that reads the groups {READS.name}; leave it out")
        seen, masks = (each[:-1].reshape(-1, each.shape[2]) for each in (rollout.observation, rollout.mask))
        return ~decent_among(seen, masks, self.policy.encoding, to_learn=True).reshape(*rollout.action.shape, -1)

    def gathered(self, data: Batch, rows: Tensor) -> Batch:
        batch = super().gathered({name: each for name, each in data.items() if name not in FOR_CRITIC}, rows)
        if "greedy_row" in batch:
            rows = batch["greedy_row"][: 1 + len(rows) // 4]
            batch |= {f"greedy_{name}": data[name].index_select(0, rows) for name in ("observation", "mask", "places")}
        return batch | super().gathered({name: data[name] for name in FOR_CRITIC}, batch["critic_row"].flatten())

    def loss(self, batch: Batch) -> Tensor:
        """Returns the sum of all losses. A subclass may add a term to `super().loss(batch)`.

        That call leaves the policy's masked logits in `batch["logits"]`. The batch also has each decision's
        `advantage`, and a `weight` that undoes the bias of `drawn_share`. PPO calls `loss` while it imitates too, with
        `self.imitating` set.
        """
        config, heads, weight = self.config, self.policy.heads, batch["sight_weight"]
        outputs = self.policy.outputs(batch["observation"], batch["mask"])
        batch["logits"] = outputs.of("logits")
        loss = self.policy_loss(batch["logits"], batch) + self.learned("critic", self.critic_loss(batch))
        if "indecent" in batch:
            chances = (batch["logits"].softmax(dim=1) * batch["indecent"]).sum(dim=1)
            self.log("loss/manners", manners := (chances * weight).mean())
            loss = loss + config.manners_weight * manners
        if "belief" in heads and config.belief_weight:
            if "greedy_row" in batch:
                logits = self.policy.outputs(batch["greedy_observation"], batch["greedy_mask"]).of("belief")
                belief = belief_loss(logits, batch["greedy_places"])
            else:
                rows = slice(1 + int(GUESSING_SHARE * len(weight)))
                belief = belief_loss(outputs.of("belief", rows), batch["places"][rows] * weight[rows, None])
            self.log("loss/belief", belief)
            loss = loss + config.belief_weight * self.learned("belief", belief)
        if "outcome" in heads and config.outcome_weight:
            outcome = -((batch["outcome_target"] * outputs.of("outcome").log_softmax(dim=1)).sum(dim=1) * weight).mean()
            self.log("loss/outcome", outcome)
            loss = loss + config.outcome_weight * self.learned("outcome", outcome)
        return loss

    def critic_loss(self, batch: Batch) -> Tensor:
        """Returns the cross-entropy of the critic's outcome, plus the squared error of its value."""
        guess, target = self.policy.critic(batch["critic_state"]), batch["critic_target"]
        surprise = -(target[:, :-1] * guess["outcome"].log_softmax(dim=1)).sum(dim=1)
        self.log("loss/value", loss := (surprise + (guess["value"][:, 0] - target[:, -1]).square()).mean())
        return loss

    def policy_targets(self, rollout: Rollout, advantage: np.ndarray, values: np.ndarray) -> dict[str, np.ndarray]:
        """Most decisions teach little, being sure or of no consequence. So some are drawn, and weighted back."""
        self.log("critic/explained_variance", 1 - advantage.var() / ((advantage + values[:-1]).var() + 1e-8))
        self.log("schedule/entropy_weight", self.entropy_weight)
        advantage, own = advantage / (advantage.std() + 1e-8), rollout.learner[:-1]
        count = math.ceil(self.config.drawn_share * rollout.decisions)
        if self.imitating or count >= own.sum():
            return {"advantage": advantage, "weight": (ones := np.ones_like(advantage)), "sight_weight": ones}
        doubt = SURE_FLOOR + 1 - np.exp(rollout.log_probability)
        usefulness = (np.abs(advantage) + ADVANTAGE_FLOOR) * doubt
        # Priority sampling (Duffield et al. 2007) draws an exact count, with known chances.
        priority = own * usefulness / (1 - self.rng.random(own.shape, np.float32))
        threshold = np.partition(priority.ravel(), -count - 1)[-count - 1]
        chance = np.minimum(1, usefulness / threshold)
        return {
            "advantage": advantage,
            "drawn": priority > threshold,
            "weight": chance[own].mean() / chance,
            # Undoes only the part of the draw that knew the hidden cards, and so varies far less.
            "sight_weight": doubt / chance * (chance[own].mean() / doubt[own].mean()),
        }

    def policy_loss(self, logits: Tensor, batch: Batch) -> Tensor:
        """Returns the clipped objective, or the loss of imitation, less the entropy bonus."""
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
