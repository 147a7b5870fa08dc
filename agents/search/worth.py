"""What a deal's result, or a network's guess at it, means for a seat. `Worth.java` is a port.

A *prospect* is three numbers: the chance of winning the deal, the score, and the worth. In a match, the worth
follows the chance of winning that.
"""

from __future__ import annotations

import numpy as np

from ...env.standing import TYPICAL, seat_scores
from ...env.terms import BAND_SCORES, NONE, SINGLE_DEAL, band_of
from ..evaluators.base import SCORES

WIN, SCORE, WORTH = range(3)


def _shares(lowest: int) -> np.ndarray:
    """How each of the defenders' `SCORES` divides among the bands, once the attackers have reached one."""
    scores = BAND_SCORES[0]
    shares = (SCORES.clip(max=scores[0])[:, None] == scores) * TYPICAL
    shares[:, :lowest] *= scores[:lowest] != scores[lowest]
    return shares / shares.sum(axis=1, keepdims=True)


SHARES = np.array([_shares(lowest) for lowest in range(len(TYPICAL))])


def worth_of_bands(tables: np.ndarray) -> np.ndarray:
    """`[n, 2, bands]`, to the defenders: without a hook, and with one."""
    is_single = (tables["attackers_level"] == NONE)[:, None, None]
    return np.where(is_single, SINGLE_DEAL[tables["score_step"], None], tables["worth"])


def may_hook(table: np.void) -> bool:
    return table["attackers_level"] != NONE and bool((table["worth"][0] != table["worth"][1]).any())


def expected(tables: np.ndarray, outcomes: np.ndarray, seat: np.ndarray | int) -> np.ndarray:
    """A seat's prospects from its chance of each of `SCORES`, which count in steps of 40 whatever the rules."""
    side = _side(tables, seat)
    bands = np.einsum(
        "ns,nsb->nb", np.where(side[:, None] > 0, outcomes, outcomes[:, ::-1]), SHARES[band_of(tables["points"])]
    )
    score, worth = (
        (bands * each).sum(axis=1) for each in (BAND_SCORES[tables["score_step"]], worth_of_bands(tables)[:, 0])
    )
    return np.column_stack([outcomes @ (SCORES > 0), side * score, side * worth])


def final(tables: np.ndarray, seat: np.ndarray | int, with_hook: bool = False) -> np.ndarray:
    """A seat's prospects in finished deals."""
    score = seat_scores(tables)[np.arange(len(tables)), seat]
    worth = worth_of_bands(tables)[np.arange(len(tables)), tables["hooked"] * with_hook, band_of(tables["points"])]
    return np.column_stack([score > 0, score, _side(tables, seat) * worth])


def _side(tables: np.ndarray, seat: np.ndarray | int) -> np.ndarray:
    """1 where the seat defends, or there is no dealer yet, and else -1."""
    return np.where((tables["dealer"] != NONE) & ((seat - tables["dealer"]) % 2 == 1), -1, 1)
