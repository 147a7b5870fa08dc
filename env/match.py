"""A match: deal after deal, until a team goes past A."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from ..errors import InputError
from .engine.cards import RANK_NAMES
from .rules import Rules, seat_scores
from .setups import Setup

MAX_DEALS = 200  # where a match is cut off, unless the caller says otherwise


def level_after(rules: Rules, level: str, gain: int, defending: bool) -> str | None:
    """The level that a team reaches with its gain; None once it is past A."""
    if level in rules.must_play and not defending:
        return level
    start = RANK_NAMES.index(level)
    for reached in RANK_NAMES[start + 1 : start + 1 + gain]:
        if reached in rules.must_play:
            return reached
    return RANK_NAMES[start + gain] if start + gain < len(RANK_NAMES) else None


@dataclass
class Match:
    """The standing of a match. Team 0 is seats 0 and 2; team 1 is seats 1 and 3."""

    rules: Rules
    levels: list[str] = field(default_factory=lambda: ["2", "2"])
    dealer: int | None = None  # of the next deal; None before the first
    deals: int = 0
    winner: int | None = None  # the team that went past A

    @staticmethod
    def starting_with(rules: Rules, setup: Setup) -> Match:
        """The match whose next deal is this one."""
        levels = [setup.level, setup.attackers_level or setup.level]
        if setup.dealer is None and levels[0] != levels[1]:
            raise InputError("a first deal has both teams at one level; give a dealer, or leave out attackers_level")
        return Match(rules, levels[::-1] if (setup.dealer or 0) % 2 else levels, setup.dealer)

    def goes_on(self, max_deals: int) -> bool:
        return self.winner is None and self.deals < max_deals

    def next_setup(self, rng: np.random.Generator) -> Setup:
        return self.dealt_from(Setup.shuffled(rng))

    def dealt_from(self, shuffled: Setup) -> Setup:
        """The next deal, with a random setup's deck and, if there is no dealer yet, its first seat."""
        defenders, first = (self.dealer or 0) % 2, shuffled.first if self.dealer is None else self.dealer
        return Setup(shuffled.deck, self.levels[defenders], first, self.dealer, self.levels[1 - defenders])

    def record(self, dealer: int, points: int) -> None:
        """Enter a finished deal: its dealer, and the attackers' points."""
        score = int(seat_scores(np.array(points), np.array(dealer))[dealer])
        defended = score > 0
        self.dealer = (dealer + (2 if defended else 1)) % 4
        self.deals += 1
        team = self.dealer % 2
        level = level_after(self.rules, self.levels[team], score if defended else -score - 1, defended)
        if level is None:
            self.winner = team
        else:
            self.levels[team] = level

    def rewards(self) -> list[int]:
        """Each seat's +1 or -1 once the match is won; else zeros."""
        return [0 if self.winner is None else 1 if seat % 2 == self.winner else -1 for seat in range(4)]
