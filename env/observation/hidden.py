"""The groups that tell of all four hands, for a critic: the real ones in training, and guessed ones in a search.

Seats count from the one to act. While cards are being drawn, the `open_` groups are of the hands as they will be, which
takes the luck of the draw out of a bid's advantage.
"""

import numpy as np

from ..engine.bits import Cards, copies, count, highest, load, lowest, minus, plus_card, size, store, within
from ..engine.cards import (
    FIVES,
    SLOT_OF,
    SLOTS,
    SUITS,
    TENS,
    TRUMPS,
    above,
    fives_in,
    step_of,
    suit_of,
    suit_slots,
    top_step,
)
from ..engine.jit import kernel, rule
from ..engine.memory import record_at, write_copies
from ..engine.shapes import RUFF, parts_above, tractor_tops
from ..engine.state import BID, DRAWN, HAND, KITTY, NONE, Deal, Table
from ..engine.table import attacks, is_drawing
from .layout import Group, Part, Written
from .odds import unseen_cards

TOP_CARDS, LADDER = 6, 14

HAND_PARTS = (
    Part("hands", 4, 2, "each seat's cards"),
    Part("kitty", 1, 2, "the kitty, except while a seat holds it"),
)
PLACE_PARTS = (Part("places", 4, 2, "unseen cards that nobody has shown: with seats 1 to 3, and with no seat"),)
SEAT_PARTS = (Part("seat", 4, 1, "the seat to act, counted from `player_0`"),)
TABLE_PARTS = (
    Part("open_kitty_points", 1, 4, "points buried"),
    Part("open_can_beat", 4, 1, "each seat that is still to play can beat the best play so far"),
    Part("open_must_ruff", 4, 1, "it has none of the led suit"),
    Part("open_pairs_held", 4, 4, "each seat's pairs"),
    Part("open_points_held", 4, 10, "each seat's points"),
)
SUIT_PARTS = (
    Part("open_is_side", 1, 1, "a side suit of this deal"),
    Part("open_is_trumps", 1, 1, "the trumps"),
    Part("open_is_led", 1, 1, "the suit led to this trick, or picked for the lead"),
    Part("open_length", 4, 6, "each seat's cards"),
    Part("open_empty", 4, 1, "it has none"),
    Part("open_pairs", 4, 2, "its pairs"),
    Part("open_tractors", 4, 1, "its neighbouring pairs"),
    Part("open_points", 4, 4, "its points"),
    Part("open_height", 4, 40, "the sum of its cards' steps"),
    Part("open_masters", 4, 2, "its cards that the other team cannot beat in the suit"),
    Part("open_master_pairs", 4, 1, "the same for pairs"),
    Part("open_top", 4 * TOP_CARDS, 2, "each seat's copies of the highest card in play, and so on down"),
    Part("open_attacking", 1, 1, "the team to act attacks"),
    Part("open_trumps", 4, 6, "each seat's trumps, the same in every suit"),
    Part("open_cashable", 4, 2, "its masters that the other team must follow to, or cannot ruff"),
    Part("open_ruffs", 4, 2, "tricks in which the other team still follows, and the seat could ruff"),
    Part("open_low_cards", 4, 3, "its cards with no points and no twin"),
)
LADDER_PARTS = (
    Part("open_lower", 4 * (LADDER - TOP_CARDS), 2, "`open_top` for the lower cards"),
    Part("open_ladder_points", LADDER, 2, "the points of each card in play, highest first"),
)
GROUPS = {
    "hands": Group(HAND_PARTS, SLOTS),
    "seat": Group(SEAT_PARTS, 1),
    "places": Group(PLACE_PARTS, SLOTS),
    "open_table": Group(TABLE_PARTS, 1),
    "open_suits": Group(SUIT_PARTS, SUITS),
    "open_ladders": Group(LADDER_PARTS, SUITS),
}
HANDS, SEAT, PLACES, OPEN_TABLE, OPEN_SUITS, OPEN_LADDERS = range(len(GROUPS))
RECORDS = tuple(np.dtype(group.fields) for group in GROUPS.values())


