"""How much work a search does at each stage of a deal. `Budget.java` is a port."""

from typing import NamedTuple

import numpy as np

from ...env.terms import BID, BURY
from ...env.worlds.sampling import card_counts

TO_END = 25  # as a horizon


class Budget(NamedTuple):
    """The work for one position."""

    max_candidates: int
    min_chance: float  # a move is tried only if the policy gives it more
    horizons: tuple[int, ...]  # a playout's value is the mean of its values after so many tricks, this one included
    is_endgame: bool = False


# Searching bids gains nothing that can be measured. The critic sees the hands as they will be, so a hint for a bid
# needs no playing on.
BIDDING = Budget(1, 1, (0,))
BURYING = Budget(4, 0, (2,))  # there are so many burials that each one's chance is small
# By the most cards in hand. Four fifths of the gain lie in the endgame, often in a move that the policy all but rules
# out, and that pays late.
PLAYING = {
    4: Budget(16, 1e-7, (TO_END,), True),
    8: Budget(16, 1e-7, (2, TO_END), True),
    14: Budget(9, 1e-7, (2, 4), True),
    25: Budget(6, 1e-3, (2,)),
}


def budgets_for(sights: np.ndarray) -> list[Budget]:
    phases, sizes = sights["table"]["phase"].tolist(), card_counts(sights["hand"]).sum(axis=1).tolist()
    return [
        {BID: BIDDING, BURY: BURYING}.get(phase) or next(PLAYING[most] for most in PLAYING if cards <= most)
        for phase, cards in zip(phases, sizes, strict=True)
    ]
