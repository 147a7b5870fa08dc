"""Writes observation version 1 from one seat's sight. `layout_v1.py` says what each part means."""

import numpy as np

from ..engine.bits import Cards, either, load, lowest, plus_card, size, within
from ..engine.cards import LITTLE_JOKER, SLOT_OF, SUIT_LENGTH, SUITS, TRUMPS, above, step_of, suit_of, suit_slots
from ..engine.jit import any_stride_kernel, inlined_rule, rule
from ..engine.memory import clear, copy_bytes, prefetch, prefetch_hot, write_copies, write_marks
from ..engine.shapes import first_part
from ..engine.state import CHEAPER, DONE, DRAWN, NONE, PLAY, POINTS, WINNERS, Sight, Table
from .actions_v0 import Observation
from .lanes import row
from .layout_v1 import LAYOUT, RECENT, THROW_BYTES
from .observe_v0 import STAGE, write_version_0
from .odds import ODDS, Odds
from .outlook import tractor_through

OBSERVATION, SIZE = LAYOUT.dtype, LAYOUT.size
RASH_CHANCE = 102  # of 255, for a throw to fail. It is below a half, since the odds are rough


@any_stride_kernel
def write(sights: np.ndarray, flat: np.ndarray, masks: np.ndarray) -> None:
    scratch, named = np.zeros(1, ODDS), flat.view(OBSERVATION)
    for index in range(len(sights)):
        sight, odds, out = sights[index], scratch[0], named[index, 0]
        prefetch_hot(sights[min(index + 1, len(sights) - 1)])
        clear(out)
        write_marks(masks[index], sight.allowed, 1)
        write_version_0(sight, odds, out, SIZE)
        prefetch(out, SIZE + 4 * STAGE, 2 * SIZE)
        write_table(sight, out)
        write_suits(sight, odds, out)
        write_bids(sight, out)
        if sight.table.plays:
            write_tells(sight, odds, out)
            write_plays(sight, out)
        if sight.table.throws and sight.table.phase == PLAY and sight.table.plays % 4 == 0 and sight.picked[0]:
            write_rash_throws(sight, odds, out)


@rule
def score_step(points: int) -> int:
    return points // 40 + 1 if points > 0 else 0


