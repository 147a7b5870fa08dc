"""Agents that score the allowed actions from an observation."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Self

import numpy as np

from ..env.deals import Deals
from ..env.names import Move
from ..env.rules import Rules
from ..env.sights import has_choice, joined, take
from ..env.terms import ACTIONS, BID, DONE
from .base import ActionAgent, MoveAgent
from .evaluators.base import Evaluator, action_scores, softmax
from .manners import must_pass
from .search.appraisal import Candidate, appraised
from .search.candidates import likeliest_moves
from .search.playouts import Position, Request, guess_worlds, play_out, positions_at

ONLY_DONE = np.where(np.arange(ACTIONS) == DONE, 0, -np.inf)
PASS = (0, 0)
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
        return likeliest_moves(self.scores, sight)[0]

    def options(self, sights: np.ndarray, count: int) -> list[Candidate]:
        rankings = ([move] for move in self.next_moves(sights))
        return self.offered(dict(zip(positions_at(sights, self.network), rankings, strict=True)), count)

    def offered(self, rankings: Mapping[Position, Sequence[Move]], count: int) -> list[Candidate]:
        """An agent's `options`, from the moves that it prefers in each position and then the policy's likeliest."""
        sights = joined([position.sight for position in rankings])
        moves = dict.fromkeys(chain([ranking[0] for ranking in rankings.values()], *rankings.values()))
        if len(moves) < count:
            passing = [PASS] * bool(sights["table"]["phase"][0] == BID and sights["allowed"][0] >> DONE)
            moves |= dict.fromkeys(chain(passing, self.other_moves(sights[:1])))
        chances = self.chances_of(sights, list(moves)[:count])
        if self.network.can_search:
            found = play_out(self.network, [Request(position, list(chances)) for position in rankings])
            return appraised(chances, np.hstack(found))
        options = [Candidate(*each) for each in chances.items()]
        return sorted(options, key=lambda each: -each.chance) if len(sights) > 1 else options

    def chances_of(self, sights: np.ndarray, moves: Sequence[Move]) -> dict[Move, float]:
        """Each move's mean chance over the sights. It is looked for alone, since a shared beam can lose ways to it."""
        chances, wanted = dict.fromkeys(moves, 0.0), [move for move in moves for _ in range(len(sights))]
        for found in likeliest_moves(self.scores, joined([sights] * len(moves)), only=wanted):
            for move, chance in found.items():
                chances[move] += chance / len(sights)
        return chances

    def guesses(self, sight: np.ndarray, count: int) -> np.ndarray:
        return guess_worlds(sight, count, self.network)


def policy_of(agent: MoveAgent) -> PolicyAgent | None:
    """The policy that scores an agent's actions, if it has one."""
    return getattr(agent, "policy", None)
