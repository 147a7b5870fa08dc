"""Agents that score the allowed actions from an observation."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from statistics import fmean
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
from .search.playouts import guess_worlds

ONLY_DONE = np.where(np.arange(ACTIONS) == DONE, 0, -np.inf)
HINT_WORLDS = 128
HISTORY_GUESSES = 32  # guesses at the forgotten tricks of a partial view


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
        """Each action's logit, `float64[n, 55]`, with -inf for an action that the policy would never take."""
        scores = action_scores(self.network, sights)
        # A network knows only whole histories, so it is asked about several that a partial view could come from.
        for row in np.flatnonzero(sights["table"]["forgotten"].any(axis=1) & has_choice(sights)).tolist():
            sight = take(sights, np.full(HISTORY_GUESSES, row))
            guessed = Deals.in_worlds(sight, self.guesses(sight[:1], HISTORY_GUESSES))
            chances = softmax(action_scores(self.network, guessed.now))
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

    def options(self, sights: np.ndarray, count: int) -> list[Candidate]:
        rankings = [[move] for move in self.next_moves(sights)]
        return self.offered(sights, rankings, count, lambda sight: self.guesses(sight, HINT_WORLDS))

    def offered(
        self,
        sights: np.ndarray,
        rankings: Sequence[Iterable[Move]],
        count: int,
        worlds_for: Callable[[np.ndarray], np.ndarray],
    ) -> list[Candidate]:
        """An agent's `options`, from the moves that it prefers in each sight and then the policy's likeliest others."""
        chosen = dict.fromkeys(next(iter(ranking)) for ranking in rankings)
        moves = list(dict.fromkeys(chain(chosen, *rankings, self.other_moves(sights[:1]))))
        if self.network.can_search:
            chances = self.chances_of(sights, moves[: count + (count > 1)])  # one may be left out
            return in_order(*appraised(self.network, sights, chances, worlds_for, len(chosen)))[:count]
        options = [Candidate(*each) for each in self.chances_of(sights, moves[:count]).items()]
        return sorted(options, key=lambda each: -each.chance) if len(sights) > 1 else options

    def chances_of(self, sights: np.ndarray, moves: Iterable[Move]) -> dict[Move, float]:
        """Each move's mean chance over the sights. It is looked for alone, since a shared beam can lose ways to it."""
        return {
            move: fmean(likeliest_moves(self.scores, sight, only=move).get(move, 0) for sight in sights[:, None])
            for move in dict.fromkeys(moves)
        }

    def guesses(self, sight: np.ndarray, count: int) -> np.ndarray:
        return guess_worlds(sight, count, self.network)


def policy_of(agent: MoveAgent) -> PolicyAgent | None:
    """The policy that scores an agent's actions, if it has one."""
    return getattr(agent, "policy", None)
