"""What the history of a deal says about the hidden hands.

A *place* is where an unseen card can lie: with one of the four seats, or in `KITTY_ROW`, which takes in the cards that
are not yet drawn.
"""

from typing import Any, TypeAlias

import numpy as np

from ..engine.bits import Cards, count, either, load, lowest, minus, plus, size, store, within
from ..engine.cards import (
    ALL_SLOTS,
    FIRST_LEVEL_SLOT,
    TRUMPS,
    above,
    on_steps,
    step_of,
    suit_in,
    suit_slots,
    top_step,
)
from ..engine.jit import kernel, rule
from ..engine.legal import following
from ..engine.shapes import cards_led, first_part, joinable, parts_above, tractor_at, tractor_tops
from ..engine.state import CARDS, INT, Sight, Table
from ..engine.table import (
    burial_seat,
    cards_held,
    kitties_taken,
    last_burial,
    note_lead,
    play_at,
    shown_before,
    unseen_cards,
)
from .burials import trace_kitty

KITTY_ROW = 4
Limits: TypeAlias = Any

# The limits that hold for each card by itself. Tractors, failed throws and the size of a burial need `check_worlds`.
LIMITS = np.dtype(
    [
        ("unseen", *CARDS),
        ("sizes", INT, (5,)),  # unseen cards by place: 0 for the seat itself, and for a kitty that it buried
        ("least", INT, (5, 2)),  # the cards that each place must hold
        ("most", INT, (5, 2)),  # the cards that it may hold
        ("maybe_buried", INT, (4, 2)),  # by seat, cards that it showed before it buried, or is known to have buried
        ("later", INT, (4, 2)),  # while the plays are gone through backwards, what each seat has played since
        ("reach", INT, (4,)),  # by seat, a bit for each place where its `maybe_buried` cards can be
    ],
    align=True,
)


@rule
def tried_at(table: Table, trick: int, lead: Cards) -> Cards:
    return load(table.failed_throws[trick]) if table.failed_throws[trick, 0] else lead


@rule
def rule_out(most: np.ndarray, slots: int, part_size: int, later: Cards) -> None:
    """Note in `most` that a seat had no single card, or no pair, in some slots while it still held `later`."""
    if part_size <= 2:
        most[0] &= ~(slots if part_size == 1 else slots & later.one)
        most[1] &= most[0] & ~slots


@kernel
def read_limits(sights: np.ndarray, limits: np.ndarray, with_history: bool) -> None:
    """Fill one `LIMITS`, which is all 0. Without the history, only the numbers of cards count."""
    sight, table, out = sights[0], sights[0].table, limits[0]
    store(out.unseen, unseen_cards(sight))
    out.sizes[KITTY_ROW] = size(load(out.unseen))
    for seat in range(4):
        out.sizes[seat] = cards_held(table, seat) * (seat != sight.seat)
        out.sizes[KITTY_ROW] -= out.sizes[seat]
    for place in range(5):
        store(out.most[place], Cards(ALL_SLOTS, ALL_SLOTS))
    if with_history:
        note_history(sight, out)
        store(out.least[sight.seat], Cards(0, 0))


@rule
def note_shown(sight: Sight, seat: int, out: Limits) -> None:
    table, cards, reach = sight.table, Cards(0, 0), 0
    if seat == sight.seat:
        cards = load(sight.handed_on)
        for burial in range(last_burial(table, seat) + 1, kitties_taken(table)):
            reach |= 1 << burial_seat(table, burial)
    else:
        for burial in range(table.reburials + 1):
            cards = either(cards, shown_before(table, burial, seat))
            if burial < kitties_taken(table) and (reach or burial_seat(table, burial) == seat):
                reach |= 1 << burial_seat(table, burial)
        if not reach:
            store(out.least[seat], minus(cards, load(table.played[seat])))
            return
    for holder in range(4):
        if reach >> holder & 1:
            cards = minus(cards, load(table.played[holder]))
            cards = minus(cards, plus(load(sight.hand), load(sight.buried))) if holder == sight.seat else cards
    store(out.maybe_buried[seat], cards)
    out.reach[seat] = reach | 1 << KITTY_ROW


