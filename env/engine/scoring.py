"""Scoring: from the attackers' points to the score. Each function also takes NumPy arrays.

A *band* is a stretch of points that no option scores differently: 0 for none, and then one for each 20.
"""

from typing import Any

import numpy as np

from .jit import rule
from .options import OPTIONS

TARGET = 80  # the attackers win with this many points
SCORE_STEPS = np.array([int(step) for step in OPTIONS["score_step"].choices])  # by the option's code
USUAL_STEP, BAND = int(SCORE_STEPS[0]), int(SCORE_STEPS.min())
BANDS = 14  # the last takes in all from 240 up
BAND_POINTS = np.array([0, 5, *range(BAND, (BANDS - 1) * BAND, BAND)])  # where each starts


@rule
def defenders_score(points: Any, step: Any) -> Any:
    return (TARGET - 1 - points * (points > 0)) // step + (points < TARGET) + (points <= 0)


@rule
def band_of(points: Any) -> Any:
    return (np.minimum(np.maximum(points, 0), (BANDS - 2) * BAND) + BAND * (points > 0)) // BAND


# By the code of `score_step` and the band: the defenders' score, and its worth outside a match. Winning comes first.
BAND_SCORES = defenders_score(BAND_POINTS, SCORE_STEPS[:, None])
SINGLE_DEAL = np.sign(BAND_SCORES) + 0.3 * BAND_SCORES * SCORE_STEPS[:, None] / USUAL_STEP
