"""Keeps a bot that may have a memory from ever seeing two hands of one deck."""

from collections.abc import Sequence

import numpy as np

from .base import MoveAgent


class BySeat(MoveAgent):
    """Gives each seat a twin of an agent. The agent itself never plays.

    A deck that is played twice needs a new `BySeat`, or `forget`, in between.
    """

    remembers = True

    def __init__(self, agent: MoveAgent) -> None:
        super().__init__(agent.name, agent.version, agent.trained_rules)
        self.batch, self.outside, self.follows_deals = agent.batch, agent.outside, agent.follows_deals
        self._agent, self._twins = agent, [agent.twin() for _ in range(4)]

    def twin(self) -> MoveAgent:
        return self._agent.twin()

    def seed(self, seed: int | Sequence[int] | None) -> None:
        super().seed(seed)
        for twin in self._twins:
            twin.seed(int(self.rng.integers(2**63)))

    def moves(self, sights: np.ndarray) -> np.ndarray:
        moves = np.empty((len(sights), 2), np.int64)
        for row, seat in enumerate(sights["seat"].tolist()):
            twin = self._twins[seat]
            twin.rng, replaced = self.rng, twin.replaced
            moves[row] = twin.moves(sights[row : row + 1])[0]
            self.replaced += twin.replaced - replaced
        return moves

    def forget(self) -> None:
        self.close()
        self._twins = [self.twin() for _ in self._twins]

    def close(self) -> None:
        for twin in self._twins:
            twin.close()
