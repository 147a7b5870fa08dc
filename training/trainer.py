"""Everything that a run's future depends on, and one turn of the loop."""

import copy
import time
from contextlib import AbstractContextManager, ExitStack, nullcontext
from dataclasses import dataclass, field

import numpy as np
import torch

from ..agents.base import MoveAgent
from ..agents.networks.model import Policy
from ..agents.policy import PolicyAgent
from .algorithms.base import SET_BY_TRAINER
from .building import Builder, saved_policy
from .collector import FIXED, PAST, STRANGER, Collector
from .config import Config
from .demonstrators import Demonstrator
from .devices import computing_on, device_named
from .idle import idle_settings, refuse_idle
from .learnable import refuse_unlearnable
from .optimizers import optimizer_named
from .own.attributes import Attributes, unpack
from .own.network import packed
from .players import Players
from .ranks import Ranks
from .revival import reviving
from .rollout import Rollout
from .runs.method import Method
from .runs.plan import Plan
from .threads import Threads


@dataclass
class Progress:
    updates: int = 0
    steps: int = 0  # decisions played, by all processes
    last_steps: int = 0  # those of the last update
    seconds: float = 0.0
    curve: list[dict[str, float]] = field(default_factory=list)  # the measurements so far

    def fraction_of(self, config: Config) -> float:
        return min(1.0, self.steps / config.steps if config.steps else self.seconds / (60 * config.minutes))


