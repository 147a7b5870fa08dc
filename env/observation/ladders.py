"""Writes the groups that go through each suit card by card, and through the latest tricks in their order."""

import numpy as np

from ..engine.bits import Cards, copies, count, highest, load, lowest, size, within
from ..engine.cards import (
    CARD_AT,
    FIRST_LEVEL_SLOT,
    LITTLE_JOKER,
    SLOTS,
    SUITS,
    TRUMPS,
    above,
    fives_in,
    on_steps,
    step_of,
    suit_in,
    suit_of,
    suit_slots,
    top_step,
)
from ..engine.jit import rule
from ..engine.state import BID, CHEAPER, DONE, POINTS, WINNERS, Sight, Table
from ..engine.table import play_at, unpicked_cards, unseen_cards
from .groups import CLOSE_CARDS, LADDER, LATEST_LEADS, LATEST_TRICKS, TOP_CARDS, GroupRecord


@rule
def plays_remembered(table: Table) -> int:
    """The plays in the log. That is none for a weak bot, whose sight has had its log wiped."""
    return table.plays if table.card_log[0, 0] else 0


@rule
def write_ladders(sight: Sight, out: GroupRecord) -> None:
    table, own, unseen = sight.table, unpicked_cards(sight), unseen_cards(sight)
    for suit in range(SUITS):
        slots = suit_slots(table, suit)
        out.suit_handed_on[suit] = size(within(load(sight.handed_on), slots))
        in_play = (own.one | unseen.one) & slots
        for rank in range(min(LADDER, count(in_play))):
            slot = highest(in_play)
            in_play ^= 1 << slot
            out.ladder_points[rank, suit] = fives_in(table, Cards(1 << slot, 0))
            if rank >= TOP_CARDS:
                out.ladder_own[rank - TOP_CARDS, suit] = copies(own, slot)
                out.ladder_unseen[rank - TOP_CARDS, suit] = copies(unseen, slot)
            for place in range(3 if rank < CLOSE_CARDS and copies(unseen, slot) else 0):
                seat = (sight.seat + place + 1) & 3
                passed = table.passed_over[seat]
                out.ladder_known[3 * rank + place, suit] = copies(load(table.known[seat]), slot)
                out.ladder_passed[3 * rank + place, suit] = (
                    passed[CHEAPER] | passed[POINTS] | passed[WINNERS]
                ) >> slot & 1
    write_latest_leads(sight, out)


@rule
def write_latest_leads(sight: Sight, out: GroupRecord) -> None:
    table = sight.table
    for start in range((plays_remembered(table) + 3) // 4 * 4 - 4, -1, -4):
        suit, back = suit_in(table, play_at(table, start)), np.int64(0)
        for row in range(4 * LATEST_LEADS):
            back += np.int64(out.led_by[row, suit])
        for index in range(start, min(start + 4, table.plays) if back < LATEST_LEADS else 0):
            row = 4 * back + ((table.play_seats[index] - sight.seat) & 3)
            followed = play_at(table, index).one & suit_slots(table, suit)
            out.led_by[row, suit] = index == start
            out.led_steps[row, suit] = top_step(table, followed) + 1 if followed else 0


@rule
def write_tricks(sight: Sight, out: GroupRecord) -> None:
    table = sight.table
    for back in range(min(LATEST_TRICKS, plays_remembered(table) // 4)):
        start = (table.plays & ~3) - 4 * back - 4
        lead = play_at(table, start)
        out.trick_size[back], out.trick_of_trumps[back] = size(lead), suit_in(table, lead) == TRUMPS
        for index in range(start, start + 4):
            row = 4 * back + ((table.play_seats[index] - sight.seat) & 3)
            out.trick_leader[row], out.trick_given[row] = index == start, fives_in(table, play_at(table, index))


@rule
def write_neighbours(sight: Sight, out: GroupRecord) -> None:
    table, own, unseen = sight.table, unpicked_cards(sight), unseen_cards(sight)
    left = sight.allowed & ~(1 << DONE)
    while left:
        slot = lowest(left)
        left &= left - 1
        suit, step = suit_of(table, slot), step_of(table, slot)
        higher, lower = above(table, suit, step), on_steps(table, suit, 0, step - 1)
        out.action_rank[slot] = count((own.one | unseen.one) & higher)
        if own.one & higher:
            higher &= (1 << lowest(own.one & higher)) - 1
        if own.one & lower:
            lower &= -1 << highest(own.one & lower)
        out.action_gap_above[slot] = size(within(unseen, higher))
        out.action_gap_below[slot] = size(within(unseen, lower))
        for other in range(FIRST_LEVEL_SLOT, SLOTS if table.phase == BID else 0):
            cards = CARD_AT[table.level, table.trump]
            by_suit = table.ranked_suits != 0 and cards[other] < cards[slot]
            stronger = other > slot if max(slot, other) >= LITTLE_JOKER else by_suit
            out.action_outbid_by[slot] += unseen.two >> other & stronger