@rule
def note_history(sight: Sight, out: Limits) -> None:
    table = sight.table
    for seat in range(4):
        note_shown(sight, seat, out)
    later = out.later
    for index in range(table.plays - 1, -1, -1):
        seat, play, lead = table.play_seats[index] & 3, play_at(table, index), play_at(table, index & ~3)
        suit = suit_in(table, lead)
        store(later[seat], plus(load(later[seat]), play))
        if index & 3:
            if play.one & ~suit_slots(table, suit):
                rule_out(out.most[seat], suit_slots(table, suit), 1, play)
            elif count(play.two) < count(lead.two):
                rule_out(out.most[seat], suit_slots(table, suit) & ~play.two, 2, load(later[seat]))
            continue
        left = tried_at(table, index // 4, lead)
        store(out.least[seat], either(load(out.least[seat]), minus(left, load(later[seat]))))
        # Nobody could beat a part that is smaller than what was led.
        while left.one and left.one & ~suit_slots(table, suit) == 0:
            part = first_part(table, left)
            left = minus(left, part)
            for other in range(4):
                if other != seat and size(part) < size(lead):
                    higher = above(table, suit, top_step(table, part.one))
                    rule_out(out.most[other], higher, size(part), load(later[other]))


@kernel
def check_worlds(
    sights: np.ndarray, places: np.ndarray, possible: np.ndarray, hands: np.ndarray, passed: np.ndarray
) -> None:
    """Mark in `possible` each `[5, 2]` of `places`, the seat's own hand included, that fits the deal's history.

    The check takes back the plays one by one. It writes over the sight's lead, over `hands`, which starts as a copy
    of the seats' places, and over `passed`.
    """
    table = sights[0].table
    for world in range(len(places)):
        possible[world] = trace_kitty(sights[0], hands[world], load(places[world, KITTY_ROW]), passed)
    for index in range(table.plays - 1, -1, -1):
        seat, play, lead = table.play_seats[index] & 3, play_at(table, index), play_at(table, index & ~3)
        tried = tried_at(table, index // 4, lead)
        note_lead(table, lead)
        for world in range(len(places)):
            hand = plus(load(hands[world, seat]), play)
            store(hands[world, seat], hand)
            if possible[world] and index & 3:
                possible[world] = may_follow(table, hand, play)
            elif possible[world] and size(tried) > 1:
                in_suit = tried.one & ~suit_slots(table, table.lead_suit) == 0
                possible[world] = (
                    in_suit and not minus(tried, hand).one and cards_led(table, hands[world], seat, tried) == lead
                )


@rule
def may_follow(table: Table, hand: Cards, play: Cards) -> bool:
    """The mask is exact, so a play is legal if its last card may be picked."""
    last = Cards(play.one & -play.one, 0)
    slots = suit_slots(table, table.lead_suit)
    if play.one & ~slots:
        return within(hand, slots) == within(play, slots)
    return following(table, hand, minus(play, last)) & last.one != 0


@kernel
def throw_stoppers(sights: np.ndarray, trick: int, found: np.ndarray) -> int:
    """Write a row of `found` for each way to explain a trick's failed throw: a seat, and cards that it still holds.

    Returns the number of rows, which is 0 if the cards that stopped the throw have been seen.
    """
    sight, table = sights[0], sights[0].table
    part, rows = play_at(table, 4 * trick), 0
    suit, step, pairs = suit_in(table, part), top_step(table, part.one), count(part.two)
    level_step = step_of(table, FIRST_LEVEL_SLOT)
    equals = on_steps(table, TRUMPS, level_step, level_step)
    for turn in range(1, 4):
        seat = (table.play_seats[4 * trick] + turn) & 3
        later = load(sight.hand) if seat == sight.seat else Cards(0, 0)
        for index in range(4 * trick, table.plays):
            if table.play_seats[index] == seat:
                later = plus(later, play_at(table, index))
        if parts_above(table, later, suit, size(part), step):
            return 0
        # Each higher card, or each higher top with each choice among the equal level cards.
        choices = above(table, suit, step) if pairs < 2 else equals
        while choices and seat != sight.seat:
            choice = choices & -choices
            choices ^= choice
            usable = joinable(table, suit_slots(table, suit) & (~equals | choice))
            tops = 1 if pairs < 2 else tractor_tops(table, usable, pairs) & (-2 << step)
            while tops:
                slots = choice if pairs < 2 else tractor_at(table, usable, lowest(tops), pairs)
                tops &= tops - 1
                found[rows, 0] = seat
                found[rows, 1], found[rows, 2] = minus(Cards(slots, slots if pairs else 0), later)
                rows += 1
    return rows
