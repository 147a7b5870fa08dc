"""A policy that tries its likeliest moves in guessed worlds before it makes one. `Search.java` is a port."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ...env.names import Move
from ...env.terms import BID, PLAY
from ...errors import InputError
from ..base import MoveAgent
from ..policy import PolicyAgent
from .appraisal import TRUST, Candidate, appraised
from .candidates import likeliest_moves
from .playouts import ENDGAME_HORIZONS, HORIZONS, Trial, guess_worlds, is_endgame, play_out, play_out_all, sight_luck
from .worth import WORTH

WORLDS, MAX_WORLDS = 128, 65536
BATCH_TABLES = 32768  # the most that the positions of one batch could take
DOUBT = 1.5  # standard errors by which a move must trail to be dropped after a round


class Effort(NamedTuple):
    candidates: int  # moves that are tried
    least_chance: float  # that the policy must give a play for it to be tried
    first_round: int  # worlds; each later round doubles the number so far
    horizons: tuple[int, ...]


EARLY = Effort(6, 0.01, 12, HORIZONS)
# Most of the gain lies here, often in a move that the policy all but rules out and that pays late, in few worlds.
ENDGAME = Effort(16, 1e-7, 32, ENDGAME_HORIZONS)


def effort_for(sight: np.ndarray) -> Effort:
    return ENDGAME if is_endgame(sight) else EARLY


class Expert(MoveAgent):
    """A move's merit is the logarithm of the policy's chance for it, plus its mean worth times the trust in that.

    Bids are left to the policy, since searching them gains nothing that can be measured. Solving the last tricks
    with all hands face up does worse than playing them on, since the other seats will not see all hands.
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

    def moves(self, sights: np.ndarray) -> np.ndarray:
        moves = self.policy.moves(sights)
        for row in np.flatnonzero(sights["table"]["phase"] != BID).tolist():
            sight = sights[row : row + 1]
            if len(chances := self._candidates(sight, tuple(moves[row].tolist()))) > 1:
                moves[row] = self._ranked(sight, chances, self._worlds(sight))[0]
        return moves

    def options(self, sight: np.ndarray, count: int) -> list[Candidate]:
        worlds = self._worlds(sight)
        return self.policy.offered(sight, self.ranking(sight, worlds), count, worlds)

    def ranking(self, sight: np.ndarray, worlds: np.ndarray) -> list[Move]:
        """The moves that it tries. The first is the one that it makes."""
        reflex = tuple(self.policy.moves(sight)[0].tolist())
        if sight["table"]["phase"][0] == BID:
            return [reflex]
        return self._ranked(sight, self._candidates(sight, reflex), worlds)

    def compared(self, sight: np.ndarray, made: Move) -> list[Candidate]:
        """Its own move and, if that is another, the one made, with the figures that its hints give them."""
        worlds = self._worlds(sight)
        chances = self.policy.chances_of(sight, [self.ranking(sight, worlds)[0], made])
        return appraised(self.policy.network, sight, chances, worlds)

    def _worlds(self, sight: np.ndarray) -> np.ndarray:
        return guess_worlds(sight, self.worlds, sight_luck(sight, self._seed), self.policy.network)

    def merits(self, sights: np.ndarray) -> list[dict[Move, float]]:
        """Each sight's candidates, tried in all worlds. Many sights share a batch, which suits a GPU."""
        network, priors, trials = self.policy.network, [], []
        for sight, reflex in zip(sights[:, None], self.policy.moves(sights).tolist(), strict=True):
            priors.append(chances := self._candidates(sight, tuple(reflex)))
            trials.append(Trial(sight, list(chances), self._worlds(sight), effort_for(sight).horizons))
        step = max(1, BATCH_TABLES // (self.worlds * ENDGAME.candidates))
        found = [
            each
            for start in range(0, len(trials), step)
            for each in play_out_all(network, trials[start : start + step])
        ]
        merits = [
            np.log(list(prior.values())) + TRUST * each[:, :, WORTH].sum(axis=1)
            for prior, each in zip(priors, found, strict=True)
        ]
        return [dict(zip(prior, each.tolist(), strict=True)) for prior, each in zip(priors, merits, strict=True)]

    def other_moves(self, sight: np.ndarray) -> Iterable[Move]:
        return self.policy.other_moves(sight)

    def guesses(self, sight: np.ndarray, count: int) -> np.ndarray:
        return self.policy.guesses(sight, count)

    def _candidates(self, sight: np.ndarray, reflex: Move) -> dict[Move, float]:
        effort = effort_for(sight)
        least = effort.least_chance if sight["table"]["phase"][0] == PLAY else 0  # no one burial is likely
        chances = likeliest_moves(self.policy.scores, sight, least / 4, is_decent=True)
        if reflex not in chances:
            chances |= likeliest_moves(self.policy.scores, sight, only=reflex)
        likely = [move for move, chance in chances.items() if chance > least]
        return {move: chances[move] for move in list(dict.fromkeys([reflex, *likely]))[: effort.candidates]}

    def _ranked(self, sight: np.ndarray, chances: dict[Move, float], worlds: np.ndarray) -> list[Move]:
        """Best first. A move that clearly trails is dropped."""
        network, moves, effort = self.policy.network, list(chances), effort_for(sight)
        prior, trust = np.log(list(chances.values())), TRUST * len(worlds)
        worths, racing, used = np.zeros((len(moves), len(worlds))), np.arange(len(moves)), 0
        dropped: list[int] = []
        while used < len(worlds) and len(racing) > 1:
            start, used = used, min(len(worlds), max(effort.first_round, 2 * used))
            tried = play_out(network, sight, [moves[each] for each in racing], worlds[start:used], effort.horizons)
            worths[racing, start:used] = tried[:, :, WORTH]
            merits = prior[racing, None] + trust * worths[racing, :used]
            order = np.argsort(-merits.mean(axis=1), kind="stable")
            racing, gaps = racing[order], merits[order[0]] - merits[order]
            out = gaps.mean(axis=1) > DOUBT * gaps.std(axis=1) * np.sqrt(1 / used - 1 / len(worlds))
            dropped[:0], racing = racing[out].tolist(), racing[~out]
        return [moves[each] for each in (*racing.tolist(), *dropped)]
