"""Agents that score the allowed actions from an observation."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Self

import numpy as np

from ..env.deals import Deals
from ..env.names import Move
from ..env.rules import Rules
from ..env.sights import has_choice, take
from ..env.terms import ACTIONS, DONE
from .base import ActionAgent, MoveAgent
from .evaluators.base import Evaluator, action_scores, softmax
from .manners import must_pass
from .search.appraisal import Candidate, appraised, in_order
from .search.candidates import likeliest_moves
from .search.playouts import guess_worlds, sight_luck

ONLY_DONE = np.where(np.arange(ACTIONS) == DONE, 0, -np.inf)
HINT_WORLDS = 128
PASTS = 32  # guesses at the forgotten tricks of a partial view


class PolicyAgent(ActionAgent):
    """Picks the likeliest action, or samples at a temperature above 0."""

    def __init__(self, name: str, version: str, network: Evaluator, trained_rules: Sequence[Rules] = ()) -> None:
        super().__init__(name, version, trained_rules)
        self.network = network
        self.temperature = 0.0

    @property
    def policy(self) -> Self:
        return self

    @property
    def is_weakened(self) -> bool:
        return self.temperature > 0

    def scores(self, sights: np.ndarray) -> np.ndarray:
        scores = action_scores(self.network, sights)
        # A network knows only whole deals, so it is asked about several that a partial view could come from.
        for row in np.flatnonzero(sights["table"]["forgotten"].any(axis=1) & has_choice(sights)).tolist():
            sight = take(sights, np.full(PASTS, row))
            chances = softmax(action_scores(self.network, Deals.in_worlds(sight, self.guesses(sight[:1], PASTS)).now))
            with np.errstate(divide="ignore"):
                scores[row] = np.log(chances.mean(axis=0))
        scores[must_pass(sights)] = ONLY_DONE
        return scores

    def actions(self, sights: np.ndarray) -> np.ndarray:
        scores = self.scores(sights)
        if self.temperature:
            scores += self.temperature * self.rng.gumbel(size=scores.shape)
        return scores.argmax(axis=1)

    def other_moves(self, sight: np.ndarray) -> Iterable[Move]:
        return likeliest_moves(self.scores, sight)

    def options(self, sight: np.ndarray, count: int) -> list[Candidate]:
        worlds = self.guesses(sight, HINT_WORLDS) if self.network.can_search else None
        return self.offered(sight, [super().options(sight, count)[0].move], count, worlds)

    def offered(
        self, sight: np.ndarray, first: Sequence[Move], count: int, worlds: np.ndarray | None
    ) -> list[Candidate]:
        """Some moves, and then its likeliest others. They are appraised if there are worlds."""
        moves = list(dict.fromkeys([*first, *self.other_moves(sight)]))
        if worlds is None:
            return [Candidate(*each) for each in self.chances_of(sight, moves[:count]).items()]
        chances = self.chances_of(sight, moves[: count + (count > 1)])  # one may be left out
        return in_order(appraised(self.network, sight, chances, worlds))[:count]

    def chances_of(self, sight: np.ndarray, moves: Sequence[Move]) -> dict[Move, float]:
        """Each by itself, since a beam of many can lose ways to it."""
        return {move: likeliest_moves(self.scores, sight, only=move).get(move, 0.0) for move in dict.fromkeys(moves)}

    def guesses(self, sight: np.ndarray, count: int) -> np.ndarray:
        return guess_worlds(sight, count, sight_luck(sight), self.network)


def policy_of(agent: MoveAgent) -> PolicyAgent | None:
    """The policy that scores an agent's actions, if it has one."""
    return getattr(agent, "policy", None)