@kernel
def write(deals: np.ndarray, flat: np.ndarray, starts: np.ndarray, hands: np.ndarray) -> None:
    """As `encoder.write`, which has cleared the rows. `hands` is room for four."""
    for index in range(len(deals)):
        deal, row = deals[index], flat[index]
        if starts[HANDS] >= 0:
            write_hands(deal, record_at(row, starts[HANDS], RECORDS[HANDS]))
        if starts[SEAT] >= 0:
            row[starts[SEAT] + deal.now.seat] = 1
        if starts[PLACES] >= 0:
            write_places(deal, record_at(row, starts[PLACES], RECORDS[PLACES]))
        if max(starts[OPEN_TABLE], starts[OPEN_SUITS], starts[OPEN_LADDERS]) >= 0:
            gather_hands(deal, hands)
        if starts[OPEN_TABLE] >= 0:
            write_table(deal, hands, record_at(row, starts[OPEN_TABLE], RECORDS[OPEN_TABLE]))
        if starts[OPEN_SUITS] >= 0:
            write_suits(deal, hands, record_at(row, starts[OPEN_SUITS], RECORDS[OPEN_SUITS]))
        if starts[OPEN_LADDERS] >= 0:
            write_ladders(deal.now.table, hands, record_at(row, starts[OPEN_LADDERS], RECORDS[OPEN_LADDERS]))


@rule
def write_hands(deal: Deal, out: Written) -> None:
    table = deal.now.table
    for turn in range(4):
        hand = load(deal.hands[(deal.now.seat + turn) % 4])
        write_copies(out.hands[turn], hand.one, hand.two)
    write_copies(out.kitty, deal.buried[0], deal.buried[1])
    for index in range(DRAWN, DRAWN + KITTY if is_drawing(table) else 0):
        out.kitty[SLOT_OF[table.level, table.trump, deal.deck[index]]] += 1


@rule
def write_places(deal: Deal, out: Written) -> None:
    left = unseen_cards(deal.now)
    for place in range(3):
        seat = (deal.now.seat + place + 1) % 4
        unshown = minus(load(deal.hands[seat]), load(deal.now.table.known[seat]))
        write_copies(out.places[place], unshown.one, unshown.two)
        left = minus(left, load(deal.hands[seat]))
    write_copies(out.places[3], left.one, left.two)


@rule
def write_table(deal: Deal, hands: np.ndarray, out: Written) -> None:
    table = deal.now.table
    out.open_kitty_points = fives_in(table, load(deal.buried))
    for turn in range(4):
        out.open_pairs_held[turn] = count(hands[turn, 1])
        out.open_points_held[turn] = fives_in(table, load(hands[turn]))
        if 0 < table.plays % 4 < 4 - turn:
            describe_threat(table, load(deal.hands[(deal.now.seat + turn) % 4]), turn, out)


@rule
def write_suits(deal: Deal, hands: np.ndarray, out: Written) -> None:
    table, picked = deal.now.table, load(deal.now.picked)
    for suit in range(SUITS):
        if suit_slots(table, suit):
            describe_suit(table, hands, suit, out)
            describe_prospects(table, hands, suit, out)
            out.open_attacking[suit] = attacks(table, deal.now.seat)
    if table.plays % 4:
        out.open_is_led[table.lead_suit] = 1
    elif picked.one and table.phase != BID:
        out.open_is_led[suit_of(table, highest(picked.one))] = 1


@rule
def write_ladders(table: Table, hands: np.ndarray, out: Written) -> None:
    for suit in range(SUITS):
        in_play = (hands[0, 0] | hands[1, 0] | hands[2, 0] | hands[3, 0]) & suit_slots(table, suit)
        for rank in range(min(LADDER, count(in_play))):
            slot = highest(in_play)
            in_play ^= 1 << slot
            out.open_ladder_points[rank, suit] = fives_in(table, Cards(1 << slot, 0))
            for turn in range(4 if rank >= TOP_CARDS else 0):
                out.open_lower[4 * (rank - TOP_CARDS) + turn, suit] = copies(load(hands[turn]), slot)


