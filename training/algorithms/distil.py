"""Teaches a network of any size all that a teacher's heads and critic say, in the student's own games."""

from collections.abc import Mapping
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ...agents.evaluators.base import MASKED, SHAPES, softmax
from ...agents.evaluators.torch_model import to_device
from ...agents.networks.belief import belief_from
from ...agents.networks.model import Policy
from ...env.observation import ObservationLike
from ...errors import InputError
from ..config import Config
from ..rollout import Rollout
from ..settings import DistilSettings
from .base import Algorithm, Batch
from .teacher import Teacher, searched_targets

LEAST_CHANCE = 1e-6
FOR_HEADS = ("drawn_share", "critic", "critic_args", "belief_weight", "outcome_weight")


class Distil(Algorithm):
    settings_read = (*DistilSettings.__annotations__, *FOR_HEADS)

    def __init__(self, policy: Policy, config: Config) -> None:
        super().__init__(policy, config)
        self.teacher = Teacher(config.teacher)
        if config.network == "playout" and not (self.teacher.checkpoint and self.teacher.policy.network.can_search):
            cure = "give best, or a run or checkpoint from ppo"
            raise InputError(f"a playout policy is of no use to {config.teacher}, which cannot search with one; {cure}")

    def state_groups(self) -> dict[str, ObservationLike]:
        teacher = self.teacher.policy.network
        groups: dict[str, ObservationLike] = {"teachers_sight": [*teacher.encoding.groups, "places"]}
        if teacher.critic and self.config.network != "playout":  # a search asks the teacher's own critic
            groups |= {"teachers_state": teacher.critic.encoding.name, "critic_state": self.policy.critic.encoding.name}
        return super().state_groups() | groups

    def targets(self, rollout: Rollout) -> Mapping[str, np.ndarray]:
        teacher, size = self.teacher.policy.network, self.teacher.policy.network.encoding.size
        drawn = rollout.learner[:-1] & (self.rng.random(rollout.action.shape) < self.config.drawn_share)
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
        return {"drawn": drawn, **targets}

    def tensors(self, arrays: Mapping[str, np.ndarray]) -> Batch:
        return super().tensors(
            {name: each for name, each in arrays.items() if name not in ("teachers_sight", "teachers_state")}
        )

    def update(self, rollout: Rollout) -> None:
        """A searching teacher's targets are few, so its network's choices hold the student where there are none."""
        self.teacher.move_to(self.policy.device)
        searched = {}
        if self.teacher.expert:
            folder = Path(self.config.search_folder or self.run_folder / "searches").expanduser()
            self.teacher.search(self._open_positions(rollout), folder, self.rng)
            searched = searched_targets(folder, self.policy.encoding, self.rng)
        data = self.tensors({name: each[None] for name, each in searched.items()})
        for batch in self.batches(rollout):
            loss = self.loss(batch) if batch else None
            if loss is not None and data:
                rows = torch.from_numpy(self.rng.integers(len(data["mask"]), size=1 + len(batch["mask"]) // 4))
                some = self.gathered(data, to_device(rows, data["mask"].device))
                loss = loss + self._surprise("search", self.logits(some), some["wanted"])
            self.descend(loss)

    def _open_positions(self, rollout: Rollout) -> list[dict[str, Any]]:
        """Views of up to `searches` tables at which a burial or a play is about to be chosen."""
        tables = np.flatnonzero(rollout.fresh_move[-1] & (rollout.mask[-1].sum(axis=1) > 1))
        views = (view for view in map(rollout.view, self.rng.permutation(tables)) if view["ask"] != "bid")
        return list(islice(views, self.config.searches))

    def loss(self, batch: Batch) -> Tensor:
        config, outputs = self.config, self.policy.outputs(batch["observation"], batch["mask"])
        loss = self._surprise("imitation", outputs.of("logits"), batch["teachers_logits"])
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
