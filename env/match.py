"""A match: deal after deal, until a team goes past the last level."""

from dataclasses import dataclass, field

import numpy as np

from ..errors import InputError
from .engine.cards import RANK_NAMES
from .engine.scoring import TARGET
from .rules import Rules
from .setups import Setup
from .standing import LEVELS, levels_after

MAX_DEALS = 200  # where a match is cut off, unless the caller says otherwise


@dataclass
class Match:
    """The standing of a match. Team 0 is seats 0 and 2; team 1 is seats 1 and 3."""

    rules: Rules
    levels: list[str] = field(default_factory=lambda: ["2", "2"])
    dealer: int | None = None  # of the next deal; None before the first
    deals: int = 0
    winner: int | None = None  # the team that went past the last level

    @staticmethod
    def starting_with(rules: Rules, setup: Setup) -> "Match":
        """The match whose next deal is this one."""
        levels = [setup.level, setup.attackers_level or setup.level]
        if setup.dealer is None and levels[0] != levels[1]:
            raise InputError("a first deal has both teams at one level; give a dealer, or leave out attackers_level")
        return Match(rules, levels[::-1] if (setup.dealer or 0) % 2 else levels, setup.dealer)

    def goes_on(self, max_deals: int) -> bool:
        return self.winner is None and self.deals < max_deals

    def next_setup(self, rng: np.random.Generator) -> Setup:
        """The next deal, with a random deck."""
        return self.dealt_from(Setup.shuffled(rng))

    def dealt_from(self, shuffled: Setup) -> Setup:
        """The next deal, with a random setup's deck and, if there is no dealer yet, its first seat."""
        defenders, first = (self.dealer or 0) % 2, shuffled.first if self.dealer is None else self.dealer
        return Setup(shuffled.deck, self.levels[defenders], first, self.dealer, self.levels[1 - defenders])

    def record(self, dealer: int, points: int, hooked: bool = False) -> None:
        """Enter a finished deal: its dealer, the attackers' points, and whether they hooked."""
        teams = dealer % 2, 1 - dealer % 2
        defenders, attackers = (RANK_NAMES.index(self.levels[team]) for team in teams)
        self.dealer = (dealer + (2 if points < TARGET else 1)) % 4
        self.deals += 1
        for team, level in zip(teams, levels_after(self.rules, defenders, attackers, points, hooked), strict=True):
            if level == LEVELS:
                self.winner = team
            else:
                self.levels[team] = RANK_NAMES[level]

    def record_table(self, table: np.void) -> None:
        """Enter a finished deal from its `TABLE` record."""
        self.record(int(table["dealer"]), int(table["points"]), bool(table["hooked"]))

    def rewards(self) -> list[int]:
        """Each seat's +1 or -1 once the match is won; else zeros."""
        return [0 if self.winner is None else 1 if seat % 2 == self.winner else -1 for seat in range(4)]
