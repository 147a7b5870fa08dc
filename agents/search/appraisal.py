"""The figures by which hints are ranked and shown. `Appraisal.java` is a port."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from ...env.names import Move
from .worth import SCORE, WIN, WORTH

# Two figures are tied if they are within so many standard errors, or within half a point of the win chance.
TIE_ERRORS = 2.0
TIE_GAPS = {WIN: 0.005, WORTH: 0.013}


class Candidate(NamedTuple):
    """A move, the policy's chance for it, and the means of its playouts. A figure that is not known is NaN."""

    move: Move
    chance: float = np.nan
    win_chance: float = np.nan
    score: float = np.nan
    worth: float = np.nan
    this_trick_share: float = np.nan
    net_points: float = np.nan
    last_trick_share: float = np.nan

    def ties(self, other: "Candidate") -> bool:
        return self.win_chance == other.win_chance and self.worth == other.worth

    def beats(self, other: "Candidate") -> bool:
        """Whether one figure is higher, and neither is lower."""
        return self.win_chance >= other.win_chance and self.worth >= other.worth and not self.ties(other)


def appraised(chances: Mapping[Move, float], results: np.ndarray) -> list[Candidate]:
    """Give each move the means of its playouts, `[moves, worlds, 6]`. The first move is the agent's own.

    A figure that cannot be told from the first move's is replaced by that, so that noise ranks no move above it.
    """
    means, errors = results.mean(axis=1), (results - results[0]).std(axis=1) / np.sqrt(results.shape[1])
    same_win, same_worth = (
        np.abs(means - means[0])[:, figure] <= np.maximum(TIE_ERRORS * errors[:, figure], gap)
        for figure, gap in TIE_GAPS.items()
    )
    means[same_win, WIN] = means[0, WIN]
    means[same_worth, SCORE : WORTH + 1] = means[0, SCORE : WORTH + 1]
    means[same_win & same_worth] = means[0]
    means[:, WIN] = means[:, WIN].clip(0, 1)
    return list(map(Candidate, chances, chances.values(), *means.T.tolist()))


def by_figures(candidates: Iterable[Candidate]) -> list[Candidate]:
    """The highest chance of winning first, and then the highest worth. Ties, and moves with no figures, keep order."""
    return sorted(candidates, key=lambda each: (each.win_chance, each.worth), reverse=True)
