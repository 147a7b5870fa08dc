"""What is counted in the deals between two teams, and the results that follow from it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from ..env.deals import Deals
from ..env.terms import MAX_BIDS
from . import intervals
from .intervals import Estimate

# For each deck or pair of matches, the first team's sums over both plays. A cut-off match is half a win.
UNIT = np.dtype(
    [("wins", np.float32)] + [(name, np.int16) for name in ("score", "defended", "held", "attacked", "broke")]
)
# For each team, sums over all deals.
TOTALS = np.dtype(
    [
        (name, np.float64)
        for name in (
            *("points", "kitties", "kitty_points", "bids", "trumps_named", "failed_throws"),
            *("moves", "seconds", "replaced"),
        )
    ]
)


@dataclass
class Tally:
    """Counts for some decks. Team 0 is the first of the two, wherever it sat."""

    units: np.ndarray
    totals: np.ndarray = field(default_factory=lambda: np.zeros(2, TOTALS))
    alike: bool = False  # both plays of every deck went the same, card for card
    cut_off: int = 0  # matches that nobody won
    fault: str = ""  # why the first replaced move was replaced

    @staticmethod
    def empty(units: int) -> Tally:
        return Tally(np.zeros(units, UNIT))

    @staticmethod
    def joined(parts: Sequence[Tally]) -> Tally:
        totals = np.sum([part.totals.view(np.float64) for part in parts], axis=0).view(TOTALS)
        return Tally(
            np.concatenate([part.units for part in parts]),
            totals,
            all(part.alike for part in parts),
            sum(part.cut_off for part in parts),
            next((part.fault for part in parts if part.fault), ""),
        )

    def count(self, deals: Deals, rows: np.ndarray, side: int) -> np.ndarray:
        """Enter finished deals under the units `rows`, and return the first team's scores. It sat at seat `side`."""
        table, units = deals.table, self.units
        scores = deals.scores(np.arange(len(deals)))[:, side]
        defending = table["dealer"] % 2 == side
        units["defended"][rows] += defending
        units["held"][rows] += defending & (scores > 0)
        units["attacked"][rows] += ~defending
        units["broke"][rows] += ~defending & (scores > 0)
        was_bid = np.arange(MAX_BIDS) < table["bids"][:, None]
        leaders = table["play_seats"][:, ::4]
        for team, totals in enumerate(self.totals):
            parity = (side + team) % 2
            attacking = table["dealer"] % 2 != parity
            totals["points"] += table["points"][attacking].sum()
            totals["kitties"] += (attacking & (table["winner"] % 2 == parity)).sum()
            totals["kitty_points"] += table["kitty_points"][attacking].sum()
            totals["bids"] += (was_bid & (table["bid_seats"] % 2 == parity)).sum()
            totals["trumps_named"] += ((table["bids"] > 0) & (table["bidder"] % 2 == parity)).sum()
            totals["failed_throws"] += ((table["failed_throws"][:, :, 0] != 0) & (leaders % 2 == parity)).sum()
        return scores

    @property
    def deals(self) -> int:
        return int(self.units["defended"].sum() + self.units["attacked"].sum())

    @property
    def wins(self) -> np.ndarray:
        """The first team's share of the wins in each unit."""
        return self.units["wins"].astype(np.float64) / 2

    def estimates(self, anytime_risk: float | None = None) -> tuple[Estimate, Estimate]:
        """The first team's win rate and mean score. With a risk, the intervals hold under repeated looks."""
        if self.alike:
            return Estimate(0.5, 0.0), Estimate(0.0, 0.0)
        interval = partial(intervals.anytime, risk=anytime_risk) if anytime_risk else intervals.fixed
        return interval(self.wins, intervals.WIN_RATE), interval(self.units["score"] / 2, intervals.SCORE)

    def roles(self, team: int) -> np.ndarray:
        """A team's deals defended, those of them won, deals attacked and those of them won: `[4, units]`."""
        defended, held, attacked, broke = (self.units[name] for name in ("defended", "held", "attacked", "broke"))
        mine = (attacked, attacked - broke, defended, defended - held) if team else (defended, held, attacked, broke)
        return np.array(mine, np.int64)
