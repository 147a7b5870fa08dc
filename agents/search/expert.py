"""A policy that tries its likeliest moves in guessed worlds before it makes one. `Search.java` is a port."""

from collections.abc import Iterable, Sequence

import numpy as np

from ...env.names import Move
from ...errors import InputError
from ..base import MoveAgent
from ..policy import PolicyAgent
from .appraisal import LOGITS_PER_WORTH, Candidate, appraised
from .candidates import likeliest_moves
from .playouts import MAX_PLAYOUTS, SearchRequest, budget_for, guess_worlds, play_out
from .worth import WORTH

WORLDS, MAX_WORLDS = 128, 65536
DROP_ERRORS = 1.5  # a move is dropped after a round if it trails the leader by this many standard errors


class Expert(MoveAgent):
    """A policy with a search. It makes the move with the highest merit.

    A move's *merit* is the logarithm of the policy's chance for it, plus a weight times its mean worth. The weight
    grows with the number of worlds. Solving the last tricks with all hands face up does worse than playing them on,
    since the other seats will not see all hands.
    """

    batches = False

    def __init__(self, policy: PolicyAgent, worlds: int = WORLDS) -> None:
        if not policy.network.can_search:
            lacks = "has no trained critic or outcome, which a search needs"
            raise InputError(f"{policy.name}: the policy {lacks}; use best, or train it with ppo")
        super().__init__(policy.name, policy.version, policy.trained_rules)
        self.policy, self.worlds, self._seed = policy, worlds, 0

    def seed(self, seed: int | Sequence[int] | None) -> None:
        self._seed = int(np.random.default_rng(seed).integers(2**63))

    def merits(self, sights: np.ndarray) -> list[dict[Move, float]]:
        """Search many sights in one batch. Moves, hints, reviews and training all come through here.

        Returns:
            For each sight, the moves that were tried, each with its merit less the best one's. The best comes first,
            and the others follow in the order of how long they stayed in the search.
        """
        merits, size = [], max(1, MAX_PLAYOUTS // self.worlds)
        for batch in np.split(sights, range(size, len(sights), size)):
            races = [_Race(self, *each) for each in zip(batch[:, None], self.policy.next_moves(batch), strict=True)]
            while going := [race for race in races if len(race.remaining) > 1]:
                results = play_out(self.policy.network, [race.next_round() for race in going])
                for race, found in zip(going, results, strict=True):
                    race.add(found[:, :, WORTH])
            merits += [race.merits() for race in races]
        return merits

    def moves(self, sights: np.ndarray) -> np.ndarray:
        return np.array([next(iter(merits)) for merits in self.merits(sights)], np.int64).reshape(-1, 2)

    def options(self, sights: np.ndarray, count: int) -> list[Candidate]:
        return self.policy.offered(sights, self.merits(sights), count, self.worlds_for)

    def compared(self, sight: np.ndarray, made: Move) -> list[Candidate]:
        """The search's own move and, if it is another, the move that was made. Both have the figures of a hint."""
        chances = self.policy.chances_of(sight, [*self.next_moves(sight), made])
        return appraised(self.policy.network, sight, chances, self.worlds_for)

    def worlds_for(self, sight: np.ndarray) -> np.ndarray:
        return guess_worlds(sight, self.worlds, self.policy.network, self._seed)

    def other_moves(self, sight: np.ndarray) -> Iterable[Move]:
        return self.policy.other_moves(sight)

    def guesses(self, sight: np.ndarray, count: int) -> np.ndarray:
        return self.policy.guesses(sight, count)


class _Race:
    """The search of one position. Each round tries the remaining moves in more worlds, and drops those that trail."""

    def __init__(self, expert: Expert, sight: np.ndarray, greedy_move: Move) -> None:
        self._sight, self._chances = sight, _candidates(expert.policy, sight, greedy_move)
        self.remaining = list(self._chances)  # the leader first
        self._worlds = expert.worlds_for(sight) if self.remaining[1:] else np.empty(0)
        self._worths = np.empty((len(self.remaining), 0))  # by remaining move and world
        self._dropped: list[tuple[Move, Move, float]] = []  # the latest first: a move, its leader then, and their gap

    def next_round(self) -> SearchRequest:
        used = self._worths.shape[1]
        end = max(budget_for(self._sight).first_round, 2 * used)
        return SearchRequest(self._sight, self.remaining, self._worlds[used:end])

    def add(self, worths: np.ndarray) -> None:
        """Take in a round's results. After the last round, only the leader remains."""
        moves, worths = self.remaining, np.hstack([self._worths, worths])
        used, total = worths.shape[1], len(self._worlds)
        merits = np.log([[self._chances[move]] for move in moves]) + LOGITS_PER_WORTH * total * worths
        leader, *others = np.argsort(-merits.mean(axis=1), kind="stable")
        gaps = merits[leader] - merits
        margins = DROP_ERRORS * gaps.std(axis=1) * np.sqrt(1 / used - 1 / total)
        kept = [leader, *(row for row in others if used < total and gaps[row].mean() <= margins[row])]
        self._dropped[:0] = [(moves[row], moves[leader], gaps[row].mean()) for row in others if row not in kept]
        self.remaining, self._worths = [moves[row] for row in kept], worths[kept]

    def merits(self) -> dict[Move, float]:
        """Means over different worlds cannot be compared, so a dropped move keeps its gap to the move that beat it."""
        merits = {self.remaining[0]: 0.0}
        for move, leader, gap in self._dropped:
            merits[move] = merits[leader] - float(gap)
        return merits


def _candidates(policy: PolicyAgent, sight: np.ndarray, greedy_move: Move) -> dict[Move, float]:
    """The moves to try, with their chances: the policy's greedy move, and then its likeliest others."""
    budget = budget_for(sight)
    if budget.max_candidates == 1:
        return {greedy_move: 1}
    chances = likeliest_moves(policy.scores, sight, budget.min_chance / 4, is_decent=True)
    first = chances.pop(greedy_move, 0) or policy.chances_of(sight, [greedy_move])[greedy_move]
    likely = [each for each in chances.items() if each[1] > budget.min_chance]
    return {greedy_move: first} | dict(likely[: budget.max_candidates - 1])
