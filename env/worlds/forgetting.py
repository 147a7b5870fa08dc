"""Worlds of a partial view, in which some cards went in tricks that the seat does not remember."""

from __future__ import annotations

import numpy as np

from ..engine.state import KITTY, NO_TRUMP
from ..sights import bit_rows

# How much likelier a card is to be in a hand still, by its step. Measured in self-play, in mid-deal.
SIDE_STAYS = np.array([0.5, 0.6, 0.8, 0.9, 0.8, 0.9, 0.9, 1.0, 0.9, 1.1, 0.9, 0.8])
TRUMP_STAYS = np.array([0.7, 0.8, 1.0, 1.5, 1.2, 1.5, 1.7, 1.3, 1.8, 1.9, 1.5, 1.5, 1.2, 1.5, 1.7, 1.3, 1.6, 2.3])


def staying_weights(table: np.void) -> np.ndarray:
    """`[4, 54]`, as a belief is."""
    fourth = SIDE_STAYS if table["trump"] == NO_TRUMP else TRUMP_STAYS[:12]
    stays = np.concatenate([np.tile(SIDE_STAYS, 3), fourth, TRUMP_STAYS[12:]])
    return np.vstack([np.tile(stays, (3, 1)), np.ones_like(stays)])


def kitty_among(rest: np.ndarray, buried: np.ndarray, rng: np.random.Generator) -> tuple[int, int]:
    """Of the cards that are in no hand: those that the seat knows to be buried, and others to make eight."""
    left = slots_in(np.array([rest[0] & ~buried[0] | rest[1] & ~buried[1], rest[1] & ~buried[0]]))
    return with_slots(buried, rng.permutation(left)[: KITTY - len(slots_in(buried))])


def slots_in(cards: np.ndarray) -> np.ndarray:
    """One for each copy, lowest first."""
    return np.sort(np.nonzero(bit_rows(cards))[1])


def with_slots(cards: np.ndarray, slots: np.ndarray) -> tuple[int, int]:
    one, two = cards.tolist()
    for slot in slots.tolist():
        one, two = one | 1 << slot, two | one & 1 << slot
    return one, two


def enter_as_played(table: np.void, slots: np.ndarray) -> None:
    """Who played them is not known, so they go round the seats, as the cards of a trick do."""
    forgotten, seat = table["forgotten"], 0
    for slot in slots[:, None]:
        seat = max(range(seat + 1, seat + 5), key=lambda each: forgotten[each % 4]) % 4
        table["played"][seat] = with_slots(table["played"][seat], slot)
        forgotten[seat] -= 1


def remember_rest(deal: np.void) -> None:
    """Whatever is in no hand, not buried and not known to be played, went in the forgotten tricks."""
    table = deal["now"]["table"]
    placed = bit_rows(np.vstack([deal["hands"], table["played"], deal["buried"]])).sum(axis=(0, 1))[:-1]
    enter_as_played(table, np.repeat(np.arange(len(placed)), 2 - placed))
