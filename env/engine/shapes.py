"""Pairs, tractors and throws. `pairs` is always a set of slots of one suit, each held twice."""

from typing import Any

import numpy as np

from .bits import Cards, count, highest, load, lowest, minus, size, within
from .cards import (
    FIRST_LEVEL_SLOT,
    LEVEL_CARDS,
    ONE_SUIT,
    SUIT_LENGTH,
    TRUMPS,
    above,
    on_steps,
    step_of,
    suit_in,
    suit_of,
    suit_slots,
    top_step,
)
from .jit import inlined_rule, rule
from .memory import stack_integers
from .state import Table

RUFF = 32  # what trumping a side suit adds to a play's strength
LENGTH_BITS = 4
LENGTH_MASK = (1 << LENGTH_BITS) - 1


@rule
def joinable(table: Table, pairs: int) -> int:
    """The pairs that may be part of a tractor."""
    return pairs if table.level_tractors else pairs & ~LEVEL_CARDS


@rule
def ladder(table: Table, pairs: int) -> int:
    """A bit for each step that has a joinable pair."""
    steps = (pairs | pairs >> SUIT_LENGTH | pairs >> 2 * SUIT_LENGTH | pairs >> 3 * SUIT_LENGTH) & ONE_SUIT
    high = joinable(table, pairs) & (-1 << FIRST_LEVEL_SLOT)
    if high:
        steps = (pairs >> 3 * SUIT_LENGTH) & ONE_SUIT
    while high:
        steps |= 1 << step_of(table, lowest(high))
        high &= high - 1
    return steps


@rule
def tractor_tops(table: Table, pairs: int, length: int) -> int:
    """A bit for each step on which a tractor of `length` pairs, two or more, can end."""
    tops = ladder(table, pairs)
    for _ in range(length - 1):
        tops &= tops << 1
    return tops


@rule
def tractor_at(table: Table, pairs: int, top: int, length: int) -> int:
    """The tractor that ends on a step. Of equal level pairs it takes the first."""
    suit, tractor = suit_of(table, lowest(pairs)), 0
    for step in range(top - length + 1, top + 1):
        tractor |= 1 << lowest(pairs & on_steps(table, suit, step, step))
    return tractor


@rule
def stretch_around(table: Table, pairs: int, slot: int) -> int:
    """The pairs that can be in one tractor with the pair in a slot, that pair included."""
    if not joinable(table, 1 << slot):
        return 1 << slot
    steps, step = ladder(table, pairs), step_of(table, slot)
    low, high = highest(~steps & ((1 << step) - 1)) + 1, lowest(~steps & (-1 << step)) - 1
    return joinable(table, pairs) & on_steps(table, suit_of(table, slot), low, high)


@rule
def first_part(table: Table, cards: Cards) -> Cards:
    """The longest part of some cards of one suit; of equally long ones, the lowest."""
    if not cards.two:
        return Cards(cards.one & -cards.one, 0)
    tops, length = ladder(table, cards.two), 1
    while tops & (tops << 1):
        tops &= tops << 1
        length += 1
    pairs = tractor_at(table, cards.two, lowest(tops), length) if length > 1 else cards.two & -cards.two
    return Cards(pairs, pairs)


@rule
def tractor_lengths(table: Table, cards: Cards) -> int:
    """The lengths in pairs of the cards' tractors, `LENGTH_BITS` each, the longest in the lowest bits."""
    lengths, shift = 0, 0
    while count(cards.two) > 1:
        part = first_part(table, cards)
        if count(part.two) < 2:
            break
        lengths |= count(part.two) << shift
        shift += LENGTH_BITS
        cards = minus(cards, part)
    return lengths


