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
    """What was played for one update, as arrays of `[time, table, ...]`. The next rollout overwrites them.

    The arrays from `observation` to `outcome_rewards` describe positions. They are one step longer than the others,
    since they include the position after the last action.

    Attributes:
        observation: What the seat to act sees.
        states: The arrays that the algorithm asked for in `state_groups`, by name.
        mask: 1 for each allowed action.
        team: +1 where seat 0 or 2 is to act, and −1 otherwise.
        learner: Whether the learning policy is to act.
        greedy: Whether the policy is to act at a table of `Algorithm.greedy_share`.
        fresh_move: Whether no card of the move has been picked yet.
        outcome_rewards: The reward that each of the ten outcomes would bring to the team that is to act.
        action: The action taken.
        log_probability: What `act` gave for that action. It is 0 where another player acts.
        wanted: While imitating, the actions that lead to the imitated agent's move.
        reward: The reward for seats 0 and 2, with all bonuses and any shaping. The other team gets the opposite.
        score: Where a deal ends, the score of seats 0 and 2. Elsewhere it is 0.
        outcome: The same score, counted as if `score_step` were 40.
        explained_reward: The part of `reward` that `outcome_rewards` gives for that outcome.
        done: Whether the action ended the deal.
        opponent: The other team's index in the setting `opponent`, or −1.
        decisions: How many decisions all players made.
        deals: With `Algorithm.needs_deals`, the engine's deals, with a row for each time and table.
    """

    observation: np.ndarray
    states: dict[str, np.ndarray]
    mask: np.ndarray = _array(np.int8, ACTIONS, of_positions=True)
    team: np.ndarray = _array(np.float32, of_positions=True)
    learner: np.ndarray = _array(bool, of_positions=True)
    greedy: np.ndarray = _array(bool, of_positions=True)
    fresh_move: np.ndarray = _array(bool, of_positions=True)
    outcome_rewards: np.ndarray = _array(np.float32, len(SCORES), of_positions=True)

    action: np.ndarray = _array(np.int64)
    log_probability: np.ndarray = _array(np.float32)
    wanted: np.ndarray = _array(bool, ACTIONS)
    reward: np.ndarray = _array(np.float32)
    score: np.ndarray = _array(np.int64)
    outcome: np.ndarray = _array(np.int64)
    explained_reward: np.ndarray = _array(np.float32)
    done: np.ndarray = _array(bool)
    opponent: np.ndarray = _array(np.int64)

    decisions: int = 0
    deals: Any = None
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
        """Returns the undiscounted sum of `reward` from each decision on, for the team that acted.

        If the rollout ends before the deal does, the sum stops short. Set `Algorithm.whole_deals` to avoid that.
        """
        result, ahead = np.empty_like(self.reward), 0
        for time in reversed(range(len(result))):
            ahead = result[time] = self.reward[time] + ahead * ~self.done[time]
        return result * self.team[:-1]


FORMS = {each.name: each.metadata for each in fields(Rollout) if each.metadata}
