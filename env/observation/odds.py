"""What one seat can work out about the cards that it cannot see.

Each chance is `Lanes`, one for each *place*: the next seat, the partner, the seat before, and the kitty with the
cards not yet drawn. Only +, -, * and / are used, so that a port gets the same bits.
"""

from typing import Any, TypeAlias

import numpy as np

from ..engine.bits import load, minus, size, store, within
from ..engine.cards import SUITS, TRUMPS, above, suit_slots
from ..engine.jit import inlined_rule, rule
from ..engine.shapes import RUFF, parts_above
from ..engine.state import CARDS, INT, Sight
from ..engine.table import cards_held, unseen_cards
from .lanes import Lanes, if_less, lanes, row, set_row

Odds: TypeAlias = Any
BALANCING_ROUNDS = 3

ODDS = np.dtype(
    [
        ("unseen", *CARDS),  # neither held, buried nor played, as far as the seat knows
        ("hidden", *CARDS),  # unseen, and not shown by anyone
        ("known", INT, (3, 2)),
        ("hidden_count", INT, (SUITS,)),
        ("may_hold", np.float64, (SUITS, 4)),  # 0 where a seat has shown that it has no card of a suit, else 1
        ("share", np.float64, (SUITS, 4)),  # the chance that a place holds a given hidden card of a suit
        ("void", np.float64, (SUITS, 4)),  # the chance that it holds no card of the suit
        ("winner_threats", np.float64, (1, 4)),  # the chance that it can beat the best play so far
    ],
    align=True,
)

# Factors of 1 and 0 stand in for branches, which the processor could not predict.
UNLESS = 1.0 - (np.arange(8)[:, None] >> np.arange(4) & 1)  # 0 for the places whose bits are set in the row's number
ALL_OR_NONE = np.repeat([[0.0], [1.0]], 4, axis=1)
DIGITS = ALL_OR_NONE[np.arange(64)[:, None] >> np.arange(6) & 1]  # by a number and a place, its binary digit


@inlined_rule
def unless(first: int, second: int, third: int) -> Lanes:
    """0 for each of the three other seats whose argument is not 0, and else 1."""
    return row(UNLESS, (first != 0) | (second != 0) << 1 | (third != 0) << 2)


@inlined_rule
def unless_marked(sight: Sight, marks: np.ndarray, suit: int) -> Lanes:
    """0 for the other seats that have a mark in a table's `SEATS_SUITS` field."""
    return unless(
        marks[(sight.seat + 1) & 3, suit], marks[(sight.seat + 2) & 3, suit], marks[(sight.seat + 3) & 3, suit]
    )


@inlined_rule
def power(base: Lanes, exponent: int) -> Lanes:
    """`base ** exponent` for an exponent below 64, by squaring from the lowest bit up."""
    result = row(ALL_OR_NONE, 1)
    for place in range(6):
        if place == 5 and exponent < 32:
            break
        result = result * if_less(0.0, row(DIGITS, 6 * exponent + place), base, 1.0)
        base = base * base
    return result


@inlined_rule
def chance_of_none(odds: Odds, suit: int, slots: int) -> Lanes:
    """The chance that each place holds no card in some slots of a suit."""
    unshown = unless(odds.known[0, 0] & slots, odds.known[1, 0] & slots, odds.known[2, 0] & slots)
    return power(1.0 - row(odds.share, suit), size(within(load(odds.hidden), slots))) * unshown


@inlined_rule
def count_cards(sight: Sight, odds: Odds) -> None:
    """Fill `odds` for a sight."""
    table = sight.table
    hidden = unseen = unseen_cards(sight)
    for place in range(3):
        known = load(table.known[(sight.seat + place + 1) & 3])
        store(odds.known[place], known)
        hidden = minus(hidden, known)
    store(odds.unseen, unseen)
    store(odds.hidden, hidden)
    for suit in range(SUITS):
        odds.hidden_count[suit] = size(within(hidden, suit_slots(table, suit)))
        set_row(odds.may_hold, suit, unless_marked(sight, table.void, suit))
    first, second, third = hidden_held(sight, odds, 0), hidden_held(sight, odds, 1), hidden_held(sight, odds, 2)
    share_out(odds, lanes(first, second, third, max(0, size(hidden) - first - second - third)))
    for suit in range(SUITS):
        set_row(odds.void, suit, chance_of_none(odds, suit, suit_slots(table, suit)))


