"""Everything that a run's future depends on, and one turn of the loop."""

from __future__ import annotations

import copy
import hashlib
import time
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ..agents import Agent, load_agent
from ..agents.models.checkpoint import Checkpoint
from ..agents.models.suits import PolicyNetwork, Shape
from ..agents.policy import PolicyAgent
from ..env.engine.state import DEAL
from ..env.rules import Rules
from .algorithms.ppo import Learner
from .config import SHAPE_FIELDS, Config
from .ranks import Ranks, device_named
from .rollout import FIXED, PAST, Collector

STATE_VERSION = 1


@dataclass
class Progress:
    updates: int = 0
    steps: int = 0  # decisions played, by all processes
    seconds: float = 0.0
    curve: list[dict[str, float]] = field(default_factory=list)  # the measurements so far


class Trainer:
    def __init__(self, config: Config, ranks: Ranks) -> None:
        self.config, self.ranks = config, ranks
        self.progress = Progress()
        self.rules = tuple(Rules.load(each) for each in config.rules)
        shape = Shape(**{name: getattr(config, name) for name in SHAPE_FIELDS})
        self.learner = Learner(config, shape, device_named(config.device))
        # A running average of the policy plays better than the policy, whose last steps are mostly noise.
        self.average = copy.deepcopy(self.learner.policy)
        self.pool: list[PolicyNetwork] = []
        self.collector = Collector(config, self.rules, self._rng())
        self.teacher = load_agent(config.imitate) if config.imitation_steps else None
        self.fixed = load_agent(config.opponent) if config.opponent_share or config.partner_share else None

    def close(self) -> None:
        for agent in (self.teacher, self.fixed):
            if agent is not None:
                agent.close()

    def _rng(self) -> np.random.Generator:
        """Each update's random numbers follow from the seed and its number, so a resumed run finds them again."""
        return np.random.default_rng([self.config.seed, self.ranks.rank, self.progress.updates])

    @property
    def fraction_done(self) -> float:
        config, progress = self.config, self.progress
        return min(1.0, progress.steps / config.steps if config.steps else progress.seconds / (60 * config.minutes))

    @property
    def update_steps(self) -> int:
        return self.config.tables * self.config.rollout * self.ranks.size

    def just_passed(self, every: int) -> bool:
        """Whether the last update took the step count past a multiple of `every`."""
        return self.progress.steps % every < self.update_steps

    def update(self) -> dict[str, float]:
        """Play one rollout and learn from it. Raises `FloatingPointError` on a NaN."""
        config, progress, policy = self.config, self.progress, self.learner.policy
        progress.updates += 1
        rng = self._rng()
        if config.past_share and (not self.pool or self.just_passed(config.pool_every)):
            self.pool = [*self.pool, copy.deepcopy(self.average)][-config.pool_size :]
        teacher = self.teacher if progress.steps < config.imitation_steps else None
        if teacher is not None:
            teacher.seed(int(rng.integers(2**62)))

        started = time.perf_counter()
        rollout = self.collector.play(policy.numpy_logits, self._others(rng), teacher, rng)
        played = time.perf_counter()
        metrics = self.learner.update(rollout, teacher is not None, self.fraction_done, rng, self.ranks.average)
        elapsed = time.perf_counter() - started

        # Early on the average must not be held back by the random first weights.
        share = max(1 - config.averaging, 10 / (9 + progress.updates))
        with torch.no_grad():
            for mean, weight in zip(self.average.parameters(), policy.parameters(), strict=True):
                if not mean.lerp_(weight, share).isfinite().all():
                    raise FloatingPointError
        progress.steps += self.update_steps
        learned = int(rollout.learner[:-1].sum()) * self.ranks.size
        return metrics | {
            "speed/steps_per_second": learned / elapsed,
            "speed/rollout_share": (played - started) / elapsed,
        }

    def _others(self, rng: np.random.Generator) -> dict[int, Agent]:
        others: dict[int, Agent] = {}
        if self.fixed is not None:
            self.fixed.seed(int(rng.integers(2**62)))
            others[FIXED] = self.fixed
        if self.pool:
            others[PAST] = PolicyAgent("past", "", self.pool[rng.integers(len(self.pool))].numpy_logits)
        return others

    def agent(self) -> Agent:
        return PolicyAgent("the policy", "", self.average.numpy_logits)

    def snapshot(self, **info: Any) -> Checkpoint:
        """The policy to play with, and its critic for a warm start."""
        info |= {"steps": self.progress.steps, "seconds": round(self.progress.seconds, 2)}
        return Checkpoint(self.average, self.rules, info, _prefixed("critic.", self.learner.critic.state_dict()))

    def start_from(self, checkpoint: Checkpoint) -> None:
        for network in (self.learner.policy, self.average):
            network.load_state_dict(checkpoint.network.state_dict())
        if critic := _under("critic.", checkpoint.extras):
            self.learner.critic.load_state_dict(critic)

    def whole_state(self, **info: Any) -> Checkpoint:
        """A checkpoint that `resume` goes on from. Every process must call this."""
        state = self.snapshot(state=STATE_VERSION, progress=asdict(self.progress), tables=self._tables_key(), **info)
        for prefix, network in self._other_networks().items():
            state.extras |= _prefixed(prefix, network.state_dict())
        for index, weight in enumerate(self.learner.parameters):
            state.extras |= _prefixed(f"optimizer.{index}.", self.learner.optimizer.state[weight])
        deals = self.ranks.gather(self.collector.deals.records.view(np.uint8))
        state.extras["deals"] = torch.from_numpy(np.stack(deals))
        return state

    def resume(self, state: Checkpoint) -> None:
        self.start_from(state)
        self.progress = Progress(**state.info["progress"])
        pooled = {name.split(".")[1] for name in state.extras if name.startswith("pool.")}
        self.pool = [copy.deepcopy(self.average) for _ in pooled]
        for prefix, network in self._other_networks().items():
            network.load_state_dict(_under(prefix, state.extras))
        for index, weight in enumerate(self.learner.parameters):
            for name, tensor in self.learner.optimizer.state[weight].items():
                tensor.copy_(state.extras[f"optimizer.{index}.{name}"])
        # With other rules, processes or engine records, the half-played deals are dropped for new ones.
        if state.info["tables"] == self._tables_key():
            self.collector.deals.records.view(np.uint8)[:] = state.extras["deals"][self.ranks.rank].numpy()

    def _other_networks(self) -> dict[str, nn.Module]:
        return {"learner.": self.learner.policy} | {f"pool.{index}.": past for index, past in enumerate(self.pool)}

    def _tables_key(self) -> str:
        return hashlib.sha256(repr((DEAL.descr, self.rules, self.config.tables, self.ranks.size)).encode()).hexdigest()


def _prefixed(prefix: str, tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    return {prefix + name: tensor for name, tensor in tensors.items()}


def _under(prefix: str, tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    return {name.removeprefix(prefix): tensor for name, tensor in tensors.items() if name.startswith(prefix)}
