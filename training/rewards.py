"""What training rewards. Each figure is for seats 0 and 2, unless it says otherwise."""

import numpy as np

from ..agents.evaluators.base import SCORES
from ..agents.search.worth import NARROW_WINS, at_end, by_outcome, side_of
from ..env.terms import NONE, USUAL_STEP, defenders_score
from .config import Config

# By the code of `score_step`: what a score of 1 adds to a single deal's worth, against what it adds in steps of 40.
SCORE_WEIGHTS = (NARROW_WINS - 1) / (NARROW_WINS[0] - 1)


class Rewards:
    """A single deal gives its score, in steps of 40 points, and the bonus for winning.

    A deal of a match gives its worth, scaled so that a single deal's narrowest win would get the same either way.
    """

    def __init__(self, config: Config, shapes_points: bool) -> None:
        self._win_bonus, self._point_bonus = config.win_bonus, config.point_bonus
        self._shaping = config.point_shaping * shapes_points
        self._per_worth = (1 + config.win_bonus) / NARROW_WINS[0]

    def _of_scores(self, scores: np.ndarray) -> np.ndarray:
        return scores + self._win_bonus * np.sign(scores)

    def of_points(self, tables: np.ndarray) -> np.ndarray:
        """All that the attackers' points have given so far. The shaping is taken back at the end."""
        return _point_steps(tables) * (self._shaping + self._point_bonus)

    def of_outcomes(self, tables: np.ndarray, seats: np.ndarray | int) -> np.ndarray:
        """For a seat at each table, the reward of each of `SCORES`. One row stands for all if none is in a match."""
        in_match, single = (tables["attackers_level"] != NONE)[:, None], self._of_scores(SCORES[None])
        if not in_match.any():
            return single
        return np.where(in_match, by_outcome(tables["worth"][:, 0], side_of(tables, seats)) * self._per_worth, single)

    def of_results(self, tables: np.ndarray) -> tuple[np.ndarray, ...]:
        """In finished deals: the whole reward, the score, the outcome, and the reward that the outcome explains."""
        _, score, worth = at_end(tables, 0, with_hook=True).T
        outcome = side_of(tables, 0) * defenders_score(tables["points"], USUAL_STEP)
        is_outcome = outcome.clip(SCORES[0], SCORES[-1])[:, None] == SCORES
        reward, explained = np.where(
            tables["attackers_level"] != NONE,
            [worth * self._per_worth, (self.of_outcomes(tables, 0) * is_outcome).sum(axis=1)],
            [self._of_scores(score * SCORE_WEIGHTS[tables["score_step"]]), self._of_scores(outcome)],
        )
        return reward + _point_steps(tables) * self._point_bonus, score, outcome, explained


def _point_steps(tables: np.ndarray) -> np.ndarray:
    """The attackers' points in steps of 40, which count against seats 0 and 2 when they defend."""
    return -side_of(tables, 0) * tables["points"] / USUAL_STEP
