"""What several groups say of all five suits at once."""

import numpy as np

from ..engine.bits import Cards, highest, size, within
from ..engine.cards import FIRST_LEVEL_SLOT, SLOTS_ABOVE, TRUMPS, on_steps, step_of
from ..engine.jit import rule
from ..engine.state import NO_TRUMP, Table
from .lanes import BySuit, by_suit, least, write_by_suit

SUIT_SLOTS = SLOTS_ABOVE[:, :, 0].copy()


@rule
def every_suit(table: Table) -> BySuit:
    """Each suit's slots."""
    return by_suit(SUIT_SLOTS, table.trump == NO_TRUMP)


@rule
def write_sizes(table: Table, sizes: np.ndarray, cards: Cards) -> None:
    write_by_suit(sizes, size(within(cards, every_suit(table))))


@rule
def write_kinds(table: Table, is_side: np.ndarray, is_trumps: np.ndarray) -> None:
    write_by_suit(is_side, least(every_suit(table), 1))
    is_side[TRUMPS], is_trumps[TRUMPS] = 0, 1


@rule
def not_below(table: Table, slots: BySuit) -> BySuit:
    """The slots that none of a suit's `slots` is higher than. Those of higher suits are among them."""
    step = step_of(table, FIRST_LEVEL_SLOT)
    from_top, equals = -1 << highest(slots | 1), on_steps(table, TRUMPS, step, step)
    return from_top | equals * least(from_top & equals, 1)


@rule
def take_top(ladders: BySuit) -> tuple[BySuit, BySuit]:
    """Each suit's highest slot, and the slots that are left. An empty suit gives a slot that no card has.

    The slots come `mirrored`, since a lowest bit is far quicker to clear than a highest.
    """
    left = ladders & ladders - 1
    return least(63 - highest(ladders ^ left), 63), left
