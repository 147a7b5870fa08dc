"""The figures by which hints are ranked and shown. `Appraisal.java` is a port.

They are a move's mean value estimate over some worlds, shifted by the policy's chance for the move as its merit is.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from ...env.names import Move
from ..evaluators.base import Evaluator
from .playouts import SearchRequest, play_out
from .worth import NARROW_WINS, WIN, WORTH

LOGITS_PER_WORTH = 3.0  # the merit of one unit of mean worth, for each world
MIN_CHANCE = 1e-7
# How a playout's figures change per unit of worth, from a narrow loss to a narrow win. Its stats do not change.
PER_WORTH = np.array([1, 2, 2 * NARROW_WINS[0], 0, 0, 0]) / (2 * NARROW_WINS[0])
# Two moves are tied if their worths are within so many standard errors, or within half a point of the win chance.
TIE_ERRORS, TIE_WORTH = 2.0, 0.013


class Candidate(NamedTuple):
    """A move, the policy's chance for it, and the means of its playouts. A figure that is not known is NaN."""

    move: Move
    chance: float = np.nan
    is_tied: bool = False  # it cannot be told from the first candidate, and has the means of that one
    win_chance: float = np.nan
    score: float = np.nan
    worth: float = np.nan
    this_trick_share: float = np.nan
    net_points: float = np.nan
    last_trick_share: float = np.nan


def appraised(
    network: Evaluator,
    sights: np.ndarray,
    chances: Mapping[Move, float],
    worlds_for: Callable[[np.ndarray], np.ndarray],
    contenders: int = 1,
) -> list[Candidate]:
    """Give each move its figures, which depend only on that move and on the first.

    Args:
        network: The policy that plays on.
        sights: One sight, or several that the seat cannot tell apart. Their worlds are pooled.
        chances: The moves, with the policy's chances for them.
        worlds_for: Gives the worlds for an array of one sight.
        contenders: The best of the first so many moves is put first. By default the order stays as it is.
    """
    requests = [SearchRequest(sight, list(chances), worlds_for(sight)) for sight in sights[:, None]]
    found = np.hstack(play_out(network, requests, to_last_trick=len(chances) > 1))
    means, worths, worlds = found.mean(axis=1), found[:, :, WORTH], found.shape[1]
    priors = np.log(np.maximum(list(chances.values()), MIN_CHANCE)) / (LOGITS_PER_WORTH * worlds)
    first = (means[:, WORTH] + priors)[:contenders].argmax()
    means += np.outer(priors - priors[first], PER_WORTH)
    errors = (worths - worths[first]).std(axis=1) / np.sqrt(worlds)
    is_tied = np.abs(means - means[first])[:, WORTH] <= np.maximum(TIE_ERRORS * errors, TIE_WORTH)
    means[is_tied], is_tied[first] = means[first], False
    means[:, WIN] = means[:, WIN].clip(0, 1)
    candidates = list(map(Candidate, chances, chances.values(), is_tied.tolist(), *means.T.tolist()))
    return [candidates.pop(first), *candidates]


def in_order(first: Candidate, *others: Candidate) -> list[Candidate]:
    """The first move, and then the others by worth. One that would seem better than the first is left out.

    Such a move is one that a policy with no search has missed, or one that does worse only for the match.
    """
    worse = [
        each
        for each in others
        if each.worth <= first.worth and (each.win_chance <= first.win_chance or each.score <= first.score)
    ]
    return [first, *sorted(worse, key=lambda each: -each.worth)]
