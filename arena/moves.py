"""A recorded deal's moves, and the places in it where a seat was asked for one."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from ..env.game import PHASES
from ..env.terms import DRAWN
from ..errors import InputError, quoted

NO_SEAT = -1


class Question(NamedTuple):
    """A place in a deal where a seat was asked to move.

    A count of turns would not do, since a record does not tell how often a seat passed.
    """

    seat: int
    ask: str
    after: int  # for a bid, cards drawn plus burials made; for a burial, those before it; for a play, plays made

    @staticmethod
    def at(sight: np.void) -> Question:
        table = sight["table"]
        ask, taken = PHASES[table["phase"]], int(table["reburials"])
        after = {"bid": table["dealt"] + table["is_buried"] + taken, "bury": taken}.get(ask, table["plays"])
        return Question(int(sight["seat"]), ask, int(after))

    @staticmethod
    def read(given: Any) -> Question:
        match given:
            case [int(seat), "bid" | "bury" | "play" as ask, int(after)]:
                return Question(seat, ask, after)
        raise InputError(f'"replaced" must hold entries like [2, "play", 14], not {quoted(given)}')


class Move(NamedTuple):
    """One whole move. A record holds no passes: every chance to bid that has no bid was passed."""

    phase: str  # "bid", "bury" or "play"
    seat: int  # a replay always gives it; in `Record.moves`, a burial has `NO_SEAT`
    cards: list[str]  # of a failed throw, the whole attempt
    led: list[str] | None = None  # of a failed throw, the part that was led
    dealt: int | None = DRAWN  # cards drawn when the move was made; None if a record does not say
    replaced: bool = False  # the referee made it in the player's place, or its moment is made up