@inlined_rule
def hidden_held(sight: Sight, odds: Odds, place: int) -> int:
    """How many hidden cards a seat holds."""
    return max(0, cards_held(sight.table, (sight.seat + place + 1) & 3) - size(load(odds.known[place])))


@inlined_rule
def share_out(odds: Odds, room: Lanes) -> None:
    """Spread each suit over those who may hold it, so that every hand comes to about its size."""
    weight = room
    for _ in range(BALANCING_ROUNDS):
        expected = row(ALL_OR_NONE, 0)
        for suit in range(SUITS):
            claims = row(odds.may_hold, suit) * weight
            total = claims[3] + claims[0] + claims[1] + claims[2]
            share = claims * if_less(0.0, total, 1 / total, 0.0)
            set_row(odds.share, suit, share)
            expected = expected + share * odds.hidden_count[suit]
        weight = weight * if_less(0.0, expected, room / expected, 1.0)


@inlined_rule
def chances_of_part(sight: Sight, odds: Odds, suit: int, part_size: int, step: int) -> Lanes:
    """The chance that each seat holds a single card, pair or tractor of a size, in a suit and above a step."""
    if part_size > 1:
        return chances_of_pairs(sight, odds, suit, part_size, step)
    return 1.0 - chance_of_none(odds, suit, above(sight.table, suit, step))


@rule
def chances_of_pairs(sight: Sight, odds: Odds, suit: int, part_size: int, step: int) -> Lanes:
    table = sight.table
    none = power(
        1.0 - power(row(odds.share, suit), part_size), parts_above(table, load(odds.hidden), suit, part_size, step)
    )
    for place in range(3):
        if odds.known[place, 1] and parts_above(table, load(odds.known[place]), suit, part_size, step):
            none = none * row(UNLESS, 1 << place)
    return (1.0 - none) * unless_marked(sight, table.no_pairs, suit)


@inlined_rule
def threats(sight: Sight, odds: Odds, suit: int, longest: int, is_throw: bool, best: int) -> Lanes:
    """The chance that each seat can beat the strength `best`; 0 for those who have played to the trick.

    The lead is in `suit`, and its longest part has `longest` cards.
    """
    behind = 3 - (sight.table.plays & 3)
    higher = ruff = row(ALL_OR_NONE, 0)
    if best > RUFF:
        ruff = chances_of_part(sight, odds, TRUMPS, longest, best - RUFF - 1)
    else:
        # Nobody can beat a throw in its own suit, or it would have failed.
        if not is_throw:
            higher = chances_of_part(sight, odds, suit, longest, best - 1)
        if longest == 1:
            ruff = (1.0 - row(odds.void, TRUMPS)) * row(ALL_OR_NONE, suit != TRUMPS)
        elif suit != TRUMPS:
            ruff = chances_of_pairs(sight, odds, TRUMPS, longest, -1)
    either_way = higher + row(odds.void, suit) * ruff
    return if_less(either_way, 1.0, either_way, 1.0) * row(UNLESS, 7 << behind & 7)


@inlined_rule
def chance_to_win(ahead: bool, can_beat: Lanes) -> float:
    """The chance that the team takes the trick. The factors allow for seats that could win and do not."""
    ours = 1 - 0.9 * can_beat[0] if ahead else 0.0
    ours += (1 - ours) * can_beat[1] * (0.5 if ahead else 0.85)
    return ours * (1 - 0.7 * can_beat[2])
