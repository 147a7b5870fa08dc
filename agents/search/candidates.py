"""A policy's likeliest whole moves. `Candidates.java` is a port."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from ...env.names import Move
from ...env.sights import actions_towards, bit_rows, pick, take
from ..evaluators.base import softmax
from ..manners import decent_actions

BEAM = 32  # half-built moves that are followed at each length


def likeliest_moves(
    score: Callable[[np.ndarray], np.ndarray],
    sights: np.ndarray,
    min_chances: Sequence[float] = (),
    only: Sequence[Move] = (),
    is_decent: bool = False,
) -> list[dict[Move, float]]:
    """Find legal moves by a beam search.

    Args:
        score: Gives the policy's logits for an array of sights.
        sights: An array of sights.
        min_chances: For each sight, the least chance at which a half-built move is followed. By default any will do.
        only: For each sight, the one move to look for. By default any will do.
        is_decent: Whether to leave out the actions that `decent_actions` forbids. The default is False.

    Returns:
        Each sight's moves, likeliest first. Each has the chance that the policy makes it when it samples, summed over
        the orders of its cards. The chance is too low if some order was not followed, as happens in burying.
    """
    finished = [defaultdict[Move, float](float) for _ in range(len(sights))]
    owners = np.flatnonzero(sights["allowed"])
    beam, chances = take(sights, owners), np.ones(len(owners))
    while len(beam):
        scores = score(beam)
        reached, followed = chances[:, None] * softmax(scores), np.isfinite(scores)
        if min_chances:
            followed &= reached >= np.array(min_chances)[owners, None]
        if is_decent:
            followed &= decent_actions(beam)
        if only:
            followed &= bit_rows(actions_towards(beam, np.array(only)[owners]))
        rows, actions = np.nonzero(followed)
        longer, owners = take(beam, rows), owners[rows]
        is_whole, moves = pick(longer, actions).tolist(), map(tuple, longer["picked"].tolist())
        growing: dict[int, dict[Move, float]] = defaultdict(lambda: defaultdict(float))
        row_of = {}
        for row, (owner, move, chance) in enumerate(zip(owners.tolist(), moves, reached[followed].tolist())):  # noqa: B905
            (finished if is_whole[row] else growing)[owner][move] += chance
            row_of[owner, move] = row
        kept = {row_of[owner, move]: each[move] for owner, each in growing.items() for move in _in_order(each)[:BEAM]}
        rows, chances = np.fromiter(kept, int), np.fromiter(kept.values(), float)
        beam, owners = take(longer, rows), owners[rows]
    return [{move: min(1.0, each[move]) for move in _in_order(each)} for each in finished]


def _in_order(chances: dict[Move, float]) -> list[Move]:
    return sorted(chances, key=lambda move: (-chances[move], move))
