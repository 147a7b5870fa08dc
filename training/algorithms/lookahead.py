"""Learning from a lookahead: try several actions in the real deal, finish the trick, and ask a critic.

PPO learns only about the action that it sampled. A lookahead compares actions in one and the same deal, so most of the
deal's luck cancels. What is left is noise from the hidden cards, whose mean for the seat is 0. So the loss is a
regression. A cross-entropy against each deal's best action would teach the action that is best most often, and not
the one that is best on average.
"""

import numpy as np
from torch import Tensor

from ...agents.evaluators.base import MASKED, Evaluator, action_scores, softmax
from ...agents.networks.model import Policy
from ...agents.search.playouts import play_on, valued
from ...agents.search.worth import WORTH
from ...env.terms import ACTIONS, PLAY
from ..config import Config
from ..rollout import Rollout
from ..settings import LookaheadSettings
from .base import Algorithm, Batch
from .ppo import PPO

LEAST_ATTENTION = 0.015
TRIES = 12  # an action with a twelfth of the attention, or more, is always tried
CPU_CHUNK = 1024  # deals that are played on at a time, so that they stay in the processor's cache
WORTH_PER_ADVANTAGE = 0.3  # about the spread of PPO's advantages, which is the unit of `manners_weight`


def attention_of(scores: np.ndarray, config: Config) -> np.ndarray:
    """How much each action's logit matters. Every allowed action gets some, however sure the policy is."""
    return (softmax(scores / config.search_temperature) + LEAST_ATTENTION) * np.isfinite(scores)


def looked_ahead(
    algorithm: Algorithm, rollout: Rollout, judge: Evaluator, prior: Evaluator | None
) -> dict[str, np.ndarray]:
    """Search some of the learner's plays.

    Args:
        algorithm: Gives the settings and the random numbers.
        rollout: The decisions to choose from, with their `deals`.
        judge: The policy that picks the actions to try, with the critic that values them.
        prior: The policy whose logits the worths are added to, if there is one. Its playout policy plays on.

    Returns:
        Two arrays of `[time, table, 55]` for `merit_loss`. `attention` is 0 unless an action was tried, and makes up
        for its chance to be tried.
    """
    config, rng, deals = algorithm.config, algorithm.rng, rollout.deals
    rows = np.flatnonzero(rollout.learner[:-1])
    cards = np.bitwise_count(deals.now["hand"][rows]).sum(axis=1)
    rows = rng.permutation(rows[(deals.table["phase"][rows] == PLAY) & (cards <= config.search_cards)])
    rows = rows[: config.searches]
    sights = deals.sights(rows)
    scores = action_scores(judge, sights)
    wanted = attention_of(scores, config)
    if prior:
        scores = scores if prior is judge else action_scores(prior, sights)
    tried = (rng.random(wanted.shape) < TRIES * wanted) & np.isfinite(scores)
    at, actions = np.nonzero(tried & (tried.sum(axis=1, keepdims=True) > 1))

    merits, attention = found = np.zeros((2, rollout.action.size, ACTIONS), np.float32)
    attention[rows[at], actions] = wanted[at, actions].clip(1 / TRIES)
    merits[rows[at], actions] = scores[at, actions] * bool(prior)
    is_cpu = algorithm.policy.device.type == "cpu"  # a GPU runs the policy itself sooner than a CPU its small copy
    for some in np.array_split(np.arange(len(at)), 1 + is_cpu * len(at) // CPU_CHUNK):
        trials = deals.copy(starts := rows[at[some]])
        trials.act(np.arange(len(some)), actions[some])
        until = 4 * (deals.table["plays"][starts] // 4 + config.search_tricks)
        play_on((prior.playout if is_cpu and prior else None) or judge, trials, until)
        worth = valued(judge, trials.records, deals.now["seat"][starts])[:, WORTH]
        merits[starts, actions[some]] += config.search_trust * worth
    return dict(zip(("merits", "attention"), found.reshape(2, *rollout.action.shape, ACTIONS), strict=True))


def merit_loss(logits: Tensor, batch: Batch, config: Config) -> Tensor:
    """The squared error of each difference between two logits, against that of the batch's `merits`.

    A pair of actions is weighted by the product of their `attention`.
    """
    attention = batch["attention"]
    total = attention.sum(dim=1, keepdim=True)
    errors = (logits - batch["merits"]) * (logits > MASKED / 2)  # an action that the network rules out teaches nothing
    errors = errors - (attention * errors).sum(dim=1, keepdim=True) / total.clamp(min=LEAST_ATTENTION)
    mean = (total * attention * errors.square()).sum() / (total > 0).sum().clamp(min=1)
    return mean * config.search_weight / (2 * config.search_trust)


class Lookahead(PPO):
    """PPO, whose policy also learns from a lookahead by its own critic."""

    settings_read = (*PPO.settings_read, *LookaheadSettings.__annotations__)
    needs_deals = True
    keeps_playout = True  # without it, a further run of this algorithm would be much slower

    def __init__(self, policy: Policy, config: Config) -> None:
        policy.use_guesser(False)  # it would take tables and time; `train belief` makes a new one at the end
        super().__init__(policy, config)

    def targets(self, rollout: Rollout) -> dict[str, np.ndarray]:
        targets = super().targets(rollout)
        if self.imitating:
            return targets
        judge = self.policy.evaluator()
        judge.critic = self.policy.critic.evaluator()
        found = looked_ahead(self, rollout, judge, self.init_policy)
        drawn, searched = rollout.learner[:-1] & targets.get("drawn", True), found["attention"].any(axis=2)
        if self.init_policy:
            # All decisions share the weights, so those that are not searched must be held where they were.
            held = drawn & ~searched
            scores = action_scores(self.init_policy, rollout.deals.sights(np.flatnonzero(held)))
            found["merits"][held] = np.nan_to_num(scores, neginf=0)
            found["attention"][held] = attention_of(scores, self.config)
        cost = self.config.manners_weight * WORTH_PER_ADVANTAGE * self.config.search_trust
        found["merits"] -= cost * targets.get("indecent", 0)
        # The searched decisions join the batches, where they count for PPO only if it drew them too.
        either = drawn | searched
        for name in ("weight", "sight_weight"):
            targets[name] = targets[name] * drawn * (either.sum() / max(1, drawn.sum()))
        return targets | found | {"drawn": either}

    def loss(self, batch: Batch) -> Tensor:
        loss = super().loss(batch)
        if self.imitating:
            return loss
        self.log("loss/search", search := merit_loss(batch["logits"], batch, self.config))
        return loss + search
