"""What one seat can work out about the cards that it cannot see.

Other seats are *turns* here: 1 is the next seat, 2 the partner, 3 the seat before. Only +, -, * and / are used,
so that a port gets the same bits.
"""

from typing import Any, TypeAlias

import numpy as np

from ..engine.bits import Cards, load, minus, size, store, within
from ..engine.cards import ALL_SLOTS, SUITS, TRUMPS, above, suit_slots
from ..engine.jit import inlined_rule, rule
from ..engine.shapes import RUFF, parts_above
from ..engine.state import CARDS, INT, SEATS_CARDS, Sight
from ..engine.table import cards_held

Odds: TypeAlias = Any
Threats: TypeAlias = tuple[float, float, float]  # a chance for each of turns 1, 2 and 3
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
        ("may_hold", np.float64, (4, SUITS)),  # 0 where a turn has shown that it has no card of a suit, else 1
        ("share", np.float64, (4, SUITS)),  # the chance that a turn holds a given hidden card of a suit
        ("void", np.float64, (4, SUITS)),  # the chance that it holds no card of the suit
        ("ruff_single", np.float64, (3,)),  # the chance that each of turns 1 to 3 holds a trump
    ],
    align=True,
)


@inlined_rule
def powers(bases: Threats, exponent: int) -> Threats:
    """Three at once, for an exponent below 64, by squaring from the lowest bit up."""
    (first, second, third), results = bases, (1.0, 1.0, 1.0)
    for place in range(6):
        # Factors of 1 in place of a branch, which the processor could not predict.
        factors = (first, second, third) if exponent >> place & 1 else (1.0, 1.0, 1.0)
        results = (results[0] * factors[0], results[1] * factors[1], results[2] * factors[2])
        first, second, third = first * first, second * second, third * third
    return results


@inlined_rule
def none_of(shares: Threats, count: int) -> Threats:
    """The chance that each turn holds none of some things, each of which it holds with its share."""
    return powers((1 - shares[0], 1 - shares[1], 1 - shares[2]), count)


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
    for suit in range(SUITS):
        slots, none = suit_slots(table, suit), none_of(shares_of(odds, suit), odds.hidden_count[suit])
        for turn in range(1, 4):
            odds.void[turn, suit] = 0.0 if odds.known[turn, 0] & slots else none[turn - 1]
    odds.ruff_single[0], odds.ruff_single[1], odds.ruff_single[2] = chances_of_part(sight, odds, TRUMPS, 1, -1)


@rule
def share_out(sight: Sight, odds: Odds) -> None:
    """Spread each suit over those who may hold it, so that every hand comes to about its size."""
    for turn in range(4):
        odds.weight[turn] = odds.room[turn]
        for suit in range(SUITS):
            odds.may_hold[turn, suit] = 1 - (turn != KITTY_AND_DECK) * sight.table.void[(sight.seat + turn) % 4, suit]
    for _ in range(BALANCING_ROUNDS):
        for suit in range(SUITS):
            total = 0.0
            for turn in range(4):
                odds.share[turn, suit] = odds.may_hold[turn, suit] * odds.weight[turn]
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


@inlined_rule
def shares_of(odds: Odds, suit: int) -> Threats:
    return odds.share[1, suit], odds.share[2, suit], odds.share[3, suit]


@inlined_rule
def chances_of_part(sight: Sight, odds: Odds, suit: int, part_size: int, step: int) -> Threats:
    """The chance that each turn holds a single card, pair or tractor of a size, in a suit and above a step."""
    if part_size > 1:
        return chances_of_pairs(sight, odds, suit, part_size, step)
    higher = above(sight.table, suit, step)
    none = none_of(shares_of(odds, suit), size(within(load(odds.hidden), higher)))
    return (
        1.0 if odds.known[1, 0] & higher else 1 - none[0],
        1.0 if odds.known[2, 0] & higher else 1 - none[1],
        1.0 if odds.known[3, 0] & higher else 1 - none[2],
    )


@rule
def chances_of_pairs(sight: Sight, odds: Odds, suit: int, part_size: int, step: int) -> Threats:
    parts = parts_above(sight.table, load(odds.hidden), suit, part_size, step)
    none = none_of(powers(shares_of(odds, suit), part_size), parts)
    return (
        with_what_is_shown(sight, odds, 1, suit, part_size, step, 1 - none[0]),
        with_what_is_shown(sight, odds, 2, suit, part_size, step, 1 - none[1]),
        with_what_is_shown(sight, odds, 3, suit, part_size, step, 1 - none[2]),
    )


@inlined_rule
def with_what_is_shown(sight: Sight, odds: Odds, turn: int, suit: int, cards: int, step: int, chance: float) -> float:
    if odds.known[turn, 1] and parts_above(sight.table, load(odds.known[turn]), suit, cards, step):
        chance = 1.0
    return chance * (1 - sight.table.no_pairs[(sight.seat + turn) % 4, suit])


@inlined_rule
def threats(sight: Sight, odds: Odds, suit: int, longest: int, is_throw: bool, best: int) -> Threats:
    """The chance that each turn can beat the strength `best`; 0 for those who have played to the trick.

    The lead is in `suit`, and its longest part has `longest` cards.
    """
    behind = 3 - sight.table.plays % 4
    higher = ruff = (0.0, 0.0, 0.0)
    if not behind:
        return higher
    if best > RUFF:
        ruff = chances_of_part(sight, odds, TRUMPS, longest, best - RUFF - 1)
    else:
        # Nobody can beat a throw in its own suit, or it would have failed.
        if not is_throw:
            higher = chances_of_part(sight, odds, suit, longest, best - 1)
        if suit != TRUMPS:
            ruff = odds.ruff_single[0], odds.ruff_single[1], odds.ruff_single[2]
            if longest > 1:
                ruff = chances_of_part(sight, odds, TRUMPS, longest, -1)
    return (
        min(1.0, higher[0] + odds.void[1, suit] * ruff[0]),
        min(1.0, higher[1] + odds.void[2, suit] * ruff[1]) * (behind > 1),
        min(1.0, higher[2] + odds.void[3, suit] * ruff[2]) * (behind > 2),
    )


@rule
def chance_to_win(ahead: bool, can_beat: Threats) -> float:
    """The chance that the team takes the trick. The factors allow for seats that could win and do not."""
    ours = 1 - 0.9 * can_beat[0] if ahead else 0.0
    ours += (1 - ours) * can_beat[1] * (0.5 if ahead else 0.85)
    return ours * (1 - 0.7 * can_beat[2])
