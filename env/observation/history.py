"""Writes the groups that hold a deal's history, and what it suggests about each hand."""

import numpy as np

from ..engine.bits import Cards, load, within
from ..engine.cards import LITTLE_JOKER, SUIT_LENGTH, SUITS, TRUMPS, slot_of, suit_of
from ..engine.jit import rule, writer
from ..engine.memory import copy_bytes, write_copies
from ..engine.state import DRAWN, NONE, Sight, Table
from .groups import RECENT, SHOWN_BIDS, THROW_BYTES, GroupRecord
from .lanes import BySuit, least, read_by_suit, write_by_suit
from .odds import Odds
from .suits import write_sizes


@writer
def write_start(sight: Sight, out: GroupRecord) -> None:
    table = sight.table
    out.first[(table.first - sight.seat) & 3] = 1
    if table.flipped != NONE:
        out.flipped = slot_of(table, table.flipped) + 1


@writer
def write_bids(sight: Sight, out: GroupRecord) -> None:
    table = sight.table
    for column, bid in enumerate(range(max(0, table.bids - SHOWN_BIDS), table.bids)):
        out.bid_seat[column] = ((table.bid_seats[bid] - sight.seat) & 3) + 1
        out.bid_card[column] = slot_of(table, table.bid_cards[bid]) + 1
        out.bid_size[column] = table.bid_sizes[bid]
        out.bid_after[column] = table.bid_dealt[bid]


@writer
def write_suit_bids(sight: Sight, out: GroupRecord) -> None:
    table = sight.table
    for bid in range(table.bids):
        slot = slot_of(table, table.bid_cards[bid])
        # The four level cards lie in the order of the four runs of twelve.
        suit = TRUMPS if slot >= LITTLE_JOKER else suit_of(table, slot % SUIT_LENGTH * SUIT_LENGTH)
        out.suit_bid[(table.bid_seats[bid] - sight.seat) & 3, suit] = table.bid_sizes[bid]


@writer
def write_passed_cards(sight: Sight, out: GroupRecord) -> None:
    for place in range(3 if sight.table.plays else 0):
        passed = sight.table.passed_over[(sight.seat + place + 1) & 3]
        for kind, part in enumerate((out.passed_cheaper, out.passed_points, out.passed_winners)):
            write_copies(part[place], Cards(passed[kind], 0))


@rule
def recent(tricks: np.ndarray, now: int) -> BySuit:
    trick = read_by_suit(tricks)
    return least(trick, 1) * (RECENT - least(now - trick, RECENT - 1))


@writer
def write_tells(sight: Sight, odds: Odds, out: GroupRecord) -> None:
    table, now, unseen = sight.table, sight.table.plays // 4 + 1, load(odds.unseen)
    for turn in range(4):
        seat = (sight.seat + turn) & 3
        write_sizes(table, out.suit_played[turn], load(table.played[seat]))
        write_by_suit(out.suit_last_led[turn], recent(table.last_led[seat], now))
        write_by_suit(out.suit_last_discarded[turn], recent(table.last_discarded[seat], now))
        copy_bytes(out.suit_last_step[turn], table.last_step[seat], SUITS)
    for place in range(3):
        passed = table.passed_over[(sight.seat + place + 1) & 3]
        for kind, part in enumerate((out.suit_passed_cheaper, out.suit_passed_points, out.suit_passed_winners)):
            write_sizes(table, part[place], within(unseen, passed[kind]))


@writer
def write_plays(sight: Sight, out: GroupRecord) -> None:
    table, observer = sight.table, sight.seat
    copy_bytes(out.play_card, table.card_log[0], DRAWN)
    copy_bytes(out.play_seat, table.card_log[1], DRAWN)
    copy_bytes(out.play_trick, table.card_log[2], DRAWN)
    for index in range(DRAWN):
        seat = out.play_seat[index]
        out.play_seat[index] = (((seat - observer - 1) & 3) + 1) * (seat > 0)


@writer
def write_throws(table: Table, out: GroupRecord) -> None:
    for trick in range((table.plays + 3) // 4):
        if table.failed_throws[trick, 0]:
            for byte in range(THROW_BYTES):
                out.failed_throws[trick, byte] = table.failed_throws[trick, byte // 7] >> 8 * (byte % 7) & 255
