"""The order of the cards.

A *card* is an index into `CARD_NAMES`. A *slot* is a card's place once the level and the trump are known:

    0-35   three side suits of twelve, in the order S, H, C, D, each from low to high
    36-47  the trump suit; in no-trump and before any bid, diamonds, which stay a side suit
    48-50  the level cards of the three side suits
    51     the level card of the suit in 36-47
    52-53  LJ, BJ

A *suit* is 0 to 3 for those runs of twelve, or `TRUMPS`. Suit 3 is empty unless the deal is no-trump.
"""

from typing import Any

import numpy as np

from .bits import Cards, highest, lowest, size, within
from .jit import rule
from .options import RANK_NAMES
from .state import NO_TRUMP, Table

SUIT_NAMES = ("S", "H", "C", "D")
TRUMP_NAMES = (*SUIT_NAMES, "NT")
CARD_NAMES = (*(suit + rank for suit in SUIT_NAMES for rank in RANK_NAMES), "LJ", "BJ")

SLOTS = 54
SUITS = 5
TRUMPS = 4
SUIT_LENGTH = 12
FIRST_LEVEL_SLOT, TRUMP_LEVEL_SLOT, LITTLE_JOKER, BIG_JOKER = 48, 51, 52, 53
SIDE_LEVEL_STEP, TRUMP_LEVEL_STEP = 12, 13

ALL_SLOTS = (1 << SLOTS) - 1
ONE_SUIT = (1 << SUIT_LENGTH) - 1
LEVEL_CARDS = 0b1111 << FIRST_LEVEL_SLOT
JOKERS = 0b11 << LITTLE_JOKER


def _cards_in_slot_order(level: int, trump: int) -> list[int]:
    last = min(trump, 3)
    suits = [*(suit for suit in range(4) if suit != last), last]
    plain = [13 * suit + rank for suit in suits for rank in range(13) if rank != level]
    return [*plain, *(13 * suit + level for suit in suits), LITTLE_JOKER, BIG_JOKER]


def _slots_of_ranks(*ranks: str) -> np.ndarray:
    return np.array(
        [sum(1 << slot for slot, card in enumerate(cards) if CARD_NAMES[card][1:] in ranks) for cards in CARD_AT[:, 0]]
    )


# Both are indexed by level, trump, and slot or card. As bytes, they stay in the processor's cache.
CARD_AT = np.array([[_cards_in_slot_order(level, trump) for trump in range(5)] for level in range(13)], np.uint8)
SLOT_OF = np.argsort(CARD_AT).astype(np.uint8)
FIVES, TENS = _slots_of_ranks("5"), _slots_of_ranks("10", "K")


def _suit(no_trump: int, slot: int) -> int:
    suit = slot // SUIT_LENGTH
    return TRUMPS if suit == 3 and not no_trump else suit


def _step(no_trump: int, slot: int) -> int:
    if slot < FIRST_LEVEL_SLOT:
        return slot % SUIT_LENGTH
    if slot < TRUMP_LEVEL_SLOT:
        return TRUMP_LEVEL_STEP if no_trump else SIDE_LEVEL_STEP
    return TRUMP_LEVEL_STEP + slot - TRUMP_LEVEL_SLOT


def _slots_above(no_trump: int) -> np.ndarray:
    """By suit and by 1 + a step, the slots of the suit that are higher than the step."""
    slots = np.zeros((8, 32), np.int64)
    for slot in range(SLOTS):
        slots[_suit(no_trump, slot), : _step(no_trump, slot) + 1] |= 1 << slot
    return slots


# Look-up arrays, since the processor cannot predict the branches above. Sizes are powers of 2, so `&` bounds an index.
SUIT_OF, STEPS = (
    np.array([[of(no_trump, slot) for slot in range(64)] for no_trump in (0, 1)]) for of in (_suit, _step)
)
SLOTS_ABOVE = np.array([_slots_above(0), _slots_above(1)])
HIGHER = SLOTS_ABOVE[[[0], [1]], SUIT_OF, STEPS + 1]
LOWER = SLOTS_ABOVE[[[0], [1]], SUIT_OF, 0] ^ SLOTS_ABOVE[[[0], [1]], SUIT_OF, STEPS]


@rule
def slot_of(table: Table, card: int) -> Any:
    return np.int64(SLOT_OF[table.level, table.trump, card])


@rule
def suit_of(table: Table, slot: int) -> int:
    return SUIT_OF[int(table.trump == NO_TRUMP), slot & 63]


@rule
def suit_in(table: Table, cards: Cards) -> int:
    """The suit of some cards. If they are of several suits, that of the lowest slot."""
    return suit_of(table, lowest(cards.one))


@rule
def suit_slots(table: Table, suit: int) -> int:
    return above(table, suit, -1)


@rule
def step_of(table: Table, slot: int) -> int:
    """A card's height in its suit: 0 to 11, then 12 and 13 for level cards, 14 for LJ and 15 for BJ."""
    return STEPS[int(table.trump == NO_TRUMP), slot & 63]


@rule
def top_step(table: Table, slots: int) -> int:
    """The step of the highest of some cards of one suit."""
    return step_of(table, highest(slots))


@rule
def above(table: Table, suit: int, step: int) -> int:
    """The slots of a suit that are higher than a step. Step -1 gives them all."""
    return SLOTS_ABOVE[int(table.trump == NO_TRUMP), suit & 7, (step + 1) & 31]


@rule
def higher_and_lower(table: Table, slot: int) -> tuple[int, int]:
    """The slots of a card's suit on either side of it."""
    return HIGHER[int(table.trump == NO_TRUMP), slot & 63], LOWER[int(table.trump == NO_TRUMP), slot & 63]


@rule
def on_steps(table: Table, suit: int, low: int, high: int) -> int:
    """The slots of a suit from one step to another, both included."""
    return above(table, suit, low - 1) & ~above(table, suit, high)


@rule
def fives_of_each(table: Table) -> Cards:
    """Each card's points in fives, as that many copies of it."""
    return Cards(FIVES[table.level] | TENS[table.level], TENS[table.level])


@rule
def fives_in(table: Table, cards: Cards) -> int:
    """The cards' points, in fives."""
    return size(within(cards, FIVES[table.level])) + 2 * size(within(cards, TENS[table.level]))


@rule
def points_in(table: Table, cards: Cards) -> int:
    return 5 * fives_in(table, cards)


@rule
def trump_named_by(card: int) -> int:
    """The trump that a bid or a flipped card makes. Jokers follow the four suits, as `NO_TRUMP` does."""
    return card // 13


@rule
def reslot(table: Table, fields: np.ndarray, trump: int) -> None:
    """Move the cards of some `CARDS` fields into the slots that they will have under another trump."""
    for field in fields:
        one, two, left = 0, 0, field[0]
        while left:
            slot = lowest(left)
            left &= left - 1
            moved: Any = np.int64(SLOT_OF[table.level, trump, CARD_AT[table.level, table.trump, slot]])
            one |= 1 << moved
            two |= (field[1] >> slot & 1) << moved
        field[0], field[1] = one, two
