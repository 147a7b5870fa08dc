"""The decisions that one update learns from."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

import numpy as np

from ..agents.evaluators.base import SCORES
from ..env.terms import ACTIONS
from ..env.views.writer import view_of


def _array(dtype: type, *shape: int, of_positions: bool = False) -> Any:
    """A rollout has one more position than it has decisions."""
    return field(metadata={"dtype": dtype, "shape": shape, "more": of_positions})


@dataclass
class Rollout:
    """Arrays of `[time, table, ...]`, which the next rollout overwrites. docs/reference/hooks.md explains each."""

    observation: np.ndarray
    states: dict[str, np.ndarray]  # see `Algorithm.state_groups`
    mask: np.ndarray = _array(np.int8, ACTIONS, of_positions=True)
    team: np.ndarray = _array(np.float32, of_positions=True)  # +1 where seat 0 or 2 is to act, else -1
    learner: np.ndarray = _array(bool, of_positions=True)  # the learner is to act
    greedy: np.ndarray = _array(bool, of_positions=True)  # see `Algorithm.greedy_share`
    fresh_move: np.ndarray = _array(bool, of_positions=True)  # no card is picked yet
    outcome_rewards: np.ndarray = _array(np.float32, len(SCORES), of_positions=True)  # for the team to act

    action: np.ndarray = _array(np.int64)
    log_probability: np.ndarray = _array(np.float32)
    wanted: np.ndarray = _array(bool, ACTIONS)  # while imitating, the demonstrator's actions
    reward: np.ndarray = _array(np.float32)  # for seats 0 and 2
    score: np.ndarray = _array(np.int64)  # theirs where a deal ends, else 0
    outcome: np.ndarray = _array(np.int64)  # the same in steps of 40 points, as a network counts it
    explained_reward: np.ndarray = _array(np.float32)  # the part of the reward that the outcome accounts for
    done: np.ndarray = _array(bool)
    opponent: np.ndarray = _array(np.int64)  # the other team's place in `config.opponent`, or -1

    decisions: int = 0  # by any player
    deals: Any = None  # see `Algorithm.needs_deals`: a `Deals`, with a row for each time and table
    last_sights: Any = None  # of each table's seat to act, as the rollout ends

    @staticmethod
    def empty(length: int, tables: int, size: int, state_sizes: Mapping[str, int]) -> Rollout:
        """Zeros for `length` decisions at each table, with an observation and states of these sizes."""
        states = {name: np.zeros((length + 1, tables, each), np.uint8) for name, each in state_sizes.items()}
        arrays: dict[str, Any] = {
            name: np.zeros((length + form["more"], tables, *form["shape"]), form["dtype"])
            for name, form in FORMS.items()
        }
        return Rollout(np.zeros((length + 1, tables, size), np.uint8), states, **arrays)

    def first(self, length: int, **others: Any) -> Rollout:
        """A view of the first `length` decisions, with `others` as further fields."""
        arrays = {name: getattr(self, name)[: length + form["more"]] for name, form in FORMS.items()}
        states = {name: array[: length + 1] for name, array in self.states.items()}
        return replace(self, observation=self.observation[: length + 1], states=states, **arrays, **others)

    def view(self, table: int) -> dict[str, Any]:
        """The protocol's view of the seat that is to act at this table, as the rollout ends."""
        return view_of(self.last_sights[table])

    def arrays(self) -> dict[str, np.ndarray]:
        """Every array by its name, the states included."""
        return {name: getattr(self, name) for name in ("observation", *FORMS)} | self.states

    def returns(self) -> np.ndarray:
        """For the team that acted, the reward from each decision to the end of its deal, or of the rollout."""
        result, ahead = np.empty_like(self.reward), 0
        for time in reversed(range(len(result))):
            ahead = result[time] = self.reward[time] + ahead * ~self.done[time]
        return result * self.team[:-1]


FORMS = {each.name: each.metadata for each in fields(Rollout) if each.metadata}
