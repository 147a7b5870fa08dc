"""Agents that score the allowed actions from an observation."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Self

import numpy as np

from ..env.names import Move
from ..env.rules import Rules
from .base import ActionAgent, MoveAgent
from .evaluators.base import Evaluator, action_scores
from .hints import Candidate
from .search.candidates import likeliest_moves
from .search.playouts import guess_worlds, play_out, sight_luck

HINT_WORLDS = 32


class PolicyAgent(ActionAgent):
    """Picks the likeliest action, or samples at a temperature above 0."""

    def __init__(self, name: str, version: str, network: Evaluator, trained_rules: Sequence[Rules] = ()) -> None:
        super().__init__(name, version, trained_rules)
        self.network = network
        self.temperature = 0.0

    @property
    def policy(self) -> Self:
        return self

    def scores(self, sights: np.ndarray) -> np.ndarray:
        return action_scores(self.network, sights)

    def actions(self, sights: np.ndarray) -> np.ndarray:
        scores = self.scores(sights)
        if self.temperature:
            scores += self.temperature * self.rng.gumbel(size=scores.shape)
        return scores.argmax(axis=1)

    def other_moves(self, sight: np.ndarray) -> Iterable[Move]:
        return likeliest_moves(self.scores, sight)

    def options(self, sight: np.ndarray, count: int) -> list[Candidate]:
        own, chances = super().options(sight, count)[0].move, likeliest_moves(self.scores, sight)
        moves = list(dict.fromkeys([own, *chances]))[:count]
        # The beam can lose the move that is built from the best card at every step.
        if own not in chances:
            chances[own] = likeliest_moves(self.scores, sight, only=own).get(own, 0.0)
        if not self.network.can_search:
            return [Candidate(move, chances[move]) for move in moves]
        worlds = guess_worlds(sight, HINT_WORLDS, sight_luck(sight), self.network)
        outcomes = play_out(self.network, sight, moves, worlds).mean(axis=1)
        return [Candidate(move, chances[move], outcome) for move, outcome in zip(moves, outcomes, strict=True)]

    def guesses(self, sight: np.ndarray, count: int) -> np.ndarray:
        return guess_worlds(sight, count, sight_luck(sight), self.network)


def policy_of(agent: MoveAgent) -> PolicyAgent | None:
    """The policy that scores an agent's actions, if it has one."""
    return getattr(agent, "policy", None)
