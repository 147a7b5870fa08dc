"""Writes observation version 0 from one seat's sight. `layout_v0.py` says what each part means."""

from typing import Any, TypeAlias

import numpy as np

from ..engine.bits import (
    Cards,
    copies,
    count,
    either,
    has,
    highest,
    load,
    lowest,
    minus,
    plus_card,
    size,
    within,
    write_copies,
)
from ..engine.cards import (
    ALL_SLOTS,
    FIRST_LEVEL_SLOT,
    JOKERS,
    LEVEL_CARDS,
    LITTLE_JOKER,
    ONE_SUIT,
    SUIT_LENGTH,
    SUITS,
    TRUMPS,
    above,
    points_in,
    step_of,
    suit_of,
    suit_slots,
    top_step,
)
from ..engine.jit import inlined_rule, kernel, rule
from ..engine.shapes import RUFF, tractor_at
from ..engine.state import BID, DONE, DRAWN, LAST_BIDDER, NO_TRUMP, NONE, PLAY, Sight
from ..engine.table import attacks
from .layout_v0 import LAYOUT, TOP_CARDS
from .odds import ODDS, Odds, Threats, chance_to_win, count_cards
from .outlook import chance_to_fail, follow_threats, lead_threats, reachable_strength, tractor_through

Observation: TypeAlias = Any  # one record of OBSERVATION
OBSERVATION, SIZE = LAYOUT.dtype, LAYOUT.size


@kernel
def write(sights: np.ndarray, flat: np.ndarray, masks: np.ndarray) -> None:
    scratch, named = np.empty(1, ODDS), flat.view(OBSERVATION)
    for index in range(len(sights)):
        sight, odds, out = sights[index], scratch[0], named[index, 0]
        for byte in range(SIZE):
            flat[index, byte] = 0
        write_copies(masks[index], sight.allowed, 0)
        masks[index, DONE] = has(sight.allowed, DONE)
        write_version_0(sight, odds, out)


@rule
def write_version_0(sight: Sight, odds: Odds, out: Observation) -> None:
    """Fill `odds`, and this version's parts of a record that is all 0."""
    count_cards(sight, odds)
    write_cards(sight, odds, out)
    write_table(sight, odds, out)
    write_settings(sight, out)
    write_suits(sight, odds, out)
    write_actions(sight, odds, out)


@rule
def chance_byte(chance: float) -> int:
    return int(chance * 255 + 0.5)


@rule
def write_counts(row: np.ndarray, cards: Cards) -> None:
    write_copies(row, cards.one, cards.two)


@rule
def write_cards(sight: Sight, odds: Odds, out: Observation) -> None:
    table = sight.table
    write_counts(out.hand, load(sight.hand))
    write_counts(out.picked, load(sight.picked))
    write_counts(out.buried, load(sight.buried))
    write_counts(out.unseen, load(odds.unseen))
    for turn in range(4):
        seat = (sight.seat + turn) % 4
        write_counts(out.played[turn], load(table.played[seat]))
        write_counts(out.trick[turn], load(table.trick[seat]))
        write_counts(out.known[turn], load(table.known[seat]))


