"""Plays the decisions that one update learns from."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..agents.base import Agent, bit_rows
from ..agents.policy import Logits
from ..env.deals import Deals
from ..env.engine.cards import SUITS
from ..env.engine.deal import advance
from ..env.engine.state import ACTIONS
from ..env.observation.layout_v0 import SIZE
from ..env.observation.observe_v0 import observe
from ..env.rules import Rules
from ..env.setups import shuffled
from .config import Config
from .critic_inputs import DEAL_INPUTS, SUIT_INPUTS, critic_inputs

LEARNER, FIXED, PAST = range(3)


@dataclass
class Rollout:
    """Arrays of `[time, table, ...]`, allocated once. Positions have one more time than decisions."""

    observation: np.ndarray
    mask: np.ndarray
    deal_inputs: np.ndarray
    suit_inputs: np.ndarray
    team: np.ndarray  # +1 where seat 0 or 2 is to act, else -1
    learner: np.ndarray  # the learner is to act
    fresh_move: np.ndarray  # no card is picked yet

    action: np.ndarray
    log_probability: np.ndarray
    wanted: np.ndarray  # while imitating, the teacher's actions
    reward: np.ndarray  # for seats 0 and 2
    done: np.ndarray

    @staticmethod
    def empty(length: int, tables: int) -> Rollout:
        positions, decisions = (length + 1, tables), (length, tables)
        return Rollout(
            observation=np.zeros((*positions, SIZE), np.uint8),
            mask=np.zeros((*positions, ACTIONS), np.int8),
            deal_inputs=np.zeros((*positions, DEAL_INPUTS.itemsize), np.uint8),
            suit_inputs=np.zeros((*positions, SUITS, SUIT_INPUTS.itemsize), np.uint8),
            team=np.zeros(positions, np.float32),
            learner=np.zeros(positions, np.bool_),
            fresh_move=np.zeros(positions, np.bool_),
            action=np.zeros(decisions, np.int64),
            log_probability=np.zeros(decisions, np.float32),
            wanted=np.zeros((*decisions, ACTIONS), np.bool_),
            reward=np.zeros(decisions, np.float32),
            done=np.zeros(decisions, np.bool_),
        )


def seating(config: Config) -> np.ndarray:
    """Who sits where, `[table, seat]`. The seat that deals is random, so fixed seats are fair."""
    seats = np.full((config.tables, 4), LEARNER)
    ends = np.round(np.cumsum([config.opponent_share, config.partner_share, config.past_share]) * config.tables)
    against, beside, past = ends.astype(int)
    seats[:against, 1::2] = FIXED
    seats[against:beside, 2:] = FIXED
    seats[beside:past, 1::2] = PAST
    return seats


class Collector:
    """The deals that go on from one rollout to the next."""

    def __init__(self, config: Config, rules: Sequence[Rules], rng: np.random.Generator) -> None:
        self.config = config
        self.deals = Deals(list(rules), shuffled(rng, config.tables))
        self.rollout = Rollout.empty(config.rollout, config.tables)
        self._rows = np.arange(config.tables, dtype=np.int64)
        self._seats = seating(config)
        self._note_position(0, self._seats[:, 0])  # compiles now, before the run's clock starts

    def play(
        self, policy: Logits, others: dict[int, Agent], teacher: Agent | None, rng: np.random.Generator
    ) -> Rollout:
        """Fill the rollout. With a teacher, all seats make its moves, and the policy only orders their cards."""
        rollout, deals = self.rollout, self.deals
        for time in range(self.config.rollout + 1):
            players = self._seats[self._rows, deals.now["seat"]] * (teacher is None)
            self._note_position(time, players)
            if time == self.config.rollout:
                break
            mask = rollout.mask[time]
            if teacher is not None:
                wanted = teacher.wanted_actions(deals.sights(self._rows))
                mask = rollout.wanted[time] = bit_rows(np.where(wanted, wanted, deals.now["allowed"]))
                mask = mask.view(np.int8)
            own = slice(None) if not players.any() else np.flatnonzero(players == LEARNER)
            logits = policy(rollout.observation[time, own], mask[own])
            rollout.action[time, own], rollout.log_probability[time, own] = sample(logits, mask[own], rng)
            for player, agent in others.items():
                if len(rows := np.flatnonzero(players == player)):
                    rollout.action[time, rows] = agent.actions(deals.sights(rows))
            self._step(time, rng)
        return rollout

    def _note_position(self, time: int, players: np.ndarray) -> None:
        rollout, deals = self.rollout, self.deals
        rollout.observation[time], rollout.mask[time] = observe(deals.now)
        rollout.deal_inputs[time], rollout.suit_inputs[time] = critic_inputs(deals.records)
        rollout.team[time] = 1 - 2 * (deals.now["seat"] % 2)
        rollout.learner[time] = players == LEARNER
        rollout.fresh_move[time] = deals.now["picked"][:, 0] == 0

    def _step(self, time: int, rng: np.random.Generator) -> None:
        rollout, deals = self.rollout, self.deals
        before = self._potential()
        advance(deals.records, self._rows, rollout.action[time], True)
        after = self._potential()
        rollout.done[time] = deals.over
        if len(ended := np.flatnonzero(rollout.done[time])):
            scores = deals.scores(ended)[:, 0]
            after[ended] = scores + self.config.win_bonus * np.sign(scores)
            deals.restart(ended, shuffled(rng, len(ended)))
        rollout.reward[time] = after - before

    def _potential(self) -> np.ndarray:
        """The attackers' points, as seats 0 and 2 value them. A deal's rewards add up to its final one."""
        table = self.deals.table
        return table["points"] * (2 * (table["dealer"] % 2) - 1) * (self.config.point_shaping / 40)


def sample(logits: np.ndarray, mask: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """An allowed action from each row's softmax, and its log probability."""
    if not np.isfinite(logits).all():
        raise FloatingPointError
    logits = logits - logits.max(axis=1, keepdims=True)
    cumulative = (np.exp(np.maximum(logits, -60)) * mask).cumsum(axis=1)
    total = cumulative[:, -1]
    drawn = total * (1 - rng.random(len(logits), np.float32))
    actions = (cumulative >= drawn[:, None]).argmax(axis=1)
    return actions, logits[np.arange(len(logits)), actions] - np.log(total)
