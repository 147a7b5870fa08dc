"""The decisions that one update learns from."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..agents.evaluators.base import SCORES
from ..env.terms import ACTIONS
from ..env.views.writer import view_of

POSITIONS = ("observation", "mask", "team", "learner", "greedy", "fresh_move", "outcome_rewards")
DECISIONS = (
    "action",
    "log_probability",
    "wanted",
    "reward",
    "score",
    "outcome",
    "explained_reward",
    "done",
    "opponent",
)


@dataclass
class Rollout:
    """Arrays of `[time, table, ...]`, soon overwritten. Positions have one more time than decisions."""

    observation: np.ndarray
    mask: np.ndarray
    team: np.ndarray  # +1 where seat 0 or 2 is to act, else -1
    learner: np.ndarray  # the learner is to act
    greedy: np.ndarray  # see `Algorithm.greedy_share`
    fresh_move: np.ndarray  # no card is picked yet
    outcome_rewards: np.ndarray  # to the team to act, the reward for each outcome
    states: dict[str, np.ndarray]  # see `Algorithm.state_groups`

    action: np.ndarray
    log_probability: np.ndarray
    wanted: np.ndarray  # while imitating, the teacher's actions
    reward: np.ndarray  # for seats 0 and 2
    score: np.ndarray  # theirs where a deal ends, else 0
    outcome: np.ndarray  # the same in steps of 40 points, as a network counts it
    explained_reward: np.ndarray  # the part of the reward that the outcome accounts for
    done: np.ndarray
    opponent: np.ndarray  # the other team's place in `config.opponent`, or -1

    decisions: int = 0  # by any player
    last_sights: np.ndarray | None = None  # of each table's seat to act, as the rollout ends

    @staticmethod
    def empty(length: int, tables: int, size: int, state_sizes: Mapping[str, int]) -> Rollout:
        positions, decisions = (length + 1, tables), (length, tables)
        return Rollout(
            observation=np.zeros((*positions, size), np.uint8),
            mask=np.zeros((*positions, ACTIONS), np.int8),
            team=np.zeros(positions, np.float32),
            learner=np.zeros(positions, np.bool_),
            greedy=np.zeros(positions, np.bool_),
            fresh_move=np.zeros(positions, np.bool_),
            outcome_rewards=np.zeros((*positions, len(SCORES)), np.float32),
            states={name: np.zeros((*positions, each), np.uint8) for name, each in state_sizes.items()},
            action=np.zeros(decisions, np.int64),
            log_probability=np.zeros(decisions, np.float32),
            wanted=np.zeros((*decisions, ACTIONS), np.bool_),
            reward=np.zeros(decisions, np.float32),
            score=np.zeros(decisions, np.int64),
            outcome=np.zeros(decisions, np.int64),
            explained_reward=np.zeros(decisions, np.float32),
            done=np.zeros(decisions, np.bool_),
            opponent=np.zeros(decisions, np.int64),
        )

    def first(self, length: int, decisions: int, last_sights: np.ndarray) -> Rollout:
        """A view of the first times."""
        return Rollout(
            **{name: getattr(self, name)[: length + 1] for name in POSITIONS},
            **{name: getattr(self, name)[:length] for name in DECISIONS},
            states={name: array[: length + 1] for name, array in self.states.items()},
            decisions=decisions,
            last_sights=last_sights,
        )

    def view(self, table: int) -> dict[str, Any]:
        """The protocol's view of the seat that is to act at a table, as the rollout ends."""
        assert self.last_sights is not None
        return view_of(self.last_sights[table])

    def arrays(self) -> dict[str, np.ndarray]:
        return {name: getattr(self, name) for name in POSITIONS + DECISIONS} | self.states

    def returns(self) -> np.ndarray:
        """For the team that acted, the reward from each decision to the end of its deal, or of the rollout."""
        result, ahead = np.empty_like(self.reward), 0
        for time in reversed(range(len(result))):
            ahead = result[time] = self.reward[time] + ahead * ~self.done[time]
        return result * self.team[:-1]