@rule
def write_table(sight: Sight, odds: Odds, out: Observation) -> None:
    table, picked = sight.table, load(sight.picked)
    out.phase[table.phase] = 1
    if table.dealer != NONE:
        out.dealer[(table.dealer - sight.seat) % 4] = 1
    out.attacking = attacks(table, sight.seat)
    out.no_trump = table.trump == NO_TRUMP and (table.bids > 0 or table.phase != BID)
    out.level_points = points_in(table, Cards(1 << FIRST_LEVEL_SLOT, 0)) // 5
    out.first_level = table.level == 0
    out.to_draw = DRAWN - table.dealt
    if table.bids:
        out.bidder[(table.bidder - sight.seat) % 4] = 1
        out.bid_strength = table.bid_strength
    out.hand_size = size(load(sight.hand)) - size(picked)
    points = max(0, table.points)
    out.points = min(255, points // 5)
    out.points_short = max(0, 80 - points) // 5
    out.points_to_step = (40 - points % 40) // 5 if points else 1
    out.points_unseen = points_in(table, load(odds.unseen)) // 5
    out.points_buried = points_in(table, load(sight.buried)) // 5
    if table.phase == PLAY:
        out.position[table.plays % 4] = 1
    if table.plays % 4:
        out.lead_size = table.lead_size
        out.lead_pairs = table.lead_pairs
        out.lead_longest = table.lead_longest
        out.winner[(table.winner - sight.seat) % 4] = 1
        out.ruffed = table.winning_strength > RUFF
        out.trick_points = table.trick_points // 5
    out.picked_size = size(picked)
    out.picked_pairs = count(picked.two)
    out.picked_points = points_in(table, picked) // 5


@rule
def write_settings(sight: Sight, out: Observation) -> None:
    table = sight.table
    out.throws = table.throws
    out.open_bidding = table.open_bidding
    out.last_bidder_deals = table.first_dealer == LAST_BIDDER
    out.level = table.level
    out.attackers_level = table.attackers_level + 1
    out.level_tractors = table.level_tractors
    out.force_short_tractor = table.force_short_tractor
    out.kitty_multiplier[table.kitty_multiplier] = 1
    for level in range(13):
        out.must_play[level] = (table.must_play >> level) & 1


@rule
def write_suits(sight: Sight, odds: Odds, out: Observation) -> None:
    table, picked = sight.table, load(sight.picked)
    if table.plays % 4:
        out.suit_is_led[table.lead_suit] = 1
    elif table.phase == PLAY and picked.one:
        out.suit_is_led[suit_of(table, lowest(picked.one))] = 1
    for suit in range(SUITS):
        slots = suit_slots(table, suit)
        if not slots:
            continue
        own, unseen = within(minus(load(sight.hand), picked), slots), within(load(odds.unseen), slots)
        unbeaten = above(table, suit, top_step(table, unseen.one) - 1) if unseen.one else slots
        out.suit_is_side[suit] = suit != TRUMPS
        out.suit_is_trumps[suit] = suit == TRUMPS
        out.suit_length[suit] = size(own)
        out.suit_is_empty[suit] = own.one == 0
        out.suit_pairs[suit] = count(own.two)
        out.suit_points[suit] = points_in(table, own) // 5
        out.suit_masters[suit] = size(within(own, unbeaten))
        out.suit_unseen[suit] = size(unseen)
        out.suit_unseen_pairs[suit] = count(unseen.two)
        out.suit_unseen_points[suit] = points_in(table, unseen) // 5
        for turn in range(4):
            seat = (sight.seat + turn) % 4
            out.suit_void[turn, suit] = table.void[seat, suit]
            out.suit_no_pairs[turn, suit] = table.no_pairs[seat, suit]
            out.suit_leads[turn, suit] = table.leads[seat, suit]
            out.suit_discards[turn, suit] = table.discards[seat, suit]
        for turn in range(1, 4):
            expected = odds.share[turn, suit] * odds.hidden_count[suit] + size(within(load(odds.known[turn]), slots))
            out.suit_void_chance[turn - 1, suit] = chance_byte(odds.void[turn, suit])
            out.suit_expected[turn - 1, suit] = min(255, int(8 * expected + 0.5))
        in_play = own.one | unseen.one
        for rank in range(TOP_CARDS):
            slot = highest(in_play) & 63  # once none is left, a slot that no card has
            in_play &= ~(1 << slot)
            out.suit_top_own[rank, suit] = copies(own, slot)
            out.suit_top_unseen[rank, suit] = copies(unseen, slot)


@rule
def write_actions(sight: Sight, odds: Odds, out: Observation) -> None:
    """Only allowed actions are described; the other columns stay 0."""
    table, picked = sight.table, load(sight.picked)
    left, winners, worst = sight.allowed, 0, 255
    standing = follow_threats(sight, odds, table.winning_strength) if left and table.plays % 4 else (0.0, 0.0, 0.0)
    for turn in range(3):
        out.winner_threats[turn] = chance_byte(standing[turn])
    while left:
        action = lowest(left)
        left &= left - 1
        chosen = picked
        if action == DONE:
            out.action_is_done[DONE] = 1
            out.action_suit[DONE] = suit_of(table, lowest(picked.one)) if picked.one else TRUMPS
        else:
            chosen = plus_card(picked, action)
            write_card(sight, odds, out, action)
        if table.phase == BID:
            write_bid(sight, out, action, chosen)
        elif table.plays % 4:
            reach = reachable_strength(table, load(sight.hand), chosen)
            takes_lead = reach > table.winning_strength
            can_beat = follow_threats(sight, odds, reach) if takes_lead else standing
            write_threats(out, action, takes_lead or (table.winner - sight.seat) % 2 == 0, can_beat)
            if takes_lead:
                out.action_takes_lead[action] = 1
                out.action_cheaper_winners[action] = winners
                winners += 1
        elif table.phase == PLAY:
            write_lead(sight, odds, out, action, chosen)
        worst = min(worst, out.action_win_chance[action])
    left = sight.allowed
    while left:
        action = lowest(left)
        left &= left - 1
        gain = out.action_win_chance[action] - worst
        stake = (table.trick_points + points_in(table, picked)) // 5 + out.action_points[action] + 1
        out.action_win_gain[action] = gain
        out.action_stake[action] = min(255, gain * stake // 16)


@inlined_rule
def write_card(sight: Sight, odds: Odds, out: Observation, slot: int) -> None:
    table, hand, unseen = sight.table, load(sight.hand), load(odds.unseen)
    suit, step = suit_of(table, slot), step_of(table, slot)
    own, higher = minus(hand, load(sight.picked)), above(table, suit, step)
    out.action_suit[slot] = suit
    out.action_is_trump[slot] = suit == TRUMPS
    out.action_step[slot] = step
    out.action_points[slot] = points_in(table, Cards(1 << slot, 0)) // 5
    out.action_paired[slot] = has(hand.two, slot)
    out.action_ends_pair[slot] = has(sight.picked[0], slot)
    out.action_twin_unseen[slot] = has(unseen.one, slot)
    out.action_tractor[slot] = count(tractor_through(table, hand, slot))
    out.action_is_master[slot] = unseen.one & higher == 0
    out.action_unseen_above[slot] = size(within(unseen, higher))
    out.action_unseen_pairs_above[slot] = count(unseen.two & higher)
    out.action_own_above[slot] = size(within(own, higher))
    out.action_own_below[slot] = size(within(own, suit_slots(table, suit) & ~above(table, suit, step - 1)))


@rule
def write_threats(out: Observation, action: int, ahead: bool, can_beat: Threats) -> None:
    for turn in range(3):
        out.action_threats[turn, action] = chance_byte(can_beat[turn])
    out.action_win_chance[action] = chance_byte(chance_to_win(ahead, can_beat))


@inlined_rule
def write_lead(sight: Sight, odds: Odds, out: Observation, action: int, chosen: Cards) -> None:
    table, hand = sight.table, load(sight.hand)
    if not table.throws and count(chosen.one) > 1:
        # Two different cards can only become a tractor: judge the shortest that holds them.
        suit, low, top = (
            suit_of(table, lowest(chosen.one)),
            step_of(table, lowest(chosen.one)),
            top_step(table, chosen.one),
        )
        pairs = tractor_at(table, hand.two & suit_slots(table, suit), top, top - low + 1)
        chosen = Cards(pairs, pairs)
    write_threats(out, action, True, lead_threats(sight, odds, chosen))
    out.action_fail_chance[action] = chance_byte(chance_to_fail(sight, odds, chosen)) if table.throws else 0
    tractor = tractor_through(table, hand, action)
    longer = either(chosen, Cards(tractor, tractor))
    if size(longer) == size(chosen):
        out.action_long_win_chance[action] = out.action_win_chance[action]
        out.action_long_fail_chance[action] = out.action_fail_chance[action]
    else:
        out.action_long_win_chance[action] = chance_byte(chance_to_win(True, lead_threats(sight, odds, longer)))
        out.action_long_fail_chance[action] = chance_byte(chance_to_fail(sight, odds, longer)) if table.throws else 0


@rule
def write_bid(sight: Sight, out: Observation, action: int, chosen: Cards) -> None:
    table, hand = sight.table, load(sight.hand)
    slots = LEVEL_CARDS | JOKERS
    if not chosen.one:
        slots = suit_slots(table, TRUMPS)
    elif lowest(chosen.one) < LITTLE_JOKER:
        slots |= ONE_SUIT << (SUIT_LENGTH * (lowest(chosen.one) - FIRST_LEVEL_SLOT))
    trumps = within(hand, slots)
    out.action_bid_trumps[action] = size(trumps)
    out.action_bid_pairs[action] = count(trumps.two)
    out.action_bid_surplus[action] = max(0, 4 * size(trumps) - 4 * size(hand) * count(slots) // count(ALL_SLOTS))
