"""What training rewards. Each figure is for seats 0 and 2, unless it says otherwise."""

from __future__ import annotations

import numpy as np

from ..agents.evaluators.base import SCORES
from ..agents.search.worth import SHARES, WORTH, final
from ..env.standing import seat_scores
from ..env.terms import BAND_SCORES, NONE, SINGLE_DEAL, USUAL_STEP, defenders_score
from .config import Config


class Rewards:
    """A single deal gives its score and the bonus for winning. One in a match gives its worth, on the same scale."""

    def __init__(self, config: Config, shapes_points: bool) -> None:
        self._win_bonus, self._point_bonus = config.win_bonus, config.point_bonus
        self._shaping = config.point_shaping * shapes_points
        self._for_worth = (1 + config.win_bonus) / SINGLE_DEAL[0, BAND_SCORES[0] == 1][0]

    def _of_scores(self, scores: np.ndarray) -> np.ndarray:
        return scores + self._win_bonus * np.sign(scores)

    def of_points(self, tables: np.ndarray) -> np.ndarray:
        """All that the attackers' points have given so far. The shaping is taken back at the end."""
        return -_side(tables) * tables["points"] * ((self._shaping + self._point_bonus) / USUAL_STEP)

    def of_outcomes(self, tables: np.ndarray, seats: np.ndarray) -> np.ndarray:
        """For a seat at each table, the reward of each of `SCORES`."""
        in_match = (tables["attackers_level"] != NONE)[:, None]
        if not in_match.any():
            return self._of_scores(SCORES)[None]
        defenders = np.einsum("nb,sb->ns", tables["worth"][:, 0], SHARES[0] * self._for_worth)
        own = np.where(((seats - tables["dealer"]) % 2 == 0)[:, None], defenders, -defenders[:, ::-1])
        return np.where(in_match, own, self._of_scores(SCORES))

    def of_results(self, tables: np.ndarray) -> tuple[np.ndarray, ...]:
        """In finished deals: the whole reward, the score, the outcome, and the reward that the outcome accounts for."""
        score, outcome = seat_scores(tables)[:, 0], _side(tables) * defenders_score(tables["points"], USUAL_STEP)
        in_match, chosen = tables["attackers_level"] != NONE, outcome.clip(SCORES[0], SCORES[-1])[:, None] == SCORES
        reward = np.where(
            in_match, final(tables, 0, with_hook=True)[:, WORTH] * self._for_worth, self._of_scores(score)
        )
        foreseen = (self.of_outcomes(tables, np.zeros_like(score)) * chosen).sum(axis=1)
        bonus = -_side(tables) * tables["points"] * (self._point_bonus / USUAL_STEP)
        return reward + bonus, score, outcome, np.where(in_match, foreseen, self._of_scores(outcome))


def _side(tables: np.ndarray) -> np.ndarray:
    return 1 - 2 * (tables["dealer"] % 2)
