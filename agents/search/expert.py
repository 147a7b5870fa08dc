"""A policy that tries its likeliest moves in guessed worlds before it makes one. `Search.java` is a port."""

from collections.abc import Iterable, Iterator, Sequence
from math import log

import numpy as np

from ...env.names import Move
from ...errors import InputError
from ..base import MoveAgent
from ..policy import PolicyAgent
from .appraisal import Candidate, appraised, by_figures
from .candidates import likeliest_moves
from .playouts import WORLDS, Position, Request, play_out, positions_at
from .worth import WORTH, may_hook, stakes

MAX_WORLDS = 65536
BATCH_WORLDS = 8192  # of all the positions that are searched side by side
LOGITS_PER_WORTH = 6.0  # the merit of one unit of mean worth, for each world
MIN_CHANCE = 1e-7  # a lower chance counts as this one
MIN_STAKES = 0.6  # deals with less at stake would take a third of the time, for a tenth of the gain
FIRST_ROUND = 16  # worlds, or an eighth of all if that is more. Each later round doubles the total
DROP_ERRORS = 1.5  # how many standard errors the worlds to come are thought to make up for


class Expert(MoveAgent):
    """A policy with a search. It makes the move with the highest merit.

    A move's *merit* is the logarithm of the policy's chance for it, plus a weight times its mean worth. The weight
    grows with the number of worlds. Solving the last tricks with all hands face up does worse than playing them on,
    since the other seats will not see all hands.
    """

    batch = 50

    def __init__(self, policy: PolicyAgent, worlds: int = WORLDS) -> None:
        if not policy.network.can_search:
            lacks = "has no trained critic or outcome, which a search needs"
            raise InputError(f"{policy.name}: the policy {lacks}; use best, or train it with ppo")
        playout = policy.network.playout  # it changes the search's moves, so results must name it
        version = f"{policy.version}+{playout.checksum[:4]}" if playout else policy.version
        super().__init__(policy.name, version, policy.trained_rules)
        self.policy, self.worlds, self._seed = policy, worlds, 0

    def seed(self, seed: int | Sequence[int] | None) -> None:
        self._seed = int(np.random.default_rng(seed).integers(2**63))

    def searched(self, sights: np.ndarray) -> Iterator[list["Race"]]:
        """A finished race for each sight, batch by batch. Moves, hints and reviews all come through here."""
        size = max(1, BATCH_WORLDS // self.worlds)
        for batch in np.split(sights, range(size, len(sights), size)):
            positions = positions_at(batch, self.policy.network, self.worlds, self._seed)
            races = list(map(Race, positions, self._candidates(batch, positions)))
            while going := [race for race in races if len(race.remaining) > 1]:
                results = play_out(self.policy.network, [race.next_round() for race in going])
                for race, found in zip(going, results, strict=True):
                    race.drop_trailing(found[:, :, WORTH])
            yield races

    def moves(self, sights: np.ndarray) -> np.ndarray:
        return np.array([race.remaining for races in self.searched(sights) for race in races], np.int64).reshape(-1, 2)

    def options(self, sights: np.ndarray, count: int) -> list[Candidate]:
        rankings = {race.position: race.ranking for races in self.searched(sights) for race in races}
        return self.policy.offered(rankings, count)

    def compared(self, sights: np.ndarray, made: Iterable[Move]) -> Iterator[tuple[Candidate, list[Candidate]]]:
        """For each sight, the move that was made, and then that move with the search's own in the order of hints."""
        made, network = iter(made), self.policy.network
        for races in self.searched(sights):
            requests = [Request(race.position, [*dict.fromkeys([*race.remaining, next(made)])]) for race in races]
            for request, found in zip(requests, play_out(network, requests), strict=True):
                candidates = appraised(dict.fromkeys(request.moves, np.nan), found)
                yield candidates[-1], by_figures(candidates)

    def other_moves(self, sight: np.ndarray) -> Iterable[Move]:
        return self.policy.other_moves(sight)

    def guesses(self, sight: np.ndarray, count: int) -> np.ndarray:
        return self.policy.guesses(sight, count)

    def _candidates(self, sights: np.ndarray, positions: Sequence[Position]) -> Iterator[dict[Move, float]]:
        """Each sight's moves to try, with their chances: the policy's greedy move, and then its likeliest others."""
        policy, limits = self.policy, np.array([position.budget.min_chance for position in positions], float)
        limits[self._is_decided(sights)] = np.inf
        found = likeliest_moves(policy.scores, sights, (limits / 4).tolist(), is_decent=True)
        for position, limit, greedy, chances in zip(positions, limits, policy.next_moves(sights), found, strict=True):
            first = chances.pop(greedy, None)
            likely = [each for each in chances.items() if each[1] >= limit][: position.budget.max_candidates - 1]
            if likely and first is None:
                first = policy.chances_of(position.sight, [greedy])[greedy]
            yield {greedy: first or 0} | dict(likely)

    def _is_decided(self, sights: np.ndarray) -> np.ndarray:
        """Where the policy sees too little at stake for a search. With more worlds, less will do."""
        network, tables = self.policy.network, sights["table"]
        if "outcome" not in network.heads:
            return np.zeros(len(sights), bool)
        at_stake = stakes(tables, network("outcome", *network.encoding.observe(sights)), sights["seat"])
        # The outcome tells of neither a jack hook nor forgotten tricks.
        is_plain = ~may_hook(tables) & ~tables["forgotten"].any(axis=1)
        return is_plain & (at_stake < MIN_STAKES * min(1, WORLDS / self.worlds))


class Race:
    """The search of one position. Each round tries the remaining moves in more worlds, and drops those that trail."""

    def __init__(self, position: Position, chances: dict[Move, float]) -> None:
        self.position, self._used = position, 0
        self._priors = {move: log(max(chance, MIN_CHANCE)) / LOGITS_PER_WORTH for move, chance in chances.items()}
        self.remaining = list(chances)  # the leader first
        self._dropped: list[Move] = []  # the latest first

    @property
    def ranking(self) -> list[Move]:
        """The best move, and then the others in the order of how long they stayed in the race."""
        return self.remaining + self._dropped

    def next_round(self) -> Request:
        self._used = min(self.position.worlds, max(FIRST_ROUND, self.position.worlds // 8, 2 * self._used))
        return Request(self.position, self.remaining, self._used)

    def drop_trailing(self, worths: np.ndarray) -> None:
        """Judge the remaining moves by their worths in all worlds so far. After the last round, the leader remains."""
        moves, used, total = self.remaining, self._used, self.position.worlds
        merits = worths + [[self._priors[move] / total] for move in moves]
        leader, *others = np.argsort(-merits.mean(axis=1), kind="stable").tolist()
        gaps = merits[leader] - merits
        # A move must be able to win by a margin, since little is gained by telling apart two that are nearly equal.
        stays = gaps.mean(axis=1) + 1 / total < DROP_ERRORS * gaps.std(axis=1) * np.sqrt(1 / used - 1 / total)
        self.remaining = [moves[leader], *(moves[row] for row in others if stays[row])]
        self._dropped[:0] = [moves[row] for row in others if not stays[row]]
