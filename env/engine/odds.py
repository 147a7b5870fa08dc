"""What one seat can work out about the cards that it cannot see.

Other seats are *turns* here: 1 is the next seat, 2 the partner, 3 the seat before. Only +, -, * and / are used,
so that a port gets the same bits.
"""

from typing import Any, TypeAlias

import numpy as np

from .bits import Cards, load, minus, size, store, within
from .cards import ALL_SLOTS, SUITS, TRUMPS, suit_slots
from .jit import rule
from .shapes import RUFF, parts_above
from .state import CARDS, INT, SEATS_CARDS, Sight
from .table import cards_held

Odds: TypeAlias = Any
KITTY_AND_DECK = 0  # takes the observer's own place among the turns
BALANCING_ROUNDS = 3

ODDS = np.dtype(
    [
        ("unseen", *CARDS),  # neither held, buried nor played, as far as the seat knows
        ("hidden", *CARDS),  # unseen, and not shown by anyone
        ("known", *SEATS_CARDS),
        ("hidden_count", INT, (SUITS,)),
        ("room", np.float64, (4,)),  # how many hidden cards each turn holds
        ("weight", np.float64, (4,)),
        ("share", np.float64, (4, SUITS)),  # the chance that a turn holds a given hidden card of a suit
        ("void", np.float64, (4, SUITS)),  # the chance that it holds no card of the suit
    ],
    align=True,
)


@rule
def power(base: float, exponent: int) -> float:
    result = 1.0
    while exponent:
        if exponent & 1:
            result *= base
        base *= base
        exponent >>= 1
    return result


@rule
def count_cards(sight: Sight, odds: Odds) -> None:
    """Fill `odds` for a sight."""
    table = sight.table
    unseen = minus(minus(Cards(ALL_SLOTS, ALL_SLOTS), load(sight.hand)), load(sight.buried))
    for seat in range(4):
        unseen = minus(unseen, load(table.played[seat]))
    hidden, in_hands = unseen, 0
    for turn in range(1, 4):
        seat = (sight.seat + turn) % 4
        known = load(table.known[seat])
        store(odds.known[turn], known)
        hidden = minus(hidden, known)
        room = max(0, cards_held(table, seat) - size(known))
        odds.room[turn] = room
        in_hands += room
    odds.room[KITTY_AND_DECK] = max(0, size(hidden) - in_hands)
    store(odds.unseen, unseen)
    store(odds.hidden, hidden)
    for suit in range(SUITS):
        odds.hidden_count[suit] = size(within(hidden, suit_slots(table, suit)))
    share_out(sight, odds)
    for turn in range(1, 4):
        for suit in range(SUITS):
            shown = odds.known[turn, 0] & suit_slots(table, suit)
            odds.void[turn, suit] = 0.0 if shown else power(1 - odds.share[turn, suit], odds.hidden_count[suit])


@rule
def share_out(sight: Sight, odds: Odds) -> None:
    """Spread each suit over those who may hold it, so that every hand comes to about its size."""
    for turn in range(4):
        odds.weight[turn] = odds.room[turn]
    for _ in range(BALANCING_ROUNDS):
        for suit in range(SUITS):
            total = 0.0
            for turn in range(4):
                void = turn != KITTY_AND_DECK and sight.table.void[(sight.seat + turn) % 4, suit] != 0
                odds.share[turn, suit] = 0.0 if void else odds.weight[turn]
                total += odds.share[turn, suit]
            scale = 1 / total if total > 0 else 0.0
            for turn in range(4):
                odds.share[turn, suit] *= scale
        for turn in range(4):
            expected = 0.0
            for suit in range(SUITS):
                expected += odds.share[turn, suit] * odds.hidden_count[suit]
            if expected > 0:
                odds.weight[turn] *= odds.room[turn] / expected


@rule
def chance_of_part(sight: Sight, odds: Odds, turn: int, suit: int, part_size: int, step: int) -> float:
    """The chance that a turn holds a single card, pair or tractor of a size, in a suit and above a step."""
    table = sight.table
    if part_size > 1 and table.no_pairs[(sight.seat + turn) % 4, suit]:
        return 0.0
    if odds.known[turn, 0] and parts_above(table, load(odds.known[turn]), suit, part_size, step):
        return 1.0
    parts = parts_above(table, load(odds.hidden), suit, part_size, step)
    return 1 - power(1 - power(odds.share[turn, suit], part_size), parts)


@rule
def chance_to_beat(sight: Sight, odds: Odds, turn: int, suit: int, longest: int, is_throw: bool, best: int) -> float:
    """The chance that a turn can beat the strength `best`, on a lead in `suit` with a longest part of that size."""
    if best > RUFF:
        return odds.void[turn, suit] * chance_of_part(sight, odds, turn, TRUMPS, longest, best - RUFF - 1)
    # Nobody can beat a throw in its own suit, or it would have failed.
    chance = 0.0 if is_throw else chance_of_part(sight, odds, turn, suit, longest, best - 1)
    if suit != TRUMPS:
        chance += odds.void[turn, suit] * chance_of_part(sight, odds, turn, TRUMPS, longest, -1)
    return min(1.0, chance)


@rule
def threats(sight: Sight, odds: Odds, suit: int, longest: int, is_throw: bool, best: int) -> tuple[float, float, float]:
    """`chance_to_beat` for turns 1, 2 and 3; 0 for those who have played to the trick."""
    behind = 3 - sight.table.plays % 4
    after, partner, before = 0.0, 0.0, 0.0
    for turn in range(1, behind + 1):
        chance = chance_to_beat(sight, odds, turn, suit, longest, is_throw, best)
        if turn == 1:
            after = chance
        elif turn == 2:
            partner = chance
        else:
            before = chance
    return after, partner, before


@rule
def chance_to_win(ahead: bool, can_beat: tuple[float, float, float]) -> float:
    """The chance that the team takes the trick. The factors allow for seats that could win and do not."""
    ours = 1 - 0.9 * can_beat[0] if ahead else 0.0
    ours += (1 - ours) * can_beat[1] * (0.5 if ahead else 0.85)
    return ours * (1 - 0.7 * can_beat[2])
