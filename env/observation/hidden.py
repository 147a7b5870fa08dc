"""The groups that tell of all four hands, for a critic: the real ones in training, and guessed ones in a search.

Seats count from the one to act. While cards are being drawn, the `open_` groups are of the hands as they will be, which
keeps the chance of the draw out of a bid's advantage.
"""

import numpy as np

from ..engine.bits import Cards, copies, count, either, highest, load, minus, plus_card, size, store, within
from ..engine.cards import (
    STEPS,
    SUITS,
    TRUMPS,
    fives_in,
    fives_of_each,
    slot_of,
    suit_of,
    suit_slots,
)
from ..engine.jit import kernel, rule, writer
from ..engine.memory import record_at, write_copies
from ..engine.shapes import RUFF, parts_above, tractor_tops
from ..engine.state import BID, DRAWN, KITTY, NO_TRUMP, NONE, Deal, Table
from ..engine.table import attacks, is_drawing, unpicked_cards, unseen_cards
from .groups import OPEN_LADDER, OPEN_TOP_CARDS, RECORDS, GroupRecord
from .lanes import BySuit, least, mirrored, write_by_suit
from .suits import every_suit, not_below, take_top, write_kinds

# As `STEPS`, and by binary digit: the slots whose step has that digit set.
STEP_DIGITS = (STEPS[:, None] >> np.arange(4)[:, None] & 1) @ (1 << np.arange(64))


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


@writer
def write_hands(deal: Deal, out: GroupRecord) -> None:
    table = deal.now.table
    for turn in range(4):
        write_copies(out.hands[turn], load(deal.hands[(deal.now.seat + turn) % 4]))
    write_copies(out.kitty, load(deal.buried))
    for index in range(DRAWN, DRAWN + KITTY if is_drawing(table) else 0):
        out.kitty[slot_of(table, deal.deck[index])] += 1


@writer
def write_places(deal: Deal, out: GroupRecord) -> None:
    left = unseen_cards(deal.now)
    for place in range(3):
        seat = (deal.now.seat + place + 1) % 4
        unshown = minus(load(deal.hands[seat]), load(deal.now.table.known[seat]))
        write_copies(out.places[place], unshown)
        left = minus(left, load(deal.hands[seat]))
    write_copies(out.places[3], left)


@writer
def write_table(deal: Deal, hands: np.ndarray, out: GroupRecord) -> None:
    table = deal.now.table
    out.open_kitty_points = fives_in(table, load(deal.buried))
    for turn in range(4):
        out.open_pairs_held[turn] = count(hands[turn, 1])
        out.open_points_held[turn] = fives_in(table, load(hands[turn]))
        if 0 < table.plays % 4 < 4 - turn:
            describe_threat(table, load(deal.hands[(deal.now.seat + turn) % 4]), turn, out)


@writer
def write_suits(deal: Deal, hands: np.ndarray, out: GroupRecord) -> None:
    table, picked = deal.now.table, load(deal.now.picked)
    write_kinds(table, out.open_is_side, out.open_is_trumps)
    write_by_suit(out.open_attacking, least(every_suit(table), attacks(table, deal.now.seat)))
    for turn in range(4):
        describe_hand(table, hands, turn, out)
    in_play = slots_held(table, hands)
    for rank in range(OPEN_TOP_CARDS):
        slot, in_play = take_top(in_play)
        for turn in range(4):
            write_by_suit(out.open_top[4 * rank + turn], copies(load(hands[turn]), slot))
    if table.plays % 4:
        out.open_is_led[table.lead_suit] = 1
    elif picked.one and table.phase != BID:
        out.open_is_led[suit_of(table, highest(picked.one))] = 1


@writer
def write_ladders(table: Table, hands: np.ndarray, out: GroupRecord) -> None:
    in_play = slots_held(table, hands)
    for rank in range(OPEN_LADDER):
        slot, in_play = take_top(in_play)
        write_by_suit(out.open_ladder_points[rank], copies(fives_of_each(table), slot))
        for turn in range(4 if rank >= OPEN_TOP_CARDS else 0):
            write_by_suit(out.open_lower[4 * (rank - OPEN_TOP_CARDS) + turn], copies(load(hands[turn]), slot))


@rule
def slots_held(table: Table, hands: np.ndarray) -> BySuit:
    return mirrored((hands[0, 0] | hands[1, 0] | hands[2, 0] | hands[3, 0]) & every_suit(table))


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


@writer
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


@writer
def describe_hand(table: Table, hands: np.ndarray, turn: int, out: GroupRecord) -> None:
    slots, trump_slots, hand = every_suit(table), suit_slots(table, TRUMPS), load(hands[turn])
    held, trumps = within(hand, slots), size(within(hand, trump_slots))
    rivals = load(hands[(turn + 1) & 3]), load(hands[(turn + 3) & 3])
    against = within(either(*rivals), slots)
    masters = size(within(held, not_below(table, against.one)))
    write_by_suit(out.open_length[turn], size(held))
    write_by_suit(out.open_empty[turn], least(slots, 1) - least(held.one, 1))
    write_by_suit(out.open_pairs[turn], count(held.two))
    write_by_suit(out.open_points[turn], fives_in(table, held))
    write_by_suit(out.open_masters[turn], masters)
    write_by_suit(out.open_master_pairs[turn], count(held.two & not_below(table, against.two)))
    write_by_suit(out.open_trumps[turn], least(slots, trumps))
    write_by_suit(out.open_low_cards[turn], count(held.one & ~(hand.two | fives_of_each(table).one)))
    write_by_suit(out.open_height[turn], least(sum_of_steps(table, held), 255))
    for suit in range(SUITS):
        out.open_tractors[turn, suit] = count(tractor_tops(table, hand.two & suit_slots(table, suit), 2))
    cashable, shortest = masters, slots
    for rival in rivals:
        length = size(within(rival, slots))
        shortest = least(shortest, length)
        if rival.one & trump_slots:
            cashable = least(cashable, length)
    write_by_suit(out.open_cashable[turn], cashable)
    write_by_suit(out.open_ruffs[turn], least(shortest - least(shortest, size(held)), trumps))
    # Nobody ruffs trumps.
    out.open_cashable[turn, TRUMPS], out.open_ruffs[turn, TRUMPS] = out.open_masters[turn, TRUMPS], 0


@rule
def sum_of_steps(table: Table, cards: Cards) -> BySuit:
    total = cards.one & 0
    for digit in range(4):
        total = total + (size(within(cards, STEP_DIGITS[int(table.trump == NO_TRUMP), digit])) << digit)
    return total
