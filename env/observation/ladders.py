"""Writes the groups that go through each suit card by card, and through the latest tricks in their order."""

from typing import Any

import numpy as np

from ..engine.bits import copies, count, has, highest, load, lowest, size, within
from ..engine.cards import (
    CARD_AT,
    FIRST_LEVEL_SLOT,
    LITTLE_JOKER,
    SLOTS,
    SUITS,
    TRUMPS,
    fives_of_each,
    higher_and_lower,
    suit_slots,
)
from ..engine.jit import rule, writer
from ..engine.memory import copy_bytes
from ..engine.state import BID, CHEAPER, DONE, POINTS, WINNERS, Sight, Table
from ..engine.table import play_start, unpicked_cards, unseen_cards
from .groups import CLOSE_CARDS, LADDER, LATEST_LEADS, LATEST_TRICKS, TOP_CARDS, GroupRecord
from .lanes import mirrored, write_by_suit
from .suits import every_suit, take_top, write_sizes


@rule
def plays_remembered(table: Table) -> int:
    """The plays in the log. That is none for a weak bot, whose sight has had its log wiped."""
    return table.plays if table.card_log[0, 0] else 0


@rule
def logged_slot(table: Table, place: int) -> Any:
    return np.int64(table.card_log[0, place]) - 1


@rule
def logged_turn(sight: Sight, place: int) -> int:
    """The seat that played a card of the log, counted from the observer."""
    return (sight.table.card_log[1, place] - 1 - sight.seat) & 3


@writer
def write_ladders(sight: Sight, out: GroupRecord) -> None:
    table, own, unseen = sight.table, unpicked_cards(sight), unseen_cards(sight)
    write_sizes(table, out.suit_handed_on, load(sight.handed_on))
    in_play = mirrored((own.one | unseen.one) & every_suit(table))
    for place in range(3):
        seat, left = (sight.seat + place + 1) & 3, in_play
        known, passed = within(load(table.known[seat]), unseen.one), table.passed_over[seat]
        passed_any = (passed[CHEAPER] | passed[POINTS] | passed[WINNERS]) & unseen.one
        for rank in range(CLOSE_CARDS):
            slot, left = take_top(left)
            if known.one:
                write_by_suit(out.ladder_known[3 * rank + place], copies(known, slot))
            write_by_suit(out.ladder_passed[3 * rank + place], passed_any >> slot & 1)
    for rank in range(LADDER):
        slot, in_play = take_top(in_play)
        write_by_suit(out.ladder_points[rank], copies(fives_of_each(table), slot))
        if rank >= TOP_CARDS:
            write_by_suit(out.ladder_own[rank - TOP_CARDS], copies(own, slot))
            write_by_suit(out.ladder_unseen[rank - TOP_CARDS], copies(unseen, slot))
    for back in range(LATEST_LEADS if plays_remembered(table) else 0):
        for turn in range(4):
            copy_bytes(out.led_by[4 * back + turn], table.led_by[back, (sight.seat + turn) & 3], SUITS)
            copy_bytes(out.led_steps[4 * back + turn], table.led_steps[back, (sight.seat + turn) & 3], SUITS)


@writer
def write_tricks(sight: Sight, out: GroupRecord) -> None:
    table = sight.table
    for back in range(min(LATEST_TRICKS, plays_remembered(table) // 4)):
        first_play = (table.plays & ~3) - 4 * back - 4
        start = play_start(table, first_play)
        out.trick_leader[4 * back + logged_turn(sight, start)] = 1
        out.trick_size[back] = play_start(table, first_play + 1) - start
        out.trick_of_trumps[back] = has(suit_slots(table, TRUMPS), logged_slot(table, start))
        for place in range(start, play_start(table, first_play + 4)):
            fives = copies(fives_of_each(table), logged_slot(table, place))
            out.trick_given[4 * back + logged_turn(sight, place)] += fives


@writer
def write_neighbours(sight: Sight, out: GroupRecord) -> None:
    table, own, unseen = sight.table, unpicked_cards(sight), unseen_cards(sight)
    left = sight.allowed & ~(1 << DONE)
    while left:
        slot = lowest(left)
        left &= left - 1
        higher, lower = higher_and_lower(table, slot)
        out.action_rank[slot] = count((own.one | unseen.one) & higher)
        next_own = own.one & higher
        higher &= (next_own & -next_own) - 1
        lower &= -1 << highest(own.one & lower | 1)
        out.action_gap_above[slot] = size(within(unseen, higher))
        out.action_gap_below[slot] = size(within(unseen, lower))
        for other in range(FIRST_LEVEL_SLOT, SLOTS if table.phase == BID else 0):
            cards = CARD_AT[table.level, table.trump]
            by_suit = table.ranked_suits != 0 and cards[other] < cards[slot]
            stronger = other > slot if max(slot, other) >= LITTLE_JOKER else by_suit
            out.action_outbid_by[slot] += unseen.two >> other & stronger
