"""Agents that score the allowed actions from an observation: a PyTorch model, or an ONNX file."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

import numpy as np

from ..env.rules import Rules
from .base import ActionAgent
from .evaluators.base import Network, action_scores
from .hints import Candidate
from .search.candidates import likeliest_moves
from .search.playouts import guess_worlds, play_out, sight_luck

HINT_WORLDS = 32


class PolicyAgent(ActionAgent):
    """Picks the likeliest action, or samples at a temperature above 0."""

    def __init__(self, name: str, version: str, network: Network, trained_rules: Sequence[Rules] = ()) -> None:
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

    def options(self, sight: np.ndarray, count: int) -> list[Candidate]:
        own, chances = super().options(sight, count)[0].move, likeliest_moves(self.scores, sight)
        moves = list(dict.fromkeys([own, *chances]))[:count]
        # The beam can lose the move that is built from the best card at every step.
        if own not in chances:
            chances[own] = likeliest_moves(self.scores, sight, only=own).get(own, 0.0)
        if self.network.heads is None:
            return [Candidate(move, chances[move]) for move in moves]
        worlds = guess_worlds(sight, HINT_WORLDS, sight_luck(sight), self.network)
        outcomes = play_out(self.network, sight, moves, worlds).mean(axis=1)
        return [Candidate(move, chances[move], outcome) for move, outcome in zip(moves, outcomes, strict=True)]

    def guesses(self, sight: np.ndarray, count: int) -> np.ndarray:
        return guess_worlds(sight, count, sight_luck(sight), self.network)