class Trainer:
    """It draws on torch's global random numbers, and reseeds them. The stack closes the agents that it loads."""

    def __init__(self, plan: Plan, ranks: Ranks, stack: ExitStack) -> None:
        self.config = config = plan.config
        self.ranks, self.progress = ranks, Progress()
        self.rules = config.loaded_rules()
        device, builder = device_named(config.device), Builder(plan)
        stack.enter_context(computing_on(device))
        ranks.connect(device)
        torch.manual_seed(config.seed)
        self.algorithm = algorithm = builder.algorithm()
        algorithm.run_folder = plan.folder
        self.saved, self.trained = saved_policy(algorithm), builder.trained  # see `Checkpoint.trained`
        self.trained &= {"critic", *(self.saved.heads if self.saved is algorithm.policy else ())}
        self.playout = plan.start.playout if plan.start and (algorithm.keeps_play or algorithm.keeps_playout) else None
        steps_done = plan.resumed.info["steps"] if plan.resumed else 0
        refuse_idle(idle_settings(algorithm, steps_done), plan.in_file, plan.flags)
        if not plan.resumed or {"rules", "match_share"} & {*plan.in_file, *plan.flags}:
            refuse_unlearnable(config, self.saved.encoding.groups)
        self.idle = {name for name, _, _ in idle_settings(algorithm)}
        for model in self.saved, self.saved.critic:
            packed(model)  # what cannot be exported is refused now, and the average starts with the graphs
        weights = [weight for weight in algorithm.to(device).parameters() if weight.requires_grad]
        algorithm.optimizer, algorithm.ranks = optimizer_named(config.optimizer, weights, config.learning_rate), ranks
        # A running average of the policy plays better than the policy, whose last steps are mostly noise.
        self.average = copy.deepcopy(self.saved).eval()
        self.pool: list[tuple[Policy, bytes]] = []  # each with its attributes, for a save
        self.players = Players(plan, config.imitation_steps > steps_done, self._rng(), stack)
        algorithm.init_policy = self.players.start.network if self.players.start else None
        # It may have to compile the game, so a wrong name is refused first.
        self.collector = Collector(
            algorithm, self.rules, self._rng(), stack.enter_context(Threads(torch.get_num_threads()))
        )
        self.method = Method.of(config, self.idle, **builder.versions, **self.players.versions)
        label = f"the algorithm {type(algorithm).__name__} or its network"
        self.attributes = Attributes(algorithm, label, SET_BY_TRAINER)
        self.policys_attributes = Attributes(self.saved, label)
        self._phases_checked: set[bool] = set()

    def _rng(self) -> np.random.Generator:
        """Each update's random numbers follow from the seed and its number, so a resumed run finds them again."""
        return np.random.default_rng([self.config.seed, self.ranks.rank, self.progress.updates])

    @property
    def demonstrator(self) -> Demonstrator | None:
        return self.players.demonstrator if self.progress.steps < self.config.imitation_steps else None

    @property
    def fraction_done(self) -> float:
        return self.progress.fraction_of(self.config)

    @property
    def is_done(self) -> bool:
        return self.fraction_done >= 1 or 0 < 60 * self.config.minutes <= self.progress.seconds

    def just_passed(self, every: int) -> bool:
        """Whether the last update took the step count past a multiple of `every`."""
        return self.progress.steps % every < self.progress.last_steps

    def update(self) -> dict[str, float]:
        """Play one rollout and learn from it. Raises `FloatingPointError` on a NaN."""
        config, progress, algorithm, demonstrator = self.config, self.progress, self.algorithm, self.demonstrator
        progress.updates += 1
        algorithm.rng, algorithm.progress = (rng := self._rng()), self.fraction_done
        torch.manual_seed(int(self._rng().integers(2**62)))
        rate = config.learning_rate - self.fraction_done * max(0, config.learning_rate - config.final_learning_rate)
        for group in algorithm.optimizer.param_groups:
            group["lr"] = rate
        if (config.past_share or config.stranger_share) and (not self.pool or self.just_passed(config.pool_every)):
            past = copy.deepcopy(self.average), self.policys_attributes.packed()
            self.pool = [*self.pool, past][-config.pool_size :]

        started = time.perf_counter()
        algorithm.eval()
        rollout = self.collector.play(self._others(rng), demonstrator, rng)
        played = time.perf_counter()
        algorithm.train()
        self._log_opponents(rollout)
        with self._revival():
            # More processes use up the steps of imitation in fewer updates, so each is gone through more often.
            for _ in range(self.ranks.size if demonstrator else 1):
                (algorithm.imitate if demonstrator else algorithm.update)(rollout)
        metrics = algorithm.take_metrics()
        self._update_average()
        elapsed = time.perf_counter() - started

        if not algorithm.keeps_play:
            own = self.saved.heads if self.saved is algorithm.policy else ()
            self.trained = {"critic", *own} & set().union(*self.ranks.gather(algorithm.take_learned()))
        if (is_imitating := bool(demonstrator)) not in self._phases_checked:
            self._phases_checked.add(is_imitating)
            self.attributes.packed()  # what cannot be saved is refused now, and not after an hour
        progress.last_steps = sum(self.ranks.gather(rollout.decisions))
        progress.steps += progress.last_steps
        return metrics | {
            "schedule/learning_rate": rate,
            "speed/steps_per_second": int(rollout.learner[:-1].sum()) * self.ranks.size / elapsed,
            "speed/rollout_share": (played - started) / elapsed,
        }

    def _log_opponents(self, rollout: Rollout) -> None:
        for index, agent in enumerate(self.players.opponents):
            if len(scores := rollout.score[rollout.done & (rollout.opponent == index)]):
                self.algorithm.log(f"opponent/{index} {agent.name}/win_rate", (scores > 0).mean())
                self.algorithm.log(f"opponent/{index} {agent.name}/score", scores.mean())

    def _revival(self) -> AbstractContextManager[None]:
        every = self.config.revive_every
        # Late in a run, a new unit has no time left to learn.
        if not (every and self.just_passed(every) and self.fraction_done < 0.8):
            return nullcontext()
        policy = self.algorithm.policy
        return reviving(policy, self.average if self.saved is policy else policy, self.ranks, self.progress.updates)

    @torch.no_grad()
    def _update_average(self) -> None:
        policy, saved = self.saved, self.saved.state_dict()
        # Running statistics, such as a batch norm's, have seen only this process's deals.
        self.ranks.average(
            [each for name, each in policy.named_buffers() if name in saved and each.is_floating_point()]
        )
        unpack(self.policys_attributes.packed(), self.average)
        # Early on the average must not be held back by the random first weights.
        share = max(1 - self.config.averaging, 10 / (9 + self.progress.updates))
        faults = []
        for mean, now in zip(self.average.state_dict().values(), saved.values(), strict=True):
            if mean.is_floating_point():
                moves = mean != now  # a buffer may hold an infinity
                faults.append((mean.copy_(mean.lerp(now, share).where(moves, mean)).isfinite() < moves).any())
            else:
                mean.copy_(now)
        if torch.stack(faults).any():
            raise FloatingPointError

    def _others(self, rng: np.random.Generator) -> dict[int, MoveAgent]:
        others: dict[int, MoveAgent] = dict(enumerate(self.players.opponents, FIXED))
        for agent in self.players.opponents:
            agent.seed(int(rng.integers(2**62)))
        if self.config.past_share:
            others[PAST] = self._past(rng)
        if self.config.stranger_share:
            turn = rng.integers(len(strangers := self.players.strangers) + 1)
            others[STRANGER] = strangers[turn] if turn < len(strangers) else self._past(rng)
            others[STRANGER].seed(int(rng.integers(2**62)))
        return others

    def _past(self, rng: np.random.Generator) -> PolicyAgent:
        return PolicyAgent("past", "", self.pool[rng.integers(len(self.pool))][0].evaluator())

    def agent(self) -> PolicyAgent:
        return PolicyAgent("the policy", "", self.average.evaluator())