@rule
def gather_hands(deal: Deal, hands: np.ndarray) -> None:
    now, table = deal.now, deal.now.table
    for turn in range(4):
        store(hands[turn], load(deal.hands[(now.seat + turn) % 4]))
    if not is_drawing(table):
        store(hands[0], minus(load(now.hand), load(now.picked)))
        return
    for index in range(table.dealt, DRAWN if table.dealer == NONE else DRAWN + KITTY):
        turn = ((table.first + index if index < DRAWN else table.dealer) - now.seat) % 4
        store(hands[turn], plus_card(load(hands[turn]), SLOT_OF[table.level, table.trump, deal.deck[index]]))


@rule
def describe_threat(table: Table, hand: Cards, turn: int, out: Written) -> None:
    ruffs = hand.one & suit_slots(table, table.lead_suit) == 0
    step = table.winning_strength - 1
    if ruffs:
        step = max(-1, step - RUFF)
    out.open_must_ruff[turn] = ruffs
    if step < RUFF:
        out.open_can_beat[turn] = (
            parts_above(table, hand, TRUMPS if ruffs else table.lead_suit, table.lead_longest, step) > 0
        )


@rule
def describe_suit(table: Table, hands: np.ndarray, suit: int, out: Written) -> None:
    slots, in_play = suit_slots(table, suit), 0
    out.open_is_side[suit] = suit != TRUMPS
    out.open_is_trumps[suit] = suit == TRUMPS
    for turn in range(4):
        held = within(load(hands[turn]), slots)
        rivals = (hands[(turn + 1) % 4, 0] | hands[(turn + 3) % 4, 0]) & slots
        rival_pairs = (hands[(turn + 1) % 4, 1] | hands[(turn + 3) % 4, 1]) & slots
        in_play |= held.one
        out.open_length[turn, suit] = size(held)
        out.open_empty[turn, suit] = held.one == 0
        out.open_pairs[turn, suit] = count(held.two)
        out.open_tractors[turn, suit] = count(tractor_tops(table, held.two, 2))
        out.open_points[turn, suit] = fives_in(table, held)
        out.open_masters[turn, suit] = size(within(held, not_below(table, suit, rivals)))
        out.open_master_pairs[turn, suit] = count(held.two & not_below(table, suit, rival_pairs))
        height, left = 0, held.one
        while left:
            slot = lowest(left)
            left &= left - 1
            height += step_of(table, slot) * copies(held, slot)
        out.open_height[turn, suit] = min(255, height)
    for rank in range(min(TOP_CARDS, count(in_play))):
        slot = highest(in_play)
        in_play ^= 1 << slot
        for turn in range(4):
            out.open_top[4 * rank + turn, suit] = copies(load(hands[turn]), slot)


@rule
def describe_prospects(table: Table, hands: np.ndarray, suit: int, out: Written) -> None:
    plain = suit_slots(table, suit) & ~(FIVES[table.level] | TENS[table.level])
    for turn in range(4):
        out.open_trumps[turn, suit] = size(within(load(hands[turn]), suit_slots(table, TRUMPS)))
        out.open_low_cards[turn, suit] = count(hands[turn, 0] & ~hands[turn, 1] & plain)
    for turn in range(4):
        cashable, shortest = np.int64(out.open_masters[turn, suit]), HAND
        for rival in ((turn + 1) % 4, (turn + 3) % 4):
            shortest = min(shortest, out.open_length[rival, suit])
            if suit != TRUMPS and out.open_trumps[rival, suit]:
                cashable = min(cashable, out.open_length[rival, suit])
        out.open_cashable[turn, suit] = cashable
        out.open_ruffs[turn, suit] = (suit != TRUMPS) * min(
            out.open_trumps[turn, suit], max(0, shortest - out.open_length[turn, suit])
        )


@rule
def not_below(table: Table, suit: int, slots: int) -> int:
    return above(table, suit, top_step(table, slots) - 1 if slots else -1)
