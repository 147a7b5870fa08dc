"""The one estimate by which moves are ranked and shown. `Appraisal.java` is a port.

It is a move's mean prospect in some worlds, moved by what the policy thinks of the move, just as the search weighs it.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ...env.names import Move
from ..evaluators.base import Evaluator
from .playouts import ENDGAME_HORIZONS, is_endgame, play_out
from .worth import SCORE, WIN, WORTH

TRUST = 3.0  # logits for a unit of mean worth, times the number of worlds
LEAST_CHANCE = 1e-7
PER_WORTH = np.array([1, 2, 2.6]) / 2.6  # how a prospect moves when a narrow loss becomes a narrow win
SURE, SLIGHT = 2.0, 0.013  # moves differ if by so many standard errors, and by this much worth: half a point of chance


class Candidate(NamedTuple):
    move: Move
    chance: float | None = None
    prospect: np.ndarray | None = None  # see `worth.py`
    course: np.ndarray | None = None  # see `playouts.COURSE`
    is_level: bool = False  # it cannot be told from the first, and has the first's prospect


def appraised(
    network: Evaluator, sight: np.ndarray, chances: Mapping[Move, float], worlds: np.ndarray
) -> list[Candidate]:
    """In the order given. Each move's figures depend on it and on the first alone."""
    horizons = ENDGAME_HORIZONS if is_endgame(sight) else ()
    found = play_out(network, sight, list(chances), worlds, horizons, with_course=len(chances) > 1)
    prospects, courses = found[:, :, : WORTH + 1], found[:, :, WORTH + 1 :].mean(axis=1)
    prior = np.log(np.maximum(list(chances.values()), LEAST_CHANCE))
    means = prospects.mean(axis=1) + ((prior - prior[0]) / (TRUST * len(worlds)))[:, None] * PER_WORTH
    error = (prospects[:, :, WORTH] - prospects[0, :, WORTH]).std(axis=1) / np.sqrt(len(worlds))
    is_level = np.abs(means[:, WORTH] - means[0, WORTH]) <= np.maximum(SURE * error, SLIGHT)
    means[is_level], is_level[0] = means[0], False
    means[:, WIN] = means[:, WIN].clip(0, 1)
    return [
        Candidate(*each) for each in zip(chances, chances.values(), means, courses, is_level.tolist(), strict=False)
    ]


def in_order(candidates: list[Candidate]) -> list[Candidate]:
    """The first, and then the others by worth. One that would seem better than the first is left out.

    That is a move that a policy with no search has missed, or one that does worse only for the match.
    """
    first, *others = candidates
    if (best := first.prospect) is None:
        return candidates
    ranked = [(each.prospect, each) for each in others if each.prospect is not None]
    ranked.sort(key=lambda each: -each[0][WORTH])
    return [
        first,
        *(
            each
            for own, each in ranked
            if own[WORTH] <= best[WORTH] and (own[WIN] <= best[WIN] or own[SCORE] <= best[SCORE])
        ),
    ]
