"""A policy's likeliest whole moves. `Candidates.java` is a port."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np

from ...env.names import Move
from ...env.sights import actions_towards, bit_rows, pick, take
from ..evaluators.base import softmax
from ..manners import decent_actions

BEAM = 32  # half-built moves that are followed at each length


def likeliest_moves(
    score: Callable[[np.ndarray], np.ndarray],
    sight: np.ndarray,
    min_chance: float = 0.0,
    only: Move | None = None,
    is_decent: bool = False,
) -> dict[Move, float]:
    """Find legal moves by a beam search.

    Args:
        score: Gives the policy's logits for an array of sights.
        sight: An array of one sight.
        min_chance: A half-built move with a lower chance is not followed. The default is 0.
        only: The one move to look for. By default any will do.
        is_decent: Whether to leave out the actions that `decent_actions` forbids. The default is False.

    Returns:
        The moves, likeliest first. Each has the chance that the policy makes it when it samples, summed over the
        orders of its cards. The chance is too low if some order was not followed, as happens in burying.
    """
    finished: dict[Move, float] = defaultdict(float)
    beam, chances = take(sight, np.flatnonzero(sight["allowed"])), np.ones(1)
    while len(beam):
        scores = score(beam)
        reached = chances[:, None] * softmax(scores)
        followed = np.isfinite(scores) & (reached >= min_chance)
        if is_decent:
            followed &= decent_actions(beam)
        if only:
            followed &= bit_rows(actions_towards(beam, np.array([only])))
        rows, actions = np.nonzero(followed)
        longer = take(beam, rows)
        is_whole, moves = pick(longer, actions), list(map(tuple, longer["picked"].tolist()))
        growing: dict[Move, float] = defaultdict(float)
        for move, whole, chance in zip(moves, is_whole, reached[followed].tolist(), strict=True):
            (finished if whole else growing)[move] += chance
        kept = _in_order(growing)[:BEAM]
        beam, chances = take(longer, np.fromiter(map(moves.index, kept), int)), np.array([*map(growing.get, kept)])
    return {move: min(1.0, finished[move]) for move in _in_order(finished)}


def _in_order(chances: dict[Move, float]) -> list[Move]:
    return sorted(chances, key=lambda move: (-chances[move], move))
