"""Plays rollouts."""

import inspect
from collections.abc import Mapping, Sequence

import numpy as np

from ..agents.base import MoveAgent
from ..agents.evaluators.base import MASKED, considered
from ..agents.policy import PolicyAgent
from ..env.deals import Deals
from ..env.observation import state_encoding
from ..env.rules import Rules
from ..env.setups import shuffled
from ..env.sights import take
from ..env.terms import MAX_DECISIONS
from ..errors import InputError, quoted
from .algorithms.base import Algorithm, sample
from .config import Config
from .demonstrators import Demonstrator
from .memory import check_memory
from .rewards import Rewards
from .rollout import Rollout
from .standings import filled, next_deals
from .threads import Threads

NOBODY, LEARNER, GREEDY, PAST, STRANGER, FIXED = range(-1, 5)  # further opponents follow the last


def seating(config: Config, greedy_share: float) -> np.ndarray:
    """Who sits where, `[table, seat]`. The seat that deals is random, so fixed seats are fair."""
    seats = np.full((config.tables, 4), LEARNER)
    against, beside, past, strange = np.cumsum(list(config.tables_by_share().values()))
    seats[:against, 1::2] = FIXED
    seats[against:beside, 2:] = FIXED
    seats[beside:past, 1::2] = PAST
    seats[past:strange, 2:] = STRANGER
    seats[config.tables - int(greedy_share * (config.tables - strange)) :] = GREEDY
    return seats


