"""Worlds of a partial view, in which some cards went in tricks that the seat does not remember."""

from functools import reduce
from typing import Any

import numpy as np

from ..engine.bits import Cards, minus, plus_card
from ..engine.state import KITTY, NO_TRUMP
from ..sights import bit_rows

# How much likelier a card is to be in a hand still, by its step. Measured in self-play, in mid-deal.
SIDE_STAYS = np.array([0.5, 0.6, 0.8, 0.9, 0.8, 0.9, 0.9, 1.0, 0.9, 1.1, 0.9, 0.8])
TRUMP_STAYS = np.array([0.7, 0.8, 1.0, 1.5, 1.2, 1.5, 1.7, 1.3, 1.8, 1.9, 1.5, 1.5, 1.2, 1.5, 1.7, 1.3, 1.6, 2.3])


def lacks_plays(table: np.void) -> bool:
    """Whether the history leaves out some tricks. Their cards may all be known, but not who played them."""
    return table["forgotten"].any() or bit_rows(table["played"]).sum() > table["play_ends"].max()


def staying_weights(table: np.void) -> np.ndarray:
    """How likely each card is to be still in a hand, as weights in a belief's layout, `[4, 54]`."""
    fourth = SIDE_STAYS if table["trump"] == NO_TRUMP else TRUMP_STAYS[:12]
    stays = np.concatenate([np.tile(SIDE_STAYS, 3), fourth, TRUMP_STAYS[12:]])
    return np.vstack([np.tile(stays, (3, 1)), np.ones_like(stays)])


def kitty_among(rest: np.ndarray, buried: np.ndarray, rng: np.random.Generator) -> Cards:
    """A kitty from `rest`, the cards in no hand: the ones known to be `buried`, and random others to make eight."""
    left = slots_in(minus(Cards(*rest), Cards(*buried)))
    return with_slots(buried, rng.permutation(left)[: KITTY - len(slots_in(buried))])


def slots_in(cards: Any) -> np.ndarray:
    """The slot of each copy in a `CARDS` field, lowest first."""
    return np.sort(np.nonzero(bit_rows(cards))[1])


def with_slots(cards: np.ndarray, slots: np.ndarray) -> Cards:
    return reduce(plus_card, slots.tolist(), Cards(*cards.tolist()))


def enter_as_played(table: np.void, slots: np.ndarray) -> None:
    """Enter forgotten cards as played. Nobody knows who played them, so they are shared out round the seats."""
    forgotten, seat = table["forgotten"], 0
    for slot in slots[:, None]:
        seat = max(range(seat + 1, seat + 5), key=lambda each: forgotten[each % 4]) % 4
        table["played"][seat] = with_slots(table["played"][seat], slot)
        forgotten[seat] -= 1


def remember_rest(deal: np.void) -> None:
    """Enter as played each card that is in no hand, not buried and not yet known to be played."""
    table = deal["now"]["table"]
    placed = bit_rows(np.vstack([deal["hands"], table["played"], deal["buried"]])).sum(axis=(0, 1))[:-1]
    enter_as_played(table, np.repeat(np.arange(len(placed)), 2 - placed))
