"""Teaches a network of any size all that a teacher's heads and critic say, in the student's own games."""

from collections.abc import Mapping

import numpy as np
from torch import Tensor

from ...agents.evaluators.base import MASKED, SHAPES, softmax
from ...agents.networks.belief import belief_from
from ...agents.networks.model import Policy
from ...env.observation import ObservationLike
from ...errors import InputError
from ..config import Config
from ..rollout import Rollout
from ..settings import DistilSettings, LookaheadSettings
from .base import Algorithm, Batch
from .lookahead import looked_ahead, merit_loss
from .searches import stored_searches, write_searches
from .teacher import Teacher

LEAST_CHANCE = 1e-6
FOR_HEADS = ("drawn_share", "critic", "critic_args", "belief_weight", "outcome_weight")


class Distil(Algorithm):
    settings_read = (*DistilSettings.__annotations__, *LookaheadSettings.__annotations__, *FOR_HEADS)

    def __init__(self, policy: Policy, config: Config) -> None:
        super().__init__(policy, config)
        self.teacher = Teacher(config.teacher)
        if config.network == "playout" and not (self.teacher.checkpoint and self.teacher.policy.network.can_search):
            cure = "give best, or a run or checkpoint from ppo"
            raise InputError(f"a playout policy is of no use to {config.teacher}, which cannot search with one; {cure}")
        self.needs_deals = self.teacher.searches

    def state_groups(self) -> dict[str, ObservationLike]:
        teacher = self.teacher.policy.network
        groups: dict[str, ObservationLike] = {"teachers_sight": [*teacher.encoding.groups, "places"]}
        if teacher.critic and self.config.network != "playout":  # a search asks the teacher's own critic
            groups |= {"teachers_state": teacher.critic.encoding.name, "critic_state": self.policy.critic.encoding.name}
        return super().state_groups() | groups

    def targets(self, rollout: Rollout) -> Mapping[str, np.ndarray]:
        teacher, size = self.teacher.policy.network, self.teacher.policy.network.encoding.size
        drawn = rollout.learner[:-1] & (self.rng.random(rollout.action.shape) < self.config.drawn_share)
        if searched := looked_ahead(self, rollout, teacher, teacher) if self.needs_deals else {}:
            drawn |= searched["attention"].any(axis=2)
            if self.config.search_folder:
                write_searches(self.config.search_folder, self.teacher.policy.version, rollout, **searched)
        heads, sights = (
            [head for head in teacher.heads if head in self.policy.heads],
            rollout.states["teachers_sight"][:-1],
        )
        said = dict(zip(heads, teacher.run(heads, sights[drawn, :size], rollout.mask[:-1][drawn]), strict=True))
        said["logits"] = softmax(said["logits"])
        if "belief" in said:  # a card that is seen or shown teaches nothing
            said["belief"] = said["belief"] * sights[drawn, size:].reshape(-1, *SHAPES["belief"]).sum(
                axis=1, keepdims=True
            )
        if teacher.critic and "teachers_state" in rollout.states:
            said["critic"] = teacher.critic("outcome", rollout.states["teachers_state"][:-1][drawn])
        targets = {
            f"teachers_{name}": np.zeros((*drawn.shape, *each.shape[1:]), np.float32) for name, each in said.items()
        }
        for target, each in zip(targets.values(), said.values(), strict=True):
            target[drawn] = each
        return {"drawn": drawn, **targets, **searched}

    def tensors(self, arrays: Mapping[str, np.ndarray]) -> Batch:
        return super().tensors(
            {name: each for name, each in arrays.items() if name not in ("teachers_sight", "teachers_state")}
        )

    def update(self, rollout: Rollout) -> None:
        self.teacher.move_to(self.policy.device)
        folder = self.needs_deals and self.config.search_folder
        stored = self.tensors(stored_searches(folder, self.policy.encoding, self.rng) if folder else {})
        for batch in self.batches(rollout):
            loss = self.loss(batch) if batch else None
            if loss is not None and stored:
                self.log("loss/stored_search", search := merit_loss(self.logits(stored), stored, self.config))
                loss = loss + search
            self.descend(loss)

    def loss(self, batch: Batch) -> Tensor:
        config, outputs = self.config, self.policy.outputs(batch["observation"], batch["mask"])
        loss = self._surprise("imitation", logits := outputs.of("logits"), batch["teachers_logits"])
        if "merits" in batch:
            self.log("loss/search", search := merit_loss(logits, batch, config))
            loss = loss + search
        if "teachers_belief" in batch and config.belief_weight:
            belief = belief_from(outputs.of("belief"), batch["observation"], self.policy.encoding)
            wanted = batch["teachers_belief"]
            self.log(
                "loss/belief",
                surprise := -(wanted * belief.clamp(min=LEAST_CHANCE).log()).sum() / wanted.sum().clamp(min=1),
            )
            loss = loss + config.belief_weight * self.learned("belief", surprise)
        if "teachers_outcome" in batch and config.outcome_weight:
            surprise = self._surprise("outcome", outputs.of("outcome"), batch["teachers_outcome"])
            loss = loss + config.outcome_weight * self.learned("outcome", surprise)
        if "teachers_critic" in batch:
            guess = self.policy.critic(batch["critic_state"])["outcome"]
            loss = loss + self.learned("critic", self._surprise("value", guess, batch["teachers_critic"]))
        return loss

    def _surprise(self, name: str, logits: Tensor, wanted: Tensor) -> Tensor:
        """The cross-entropy. An action that the student rules out teaches nothing."""
        chances = logits.log_softmax(dim=1)
        self.log(f"loss/{name}", loss := -(wanted * chances * (chances > MASKED / 2)).sum(dim=1).mean())
        return loss