class Collector:
    """The deals that go on from one rollout to the next."""

    def __init__(
        self, algorithm: Algorithm, rules: Sequence[Rules | None], rng: np.random.Generator, threads: Threads
    ) -> None:
        self.algorithm, self.config, self._threads = algorithm, algorithm.config, threads
        config, self._encoding = self.config, algorithm.policy.encoding
        self._rules, self._rewards = rules, Rewards(config, algorithm.shapes_points)
        self.deals = Deals(
            filled([rules[row % len(rules)] for row in range(config.tables)], rng), shuffled(rng, config.tables)
        )
        self._length = MAX_DECISIONS if algorithm.whole_deals else config.rollout
        self._states = {name: state_encoding(groups) for name, groups in algorithm.state_groups().items()}
        sizes = {name: each.size for name, each in self._states.items()}
        self._rollout = Rollout.empty(self._length, config.tables, self._encoding.size, sizes)
        check_memory(self._rollout, algorithm.ranks.here)
        self._rows = np.arange(config.tables, dtype=np.int64)
        if algorithm.needs_deals:
            self._rollout.deals = self.deals.copy(np.tile(self._rows, self._length + 1))
        self._seats = seating(config, algorithm.greedy_share)
        self.opponents = self._drawn_opponents(config.tables, rng)  # by table, for the present deal
        self._act_takes = inspect.signature(algorithm.act).parameters
        self._note_position(0, None)  # compiles now, before the run's clock starts

    def play(
        self, others: Mapping[int, MoveAgent], demonstrator: Demonstrator | None, rng: np.random.Generator
    ) -> Rollout:
        """With a demonstrator, all seats make its moves, and the policy only orders their cards."""
        deals, time, decisions = self.deals, 0, 0
        self._network = self.algorithm.policy.evaluator()
        others = {**others, GREEDY: PolicyAgent("greedy", "", self._network)}
        if demonstrator:
            demonstrator.begin(deals, rng)
        while (players := self._note_position(time, demonstrator)).max() > NOBODY and time < self._length:
            before = self._rewards.of_points(deals.table)
            self._move(time, players, others, demonstrator)
            ended = np.flatnonzero(deals.over & (players != NOBODY))
            self._note_rewards(time, before, ended)
            if not self.algorithm.whole_deals:
                self._restart(ended, demonstrator, rng)
            time, decisions = time + 1, decisions + int((players != NOBODY).sum())
        self._restart(np.flatnonzero(deals.over), demonstrator, rng)
        return self._rollout.first(time, decisions=decisions, last_sights=deals.now)

    def _note_position(self, time: int, demonstrator: Demonstrator | None) -> np.ndarray:
        """Returns who is to act at each table."""
        rollout, deals = self._rollout, self.deals
        players = self._seats[self._rows, deals.now["seat"]]
        players = np.where(
            deals.over, NOBODY, LEARNER if demonstrator else players + (players == FIXED) * self.opponents
        )

        def observe(rows: slice) -> None:
            self._encoding.write(deals.now[rows], rollout.observation[time, rows], rollout.mask[time, rows])
            for name, encoding in self._states.items():
                encoding.states(deals.records[rows], rollout.states[name][time, rows])

        self._threads.share(observe, len(deals))
        if rollout.deals:
            rollout.deals.replace(time * len(deals) + self._rows, deals)
        rollout.team[time] = 1 - 2 * (deals.now["seat"] % 2)
        rollout.learner[time] = (players == LEARNER) & (demonstrator.is_model(deals) if demonstrator else True)
        rollout.greedy[time] = players == GREEDY
        rollout.outcome_rewards[time] = self._rewards.of_outcomes(deals.table, deals.now["seat"])
        rollout.fresh_move[time] = deals.now["picked"][:, 0] == 0
        return players

    def _move(
        self, time: int, players: np.ndarray, others: Mapping[int, MoveAgent], demonstrator: Demonstrator | None
    ) -> None:
        rollout, deals, algorithm = self._rollout, self.deals, self.algorithm
        rollout.action[time] = rollout.log_probability[time] = rollout.wanted[time] = 0  # where others act
        rollout.opponent[time] = np.where((self._seats[:, 1] == FIXED) & (not demonstrator), self.opponents, -1)
        if len(rows := np.flatnonzero(players == LEARNER)):
            own = slice(None) if len(rows) == len(players) else rows  # a slice copies nothing
            observation, mask = rollout.observation[time, own], rollout.mask[time, own]
            logits = self._network("logits", observation, mask)
            if not np.isfinite(logits).all():
                raise FloatingPointError
            if demonstrator:
                wanted = rollout.wanted[time, own] = demonstrator.wanted(deals, rows)
                chosen = sample(np.where(wanted, logits, MASKED), wanted, algorithm.rng)
            else:
                known = {"observation": observation, "table": rows, "seat": deals.now["seat"][rows]}
                known = {name: each for name, each in known.items() if name in self._act_takes}
                chosen = algorithm.act(logits, considered(logits, mask).view(np.int8), **known)
            rollout.action[time, own], rollout.log_probability[time, own] = chosen
            learners, actions = rows, deals.checked(rows, rollout.action[time, own])
            self._threads.share(lambda some: deals.act(learners[some], actions[some]), len(rows))
        for player, agent in others.items():
            if len(rows := np.flatnonzero(players == player)):
                if agent.by_action:  # one pass of its network at each time, however long the moves
                    deals.act(rows, agent.by_action.actions(deals.sights(rows)))
                else:
                    deals.play(rows, agent.moves(deals.sights(rows)))

    def _note_rewards(self, time: int, before: np.ndarray, ended: np.ndarray) -> None:
        rollout, tables = self._rollout, self.deals.table
        after = self._rewards.of_points(tables)
        rollout.score[time] = rollout.outcome[time] = rollout.explained_reward[time] = 0
        if len(ended):
            results = self._rewards.of_results(take(self.deals.records, ended)["now"]["table"])
            (
                after[ended],
                rollout.score[time, ended],
                rollout.outcome[time, ended],
                rollout.explained_reward[time, ended],
            ) = results
        rollout.reward[time], rollout.done[time] = after - before, rollout.score[time] != 0

    def _restart(self, rows: np.ndarray, demonstrator: Demonstrator | None, rng: np.random.Generator) -> None:
        if demonstrator and len(rows):
            demonstrator.restart(self.deals, rows, rng)
        elif len(rows):
            self.deals.restart(rows, *next_deals(self.deals.table, rows, self._rules, self.config.match_share, rng))
            self.opponents[rows] = self._drawn_opponents(len(rows), rng)

    def _drawn_opponents(self, count: int, rng: np.random.Generator) -> np.ndarray:
        weights, number = np.asarray(self.algorithm.opponent_weights, np.float64), len(self.config.opponent)
        if weights.shape != (number,) or weights.min() < 0 or not 0 < weights.sum() < np.inf:
            cure = f"give {number} numbers from 0 up, one for each opponent, and not all 0"
            raise InputError(f"opponent_weights is {quoted(weights.tolist())}; {cure}")
        return rng.choice(number, count, p=weights / weights.sum()) if number > 1 else np.zeros(count, np.int64)
