"""Writes the groups that say how the cards, the table and the suits stand."""

from ..engine.bits import Cards, copies, count, load, size, within
from ..engine.cards import FIRST_LEVEL_SLOT, SUITS, fives_in, suit_in, suit_slots
from ..engine.jit import rule, writer
from ..engine.memory import copy_bytes, write_copies
from ..engine.scoring import TARGET, USUAL_STEP
from ..engine.shapes import RUFF
from ..engine.state import BY_CARDS, BY_LEAD, DRAWN, LAST_BIDDER, NO_TRUMP, NONE, PLAY, Sight, Table
from ..engine.table import attacks, is_drawing, unpicked_cards, unseen_cards
from .actions import chance_byte
from .groups import TOP_CARDS, GroupRecord
from .history import write_suit_bids, write_tells
from .lanes import least, mirrored, row, write_by_suit
from .odds import Odds
from .suits import every_suit, not_below, take_top, write_kinds, write_sizes


@writer
def write_cards(sight: Sight, out: GroupRecord) -> None:
    table = sight.table
    write_copies(out.hand, load(sight.hand))
    write_copies(out.picked, load(sight.picked))
    write_copies(out.buried, load(sight.buried))
    write_copies(out.unseen, unseen_cards(sight))
    for turn in range(4):
        seat = (sight.seat + turn) & 3
        write_copies(out.played[turn], load(table.played[seat]))
        write_copies(out.trick[turn], load(table.trick[seat]))
        write_copies(out.known[turn], load(table.known[seat]))


@writer
def write_table(sight: Sight, odds: Odds, out: GroupRecord) -> None:
    table, picked = sight.table, load(sight.picked)
    out.phase[table.phase] = 1
    if table.dealer != NONE:
        out.dealer[(table.dealer - sight.seat) & 3] = 1
    out.attacking = attacks(table, sight.seat)
    out.no_trump = table.trump == NO_TRUMP and (table.bids > 0 or not is_drawing(table))
    out.level_points = fives_in(table, Cards(1 << FIRST_LEVEL_SLOT, 0))
    out.first_level = table.level == 0
    out.to_draw = DRAWN - table.dealt
    if table.bids:
        out.bidder[(table.bidder - sight.seat) & 3] = 1
        out.bid_strength = table.bid_strength
    out.hand_size = size(unpicked_cards(sight))
    points = max(0, table.points)
    out.points = min(255, points // 5)
    out.points_short = max(0, TARGET - points) // 5
    out.points_to_step = (USUAL_STEP - points % USUAL_STEP) // 5 if points else 1
    out.points_unseen = fives_in(table, load(odds.unseen))
    out.points_buried = fives_in(table, load(sight.buried))
    if table.phase == PLAY:
        out.position[table.plays & 3] = 1
    if table.plays & 3:
        out.lead_size = table.lead_size
        out.lead_pairs = table.lead_pairs
        out.lead_longest = table.lead_longest
        out.winner[(table.winner - sight.seat) & 3] = 1
        out.ruffed = table.winning_strength > RUFF
        out.trick_points = table.trick_points // 5
        for place in range(3 if sight.allowed else 0):
            out.winner_threats[place] = chance_byte(odds.winner_threats[0, place])
    out.picked_size = size(picked)
    out.picked_pairs = count(picked.two)
    out.picked_points = fives_in(table, picked)
    out.throws = table.throws
    out.open_bidding = table.open_bidding
    out.last_bidder_deals = table.first_dealer == LAST_BIDDER


@writer
def write_settings(table: Table, out: GroupRecord) -> None:
    out.level = table.level
    out.attackers_level = table.attackers_level + 1
    out.level_tractors = table.level_tractors
    out.force_short_tractor = table.force_short_tractor
    out.kitty_multiplier[BY_CARDS if table.kitty_multiplier == BY_LEAD else table.kitty_multiplier] = 1
    for level in range(13):
        out.must_play[level] = (table.must_play >> level) & 1


@writer
def write_suits(sight: Sight, odds: Odds, out: GroupRecord) -> None:
    table, picked = sight.table, load(sight.picked)
    if table.plays & 3:
        out.suit_is_led[table.lead_suit] = 1
    elif table.phase == PLAY and picked.one:
        out.suit_is_led[suit_in(table, picked)] = 1
    for turn in range(4):
        seat = (sight.seat + turn) & 3
        copy_bytes(out.suit_void[turn], table.void[seat], SUITS)
        copy_bytes(out.suit_no_pairs[turn], table.no_pairs[seat], SUITS)
        copy_bytes(out.suit_leads[turn], table.leads[seat], SUITS)
        copy_bytes(out.suit_discards[turn], table.discards[seat], SUITS)
    write_kinds(table, out.suit_is_side, out.suit_is_trumps)
    slots = every_suit(table)
    own, unseen = within(unpicked_cards(sight), slots), within(load(odds.unseen), slots)
    write_by_suit(out.suit_length, size(own))
    write_by_suit(out.suit_is_empty, least(slots, 1) - least(own.one, 1))
    write_by_suit(out.suit_pairs, count(own.two))
    write_by_suit(out.suit_points, fives_in(table, own))
    write_by_suit(out.suit_masters, size(within(own, not_below(table, unseen.one))))
    write_by_suit(out.suit_unseen, size(unseen))
    write_by_suit(out.suit_unseen_pairs, count(unseen.two))
    write_by_suit(out.suit_unseen_points, fives_in(table, unseen))
    in_play = mirrored(own.one | unseen.one)
    for rank in range(TOP_CARDS):
        slot, in_play = take_top(in_play)
        write_by_suit(out.suit_top_own[rank], copies(own, slot))
        write_by_suit(out.suit_top_unseen[rank], copies(unseen, slot))
    for suit in range(SUITS):
        if suit_slots(table, suit):
            void, hidden = row(odds.void, suit) * 255 + 0.5, row(odds.share, suit) * odds.hidden_count[suit]
            for place in range(3):
                out.suit_void_chance[place, suit] = int(void[place])
                expected = hidden[place] + size(within(load(odds.known[place]), suit_slots(table, suit)))
                out.suit_expected[place, suit] = min(255, int(8 * expected + 0.5))


@rule
def score_step(points: int) -> int:
    return points // USUAL_STEP + 1 if points > 0 else 0


@writer
def write_more_table(sight: Sight, out: GroupRecord) -> None:
    table, step = sight.table, score_step(sight.table.points)
    out.throw_penalty[table.throw_penalty] = 1
    out.self_counter = table.self_counter
    out.points_below_zero = min(255, max(0, -table.points) // 5)
    out.trick_reaches = score_step(table.points + table.trick_points) - step
    for reached in range(4):
        out.points_step[reached] = step > reached
    out.ending = max(0, 8 - size(load(sight.hand))) * (table.phase == PLAY)
    out.kitty_flipped = table.flipped != NONE
    out.bid_count = table.bids
    out.bid_dealt = table.bid_dealt[table.bids - 1] if table.bids else 0


@writer
def write_more_suits(sight: Sight, odds: Odds, out: GroupRecord) -> None:
    for suit in range(SUITS):
        if suit_slots(sight.table, suit):
            shares = row(odds.share, suit) * 255 + 0.5
            for place in range(4):
                out.suit_share[place, suit] = int(shares[place])
    write_sizes(sight.table, out.suit_buried, load(sight.buried))
    write_suit_bids(sight, out)
    if sight.table.plays:
        write_tells(sight, odds, out)
