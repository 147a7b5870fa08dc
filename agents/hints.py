"""A policy's likeliest whole moves, for a hint button. `Hints.java` in the export searches the same way."""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from ..env.names import Slots
from ..env.sights import pick, take
from .policy import PolicyAgent

BEAM = 32  # half-built moves that are followed at each length

Move = tuple[int, int]


def best_moves(agent: PolicyAgent, sight: np.ndarray, count: int) -> list[tuple[list[str], float]]:
    """Up to `count` legal moves for an array of one sight, likeliest first, each with its chance.

    The chance is that of the policy making the whole move when it samples, summed over the orders of its cards.
    It is exact unless more than `BEAM` half-built moves of one length compete, as in burying; then it is too low.
    """
    finished: dict[Move, float] = defaultdict(float)
    beam, chances = take(sight, np.flatnonzero(sight["allowed"])), np.ones(1)
    while len(beam):
        scores = agent.scores(beam)
        weights = np.exp(scores - scores.max(axis=1, keepdims=True))
        rows, actions = np.nonzero(np.isfinite(scores))
        reached = (chances[:, None] * weights / weights.sum(axis=1, keepdims=True))[rows, actions]
        longer = take(beam, rows)
        whole = pick(longer, actions)
        growing: dict[Move, float] = defaultdict(float)
        row_of: dict[Move, int] = {}
        for row, (one, two) in enumerate(longer["picked"].tolist()):
            (finished if whole[row] else growing)[one, two] += float(reached[row])
            if not whole[row]:
                row_of[one, two] = row
        kept = _likeliest(growing, BEAM)
        beam = take(longer, np.array([row_of[move] for move in kept], np.int64))
        chances = np.array([growing[move] for move in kept])
    slots = Slots(sight[0]["table"])
    return [(slots.names(move), min(1.0, finished[move])) for move in _likeliest(finished, count)]


def _likeliest(chances: dict[Move, float], count: int) -> list[Move]:
    return sorted(chances, key=lambda move: (-chances[move], move))[: max(0, count)]