@rule
def write_table(sight: Sight, out: Observation) -> None:
    table, step = sight.table, score_step(sight.table.points)
    out.throw_penalty[table.throw_penalty] = 1
    out.self_counter = table.self_counter
    out.points_below_zero = min(255, max(0, -table.points) // 5)
    out.trick_reaches = score_step(table.points + table.trick_points) - step
    for reached in range(4):
        out.points_step[reached] = step > reached
    out.ending = max(0, 8 - size(load(sight.hand))) * (table.phase == PLAY)
    out.first[(table.first - sight.seat) & 3] = 1
    if table.flipped != NONE:
        out.kitty_flipped = 1
        out.flipped = SLOT_OF[table.level, table.trump, table.flipped] + 1


@rule
def write_suits(sight: Sight, odds: Odds, out: Observation) -> None:
    for suit in range(SUITS):
        slots = suit_slots(sight.table, suit)
        if slots:
            shares = row(odds.share, suit) * 255 + 0.5
            for place in range(4):
                out.suit_share[place, suit] = int(shares[place])
            out.suit_buried[suit] = size(within(load(sight.buried), slots))


@rule
def write_bids(sight: Sight, out: Observation) -> None:
    table = sight.table
    out.bid_count = table.bids
    for bid in range(table.bids):
        turn, slot = (table.bid_seats[bid] - sight.seat) & 3, SLOT_OF[table.level, table.trump, table.bid_cards[bid]]
        out.bid_seat[bid] = turn + 1
        out.bid_card[bid] = slot + 1
        out.bid_size[bid] = table.bid_sizes[bid]
        out.bid_after[bid] = out.bid_dealt = table.bid_dealt[bid]
        # The four level cards lie in the order of the four runs of twelve.
        suit = TRUMPS if slot >= LITTLE_JOKER else suit_of(table, slot % SUIT_LENGTH * SUIT_LENGTH)
        out.suit_bid[turn, suit] = table.bid_sizes[bid]


@rule
def recent(trick: int, now: int) -> int:
    return max(1, RECENT - now + trick) * (trick > 0)


@rule
def write_tells(sight: Sight, odds: Odds, out: Observation) -> None:
    table, now, unseen = sight.table, sight.table.plays // 4 + 1, load(odds.unseen)
    observer, suits = sight.seat, slots_by_suit(table)
    for turn in range(4):
        seat = (observer + turn) & 3
        write_sizes(out.suit_played[turn], load(table.played[seat]), suits)
        for suit in range(SUITS):
            out.suit_last_led[turn, suit] = recent(table.last_led[seat, suit], now)
            out.suit_last_discarded[turn, suit] = recent(table.last_discarded[seat, suit], now)
        copy_bytes(out.suit_last_step[turn], table.last_step[seat], SUITS)
    for place in range(3):
        passed = table.passed_over[(observer + place + 1) & 3]
        write_copies(out.passed_cheaper[place], passed[CHEAPER], 0)
        write_copies(out.passed_points[place], passed[POINTS], 0)
        write_copies(out.passed_winners[place], passed[WINNERS], 0)
        write_sizes(out.suit_passed_cheaper[place], within(unseen, passed[CHEAPER]), suits)
        write_sizes(out.suit_passed_points[place], within(unseen, passed[POINTS]), suits)
        write_sizes(out.suit_passed_winners[place], within(unseen, passed[WINNERS]), suits)


@inlined_rule
def slots_by_suit(table: Table) -> tuple[int, ...]:
    return suit_slots(table, 0), suit_slots(table, 1), suit_slots(table, 2), suit_slots(table, 3), suit_slots(table, 4)


@inlined_rule
def write_sizes(sizes: np.ndarray, cards: Cards, suits: tuple[int, ...]) -> None:
    for suit in range(SUITS):
        sizes[suit] = size(within(cards, suits[suit]))


@rule
def write_plays(sight: Sight, out: Observation) -> None:
    table, observer = sight.table, sight.seat
    copy_bytes(out.play_card, table.card_log[0], DRAWN)
    copy_bytes(out.play_seat, table.card_log[1], DRAWN)
    copy_bytes(out.play_trick, table.card_log[2], DRAWN)
    for index in range(DRAWN):
        seat = out.play_seat[index]
        out.play_seat[index] = (((seat - observer - 1) & 3) + 1) * (seat > 0)
    for trick in range((table.plays + 3) // 4 if table.throws else 0):
        if table.failed_throws[trick, 0]:
            for byte in range(THROW_BYTES):
                out.failed_throws[trick, byte] = table.failed_throws[trick, byte // 7] >> 8 * (byte % 7) & 255


@rule
def write_rash_throws(sight: Sight, odds: Odds, out: Observation) -> None:
    """A card is rash only if its whole pair or tractor is too. If every action is rash, none is marked."""
    table, picked, rash, left, limit = sight.table, load(sight.picked), 0, sight.allowed, RASH_CHANCE
    suit = suit_of(table, lowest(picked.one))
    # The odds do not know that a failed throw proves a higher card or pair, so in its suit any risk is too much.
    for trick in range(table.plays // 4):
        if table.failed_throws[trick, 0] & suit_slots(table, suit):
            limit = 1
    # Nor do they count a pair of which one card was shown.
    half_shown = 0
    for place in range(3):
        if out.suit_share[place, suit] >= limit:
            half_shown |= odds.known[place, 0] & odds.hidden[0]
    while left:
        action = lowest(left)
        left &= left - 1
        lead = picked
        if action != DONE:
            tractor = tractor_through(table, load(sight.hand), action)
            lead = either(plus_card(picked, action), Cards(tractor, tractor))
        outranked = lead.two != 0 and half_shown & above(table, suit, step_of(table, lowest(lead.two))) != 0
        risky = min(out.action_fail_chance[action], out.action_long_fail_chance[action]) >= limit
        rash |= (risky or (outranked and size(first_part(table, lead)) < size(lead))) << action
    if rash != sight.allowed:
        write_marks(out.action_is_rash, rash, 1)
