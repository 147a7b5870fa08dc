"""What is counted in the deals between two teams, and the results that follow from it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from ..env.deals import Deals
from ..env.terms import MAX_BIDS
from . import intervals
from .intervals import Estimate

# A *unit* is a deck or a pair of matches. These are its sums over both plays. `wins` and `score` are the first team's,
# and a match that is cut off is half a win. `deals` and `deals_won` are by team, and then defending or attacking.
UNIT = np.dtype(
    [("wins", np.float32), ("score", np.int16), ("deals", np.int16, (2, 2)), ("deals_won", np.int16, (2, 2))]
)


class Tally:
    """Counts for some units. Team 0 is the first of the two, wherever it sat."""

    def __init__(self, units: np.ndarray) -> None:
        self.units = units
        self.totals: list[Any] = [Counter(), Counter()]  # for each team, sums over all deals
        self.alike = False  # both plays of every deck went the same, card for card
        self.fault = ""  # why the first replaced move was replaced

    @staticmethod
    def joined(parts: Sequence[Tally]) -> Tally:
        whole = Tally(np.concatenate([part.units for part in parts]))
        whole.alike = all(part.alike for part in parts)
        for part in parts:
            whole.fault = whole.fault or part.fault
            for team, totals in enumerate(whole.totals):
                totals.update(part.totals[team])
        return whole

    def count(self, deals: Deals, units: Sequence[int], side: int) -> None:
        """Enter finished deals, each under its unit. The first team sat at seat `side`."""
        table, scores = deals.table, deals.scores(np.arange(len(deals)))
        was_bid = np.arange(MAX_BIDS) < table["bids"][:, None]
        for team, totals in enumerate(self.totals):
            seat = (side + team) % 2
            attacking = table["dealer"] % 2 != seat
            place = units, team, attacking.astype(int)
            self.units["deals"][place] += 1
            self.units["deals_won"][place] += scores[:, seat] > 0
            totals.update(
                points=table["points"][attacking].sum(),
                kitties=(attacking & (table["winner"] % 2 == seat)).sum(),
                kitty_points=table["kitty_points"][attacking].sum(),
                bids=(was_bid & (table["bid_seats"] % 2 == seat)).sum(),
                trumps_named=((table["bids"] > 0) & (table["bidder"] % 2 == seat)).sum(),
                failed_throws=(
                    (table["failed_throws"][:, :, 0] != 0) & (table["play_seats"][:, ::4] % 2 == seat)
                ).sum(),
            )

    @property
    def deals(self) -> int:
        return int(self.units["deals"][:, 0].sum())

    @property
    def wins(self) -> np.ndarray:
        """The first team's win rate in each unit."""
        return self.units["wins"].astype(np.float64) / 2

    def estimates(self, anytime_risk: float | None = None) -> tuple[Estimate, Estimate]:
        """The first team's win rate and mean score. With a risk, the intervals hold under repeated looks."""
        if self.alike:
            return Estimate(0.5, 0.0), Estimate(0.0, 0.0)
        interval = partial(intervals.anytime, risk=anytime_risk) if anytime_risk else intervals.fixed
        return interval(self.wins, intervals.WIN_RATE), interval(self.units["score"] / 2, intervals.SCORE)
