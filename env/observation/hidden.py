"""The groups that tell of all four hands, for a critic: the real ones in training, and guessed ones in a search.

Seats count from the one to act. While cards are being drawn, the `open_` groups are of the hands as they will be, which
keeps the chance of the draw out of a bid's advantage.
"""

import numpy as np

from ..engine.bits import Cards, copies, count, highest, load, lowest, minus, plus_card, size, store, within
from ..engine.cards import (
    FIVES,
    SUITS,
    TENS,
    TRUMPS,
    fives_in,
    not_below,
    slot_of,
    step_of,
    suit_of,
    suit_slots,
)
from ..engine.jit import kernel, rule
from ..engine.memory import record_at, write_copies
from ..engine.shapes import RUFF, parts_above, tractor_tops
from ..engine.state import BID, DRAWN, HAND, KITTY, NONE, Deal, Table
from ..engine.table import attacks, is_drawing, unpicked_cards, unseen_cards
from .groups import OPEN_LADDER, OPEN_TOP_CARDS, RECORDS, GroupRecord


@kernel
def write(deals: np.ndarray, flat: np.ndarray, layout: np.ndarray, hands: np.ndarray) -> None:
    """Write the hidden groups into rows that `encoder.write` has filled. `hands` is scratch space for four hands."""
    starts = layout[0]
    for index in range(len(deals)):
        deal, row = deals[index], flat[index]
        if starts.hands >= 0:
            write_hands(deal, record_at(row, starts.hands, RECORDS.hands))
        if starts.seat >= 0:
            row[starts.seat + deal.now.seat] = 1
        if starts.places >= 0:
            write_places(deal, record_at(row, starts.places, RECORDS.places))
        if max(starts.open_table, starts.open_suits, starts.open_ladders) >= 0:
            gather_hands(deal, hands)
        if starts.open_table >= 0:
            write_table(deal, hands, record_at(row, starts.open_table, RECORDS.open_table))
        if starts.open_suits >= 0:
            write_suits(deal, hands, record_at(row, starts.open_suits, RECORDS.open_suits))
        if starts.open_ladders >= 0:
            write_ladders(deal.now.table, hands, record_at(row, starts.open_ladders, RECORDS.open_ladders))


@rule
def write_hands(deal: Deal, out: GroupRecord) -> None:
    table = deal.now.table
    for turn in range(4):
        write_copies(out.hands[turn], load(deal.hands[(deal.now.seat + turn) % 4]))
    write_copies(out.kitty, load(deal.buried))
    for index in range(DRAWN, DRAWN + KITTY if is_drawing(table) else 0):
        out.kitty[slot_of(table, deal.deck[index])] += 1


@rule
def write_places(deal: Deal, out: GroupRecord) -> None:
    left = unseen_cards(deal.now)
    for place in range(3):
        seat = (deal.now.seat + place + 1) % 4
        unshown = minus(load(deal.hands[seat]), load(deal.now.table.known[seat]))
        write_copies(out.places[place], unshown)
        left = minus(left, load(deal.hands[seat]))
    write_copies(out.places[3], left)


@rule
def write_table(deal: Deal, hands: np.ndarray, out: GroupRecord) -> None:
    table = deal.now.table
    out.open_kitty_points = fives_in(table, load(deal.buried))
    for turn in range(4):
        out.open_pairs_held[turn] = count(hands[turn, 1])
        out.open_points_held[turn] = fives_in(table, load(hands[turn]))
        if 0 < table.plays % 4 < 4 - turn:
            describe_threat(table, load(deal.hands[(deal.now.seat + turn) % 4]), turn, out)


@rule
def write_suits(deal: Deal, hands: np.ndarray, out: GroupRecord) -> None:
    table, picked = deal.now.table, load(deal.now.picked)
    for suit in range(SUITS):
        if suit_slots(table, suit):
            describe_suit(table, hands, suit, out)
            describe_ruffs(suit, out)
            out.open_attacking[suit] = attacks(table, deal.now.seat)
    if table.plays % 4:
        out.open_is_led[table.lead_suit] = 1
    elif picked.one and table.phase != BID:
        out.open_is_led[suit_of(table, highest(picked.one))] = 1


@rule
def write_ladders(table: Table, hands: np.ndarray, out: GroupRecord) -> None:
    for suit in range(SUITS):
        in_play = (hands[0, 0] | hands[1, 0] | hands[2, 0] | hands[3, 0]) & suit_slots(table, suit)
        for rank in range(min(OPEN_LADDER, count(in_play))):
            slot = highest(in_play)
            in_play ^= 1 << slot
            out.open_ladder_points[rank, suit] = fives_in(table, Cards(1 << slot, 0))
            for turn in range(4 if rank >= OPEN_TOP_CARDS else 0):
                out.open_lower[4 * (rank - OPEN_TOP_CARDS) + turn, suit] = copies(load(hands[turn]), slot)


@rule
def gather_hands(deal: Deal, hands: np.ndarray) -> None:
    """Set `hands`, from the seat to act on: without the picked cards, and with the cards still to be drawn."""
    now, table = deal.now, deal.now.table
    for turn in range(4):
        store(hands[turn], load(deal.hands[(now.seat + turn) % 4]))
    if not is_drawing(table):
        store(hands[0], unpicked_cards(now))
        return
    for index in range(table.dealt, DRAWN if table.dealer == NONE else DRAWN + KITTY):
        turn = ((table.first + index if index < DRAWN else table.dealer) - now.seat) % 4
        store(hands[turn], plus_card(load(hands[turn]), slot_of(table, deal.deck[index])))


@rule
def describe_threat(table: Table, hand: Cards, turn: int, out: GroupRecord) -> None:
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
def describe_suit(table: Table, hands: np.ndarray, suit: int, out: GroupRecord) -> None:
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
        out.open_trumps[turn, suit] = size(within(load(hands[turn]), suit_slots(table, TRUMPS)))
        out.open_low_cards[turn, suit] = count(held.one & ~held.two & ~(FIVES[table.level] | TENS[table.level]))
        height, left = 0, held.one
        while left:
            slot = lowest(left)
            left &= left - 1
            height += step_of(table, slot) * copies(held, slot)
        out.open_height[turn, suit] = min(255, height)
    for rank in range(min(OPEN_TOP_CARDS, count(in_play))):
        slot = highest(in_play)
        in_play ^= 1 << slot
        for turn in range(4):
            out.open_top[4 * rank + turn, suit] = copies(load(hands[turn]), slot)


@rule
def describe_ruffs(suit: int, out: GroupRecord) -> None:
    """These parts follow from those that `describe_suit` has written."""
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
