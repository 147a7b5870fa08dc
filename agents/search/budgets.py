"""How much work a search does at each stage of a deal. `Budget.java` is a port."""

from typing import NamedTuple

import numpy as np

from ...env.terms import BID, BURY
from ...env.worlds.sampling import card_counts

TO_END = 25  # as a horizon


class Budget(NamedTuple):
    """The work for one position."""

    max_candidates: int
    min_chance: float  # a move is tried only if the policy gives it as much
    horizons: tuple[int, ...]  # a playout's value is the mean of its values after so many tricks, this one included
    is_endgame: bool = False  # a playout goes on to the end if a jack hook may matter
    by_policy: bool = False  # the policy itself plays on, which costs more, and so gets half of the worlds


# Searching bids gains nothing that can be measured. The critic sees the hands as they will be, so a hint for a bid
# needs no playing on.
BIDDING = Budget(1, np.inf, (0,))
BURYING = Budget(4, 0, (2,))  # there are so many burials that each one's chance is small
# By the most cards in hand. Most of the gain lies in the endgame, often in a move that the policy all but rules out.
# In the last tricks, the playout policy would find only two thirds of it.
LAST_TRICKS = Budget(6, 0, (TO_END,), is_endgame=True, by_policy=True)
QUICK = {8: LAST_TRICKS, 14: Budget(9, 0, (2,), is_endgame=True), 25: Budget(6, 1e-6, (2,))}
THOROUGH = {8: LAST_TRICKS, 14: Budget(12, 0, (2, 4, 6), is_endgame=True), 25: Budget(6, 1e-6, (2, 4))}
THOROUGH_WORLDS = 256  # from here on, looking further ahead gains more than worlds do


def budgets_for(sights: np.ndarray, worlds: int) -> list[Budget]:
    phases, sizes = sights["table"]["phase"].tolist(), card_counts(sights["hand"]).sum(axis=1).tolist()
    playing = THOROUGH if worlds >= THOROUGH_WORLDS else QUICK
    return [
        {BID: BIDDING, BURY: BURYING}.get(phase) or next(playing[most] for most in playing if cards <= most)
        for phase, cards in zip(phases, sizes, strict=True)
    ]