@inlined_rule
def parts_above(table: Table, cards: Cards, suit: int, part_size: int, step: int) -> int:
    """How many single cards, pairs or tractors of a size, higher than a step, the cards hold in a suit."""
    if part_size > 2:
        return count(tractor_tops(table, cards.two & suit_slots(table, suit), part_size // 2) >> (step + 1))
    higher = within(cards, above(table, suit, step))
    return size(higher) if part_size == 1 else count(higher.two)


@rule
def cards_led(table: Table, hands: np.ndarray, seat: int, tried: Cards) -> Cards:
    """The cards that reach the table: the lead itself, or the smallest and lowest beatable part of a throw."""
    suit = suit_in(table, tried)
    left, chosen = tried, tried
    while left.one:
        part = first_part(table, left)
        left = minus(left, part)
        # Parts come longest first and then lowest first, so only a shorter one replaces the one chosen.
        if size(part) < size(chosen):
            for other in range(4):
                hand = load(hands[other])
                if other != seat and parts_above(table, hand, suit, size(part), top_step(table, part.one)):
                    chosen = part
    return chosen


@rule
def fit_value(length: int) -> int:
    """The value of a tractor. A play has fewer than 8 tractors, so sums compare as sorted lists of lengths do."""
    return 1 << (3 * length)


@rule
def filling(held: Cards, picked: Cards, length: int, tractors: int, pairs_owed: int) -> int:
    """The cards that can join a play of `length` held cards with these tractors and `pairs_owed` pairs in all."""
    missing = minus(Cards(tractors, tractors), picked)
    other_pairs = held.two & ~tractors
    begun = other_pairs & picked.one & ~picked.two
    wanted = max(0, pairs_owed - count(tractors) - count(other_pairs & picked.two))
    not_begun = max(0, wanted - count(begun))
    spare = length - size(picked) - size(missing) - wanted - not_begun
    if spare:
        return minus(held, picked).one if spare > 0 else 0
    return missing.one | (begun if wanted else 0) | (other_pairs & ~picked.one if not_begun else 0)


@rule
def pushed(stack: Any, top: int, free: int, rooms: int, laid: int, fit: int, tractor: int) -> int:
    stack[top], stack[top + 1], stack[top + 2], stack[top + 3], stack[top + 4] = free, rooms, laid, fit, tractor
    return top + 5


@rule
def best_fit(table: Table, held: Cards, picked: Cards, rooms: int, allow_short: bool) -> tuple[int, int]:
    """Lay the held pairs as tractors inside the led tractors, whose lengths `rooms` packs as `tractor_lengths` does.

    Returns the best sum of `fit_value`, and the cards that `filling` allows in any way of reaching that sum.
    """
    suit, pairs_owed = suit_of(table, lowest(held.two)), min(table.lead_pairs, count(held.two))
    best, allowed, stack = -1, 0, stack_integers()
    # Each search state: pairs not yet looked at, room left, pairs laid, their fit, and the tractor being built.
    top = pushed(stack, 0, joinable(table, held.two), rooms, 0, 0, 0)
    while top:
        top -= 5
        free, rooms, laid, fit, tractor = stack[top], stack[top + 1], stack[top + 2], stack[top + 3], stack[top + 4]
        if not tractor:
            if free and rooms:
                start = free & -free
                top = pushed(
                    stack, pushed(stack, top, free ^ start, rooms, laid, fit, 0), free ^ start, rooms, laid, fit, start
                )
            elif fit >= best:
                best, allowed = fit, allowed * (fit == best) | filling(held, picked, table.lead_size, laid, pairs_owed)
            continue
        length, shift, sizes_tried = count(tractor), 0, 0
        while rooms >> shift:
            space = (rooms >> shift) & LENGTH_MASK
            if length > 1 and (space == length or (allow_short and space > length)) and not (sizes_tried >> space) & 1:
                top = pushed(stack, top, free, rooms - (length << shift), laid | tractor, fit + fit_value(length), 0)
            sizes_tried |= 1 << space
            shift += LENGTH_BITS
        step = top_step(table, tractor) + 1
        following = free & on_steps(table, suit, step, step) if highest(sizes_tried) > length else 0
        while following:
            pair = following & -following
            following ^= pair
            top = pushed(stack, top, free ^ pair, rooms, laid, fit, tractor | pair)
    return best, allowed


@rule
def matching_top(table: Table, cards: Cards) -> int:
    """The highest step that the longest part can have when cards of one suit take the lead's shape; else -1."""
    if count(cards.two) < table.lead_pairs:
        return -1
    if table.lead_longest <= 2:
        return top_step(table, cards.two if table.lead_pairs else cards.one)
    length, others = table.lead_longest // 2, table.lead_tractors >> LENGTH_BITS
    whole, rooms = 0, others
    while rooms:
        whole += fit_value(rooms & LENGTH_MASK)
        rooms >>= LENGTH_BITS
    tops = tractor_tops(table, cards.two, length)
    while tops:
        top = highest(tops)
        tops ^= 1 << top
        rest = cards.two ^ tractor_at(table, cards.two, top, length)
        if not others or best_fit(table, Cards(rest, rest), Cards(0, 0), others, False)[0] == whole:
            return top
    return -1


@rule
def strength_at(table: Table, suit: int, top: int) -> int:
    """The strength of a play in the lead's shape, from its suit and its top step. 0 cannot win."""
    if top < 0 or suit not in (table.lead_suit, TRUMPS):
        return 0
    return top + 1 + (0 if suit == table.lead_suit else RUFF)


@rule
def strength(table: Table, play: Cards) -> int:
    """How strong a play is in the present trick. The strongest wins, and 0 cannot."""
    suit = suit_in(table, play)
    return 0 if play.one & ~suit_slots(table, suit) else strength_at(table, suit, matching_top(table, play))
