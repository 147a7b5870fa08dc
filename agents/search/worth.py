"""What a deal's result, or a network's prediction of it, is worth to a seat. `Worth.java` is a port.

A *value estimate* is three numbers: the chance of winning the deal, the score, and the worth. In a match, the worth
follows the chance of winning the match. The search and training's rewards both take their figures from here.
"""

import numpy as np

from ...env.standing import TYPICAL
from ...env.terms import BAND_SCORES, NONE, SCORE_STEPS, SINGLE_DEAL, TARGET, band_of, defenders_score
from ..evaluators.base import SCORES

WIN, SCORE, WORTH = range(3)
NARROW_WINS = SINGLE_DEAL[:, band_of(TARGET - 1)]  # the worth of a score of 1, by the code of `score_step`


def _band_chances(lowest: int) -> np.ndarray:
    """How each of the defenders' `SCORES` divides among the bands, once the attackers have reached band `lowest`."""
    scores = BAND_SCORES[0]
    chances = (SCORES.clip(max=scores[0])[:, None] == scores) * TYPICAL
    chances[:, :lowest] *= scores[:lowest] != scores[lowest]
    return chances / chances.sum(axis=1, keepdims=True)


BAND_CHANCES = np.array([_band_chances(lowest) for lowest in range(len(TYPICAL))])


def worth_of_bands(tables: np.ndarray) -> np.ndarray:
    """`[n, 2, bands]`: each band's worth to the defenders, without a hook and with one."""
    is_single = (tables["attackers_level"] == NONE)[:, None, None]
    return np.where(is_single, SINGLE_DEAL[tables["score_step"], None], tables["worth"])


def may_hook(tables: np.ndarray) -> np.ndarray:
    """Whether a jack hook would change what a deal is worth."""
    return (tables["worth"][:, 0] != tables["worth"][:, 1]).any(axis=1)


def side_of(tables: np.ndarray, seats: np.ndarray | int) -> np.ndarray:
    """1 where the seat defends or there is no dealer yet, and -1 where it attacks."""
    return np.where((tables["dealer"] != NONE) & ((seats - tables["dealer"]) % 2 == 1), -1, 1)


def by_outcome(by_band: np.ndarray, sides: np.ndarray, lowest: np.ndarray | int = 0) -> np.ndarray:
    """Turn the defenders' figure for each band, `[n, bands]`, into a side's figure for each of its `SCORES`."""
    defenders = np.einsum("...sb,...b->...s", BAND_CHANCES[lowest], by_band)
    return np.where(sides[:, None] > 0, defenders, -defenders[:, ::-1])


def expected(tables: np.ndarray, outcomes: np.ndarray, seats: np.ndarray | int) -> np.ndarray:
    """The seats' value estimates from their chances of `SCORES`, which count in steps of 40 under any rules."""
    score, worth = (
        (outcomes * by_outcome(by_band, side_of(tables, seats), band_of(tables["points"]))).sum(axis=1)
        for by_band in (BAND_SCORES[tables["score_step"]], worth_of_bands(tables)[:, 0])
    )
    return np.column_stack([outcomes @ (SCORES > 0), score, worth])


def stakes(tables: np.ndarray, outcomes: np.ndarray, seats: np.ndarray) -> np.ndarray:
    """The standard deviation of each seat's worth, from its chances of `SCORES`. It is about 1.3 in an even deal."""
    worths = by_outcome(worth_of_bands(tables)[:, 0], side_of(tables, seats), band_of(tables["points"]))
    return np.sqrt((outcomes * (worths - (outcomes * worths).sum(axis=1, keepdims=True)) ** 2).sum(axis=1))


def at_end(tables: np.ndarray, seats: np.ndarray | int, with_hook: bool = False) -> np.ndarray:
    """The seats' values in finished deals, in the form of value estimates."""
    rows = np.arange(len(tables))
    score = side_of(tables, seats) * defenders_score(tables["points"], SCORE_STEPS[tables["score_step"]])
    worth = worth_of_bands(tables)[rows, tables["hooked"] * with_hook, band_of(tables["points"])]
    return np.column_stack([score > 0, score, side_of(tables, seats) * worth])
