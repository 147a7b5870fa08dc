"""What Python asks of the rules about arrays of `SIGHT`."""

import numpy as np

from .bits import Cards, count, has, load, lowest, minus, size, within
from .cards import TRUMPS, suit_of, suit_slots, top_step
from .jit import kernel
from .legal import is_legal, pick, set_picked
from .shapes import first_part, parts_above, stretch_around
from .state import ACTIONS, NONE
from .table import kitty_multiplier, note_bid, note_flip, note_play


@kernel
def begin_moves(sights: np.ndarray) -> None:
    """Put back the picked cards, and work out what the seat may start a move with."""
    for sight in sights:
        set_picked(sight, Cards(0, 0))


@kernel
def pick_cards(sights: np.ndarray, actions: np.ndarray, whole: np.ndarray) -> None:
    """Take one action in each sight, and mark the moves that are now whole."""
    for index in range(len(sights)):
        action = actions[index]
        if not 0 <= action < ACTIONS or not has(sights[index].allowed, action):
            raise ValueError("an agent chose an action that its mask does not allow")
        whole[index] = pick(sights[index], action)


@kernel
def check_moves(sights: np.ndarray, moves: np.ndarray, legal: np.ndarray) -> None:
    for index in range(len(sights)):
        legal[index] = is_legal(sights[index], load(moves[index]))


@kernel
def replay_bid(sights: np.ndarray, seat: int, card: int, cards: int) -> None:
    """Enter a bid in the first sight's table; with no seat, the dealer's flipped card."""
    if seat == NONE:
        note_flip(sights[0].table, card)
    else:
        note_bid(sights[0].table, seat, card, cards)


@kernel
def replay_play(sights: np.ndarray, one: int, two: int, tried_one: int, tried_two: int) -> None:
    note_play(sights[0].table, Cards(one, two), Cards(tried_one, tried_two))


@kernel
def longest_part(sights: np.ndarray, one: int, two: int) -> tuple[int, int]:
    part = first_part(sights[0].table, Cards(one, two))
    return part.one, part.two


@kernel
def tractor_of(sights: np.ndarray, slot: int) -> int:
    """The slots of the hand's pairs that run on from a card's, its own included."""
    table, pairs = sights[0].table, sights[0].hand[1]
    return stretch_around(table, pairs & suit_slots(table, suit_of(table, slot)), slot) if has(pairs, slot) else 0


@kernel
def judge_lead(sights: np.ndarray, one: int, two: int, unseen_one: int, unseen_two: int) -> tuple[bool, bool]:
    """Whether the unseen cards could top one of a lead's parts in its suit, and whether they might trump it."""
    table, left, unseen = sights[0].table, Cards(one, two), Cards(unseen_one, unseen_two)
    suit, trumps = suit_of(table, lowest(one)), within(unseen, suit_slots(table, TRUMPS))
    topped, trumped = False, suit != TRUMPS and size(trumps) >= size(left) and count(trumps.two) >= count(two)
    while left.one:
        part = first_part(table, left)
        left = minus(left, part)
        topped |= parts_above(table, unseen, suit, size(part), top_step(table, part.one)) > 0
    return topped, trumped


@kernel
def last_multiplier(sights: np.ndarray) -> int:
    return kitty_multiplier(sights[0].table)


@kernel
def slots_of_suit(sights: np.ndarray, suit: int) -> int:
    return suit_slots(sights[0].table, suit)
