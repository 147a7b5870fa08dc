"""A policy's likeliest whole moves. `Candidates.java` in the export searches the same way."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable

import numpy as np

from ...env.names import Move
from ...env.sights import actions_towards, bit_rows, pick, take
from ..manners import decent_actions

BEAM = 32  # half-built moves that are followed at each length


def likeliest_moves(
    score: Callable[[np.ndarray], np.ndarray],
    sight: np.ndarray,
    least: float = 0.0,
    only: Move | None = None,
    is_decent: bool = False,
) -> dict[Move, float]:
    """Legal moves for an array of one sight, likeliest first, each with its chance. `score` gives logits for sights.

    The chance is that of the policy making the whole move when it samples, summed over the orders of its cards.
    It is exact unless more than `BEAM` half-built moves of one length compete, as in burying, or a way to it has
    less than `least` or, with `is_decent`, bad manners; then it is too low.
    """
    finished: dict[Move, float] = defaultdict(float)
    beam, chances = take(sight, np.flatnonzero(sight["allowed"])), np.ones(1)
    while len(beam):
        scores = score(beam)
        weights = np.exp(scores - scores.max(axis=1, keepdims=True))
        reached = chances[:, None] * weights / weights.sum(axis=1, keepdims=True)
        followed = np.isfinite(scores) & (reached >= least) & (decent_actions(beam) if is_decent else True)
        rows, actions = np.nonzero(followed & bit_rows(actions_towards(beam, np.array([only]))) if only else followed)
        longer = take(beam, rows)
        whole = pick(longer, actions).tolist()
        growing: dict[Move, float] = defaultdict(float)
        row_of: dict[Move, int] = {}
        for row, ((one, two), chance) in enumerate(
            zip(longer["picked"].tolist(), reached[rows, actions].tolist(), strict=True)
        ):
            (finished if whole[row] else growing)[one, two] += chance
            if not whole[row]:
                row_of[one, two] = row
        kept = _in_order(growing)[:BEAM]
        beam = take(longer, np.array([row_of[move] for move in kept], np.int64))
        chances = np.array([growing[move] for move in kept])
    return {move: min(1.0, finished[move]) for move in _in_order(finished)}


def _in_order(chances: dict[Move, float]) -> list[Move]:
    return sorted(chances, key=lambda move: (-chances[move], move))
