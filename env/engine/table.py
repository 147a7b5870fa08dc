"""What happens in the open: bids, plays and tricks. Nothing here reads a hidden card."""

from typing import Any

import numpy as np

from .bits import Cards, count, either, load, lowest, minus, plus, plus_card, size, store, within
from .cards import (
    ALL_SLOTS,
    CARD_AT,
    SUITS,
    points_in,
    reslot,
    slot_of,
    suit_in,
    suit_slots,
    trump_named_by,
)
from .jit import inlined_rule, rule
from .legal import bid_strength
from .shapes import first_part, strength, tractor_lengths
from .state import (
    BID,
    BURY,
    BY_CARDS,
    BY_LEAD,
    FLAT_PENALTY,
    HAND,
    KITTY,
    MAX_BIDS,
    NONE,
    PENALTY_BY_CARDS,
    POWER,
    SHAPE,
    Sight,
    Table,
)
from .tells import note_tells


@rule
def attacks(table: Table, seat: int) -> bool:
    return table.dealer != NONE and (seat - table.dealer) % 2 == 1


@rule
def is_drawing(table: Table) -> Any:
    """Whether the kitty still lies in the deck. Python may also call this, with a record or an array of them."""
    return (table["phase"] == BID) & (table["is_buried"] == 0)


@rule
def burier(table: Table) -> int:
    """The seat that took the kitty last."""
    return (table.dealer + table.burier_turn) & 3


@rule
def burial_seat(table: Table, burial: int) -> int:
    """The seat that made a burial. Burials count from 0, which is the dealer's."""
    return table.bid_seats[table.bids - table.reburials + burial - 1] & 3 if burial else table.dealer


@rule
def last_burial(table: Table, seat: int) -> int:
    for burial in range(table.reburials, -1, -1):
        if burial_seat(table, burial) == seat:
            return burial
    return NONE


@rule
def kitties_taken(table: Table) -> int:
    return 0 if is_drawing(table) else table.reburials + 1


@rule
def shown_cards(table: Table, card: int, copies: int) -> Cards:
    """One card or its pair."""
    bit = 1 << slot_of(table, card)
    return Cards(bit, bit if copies > 1 else 0)


@rule
def shown_before(table: Table, burial: int, seat: int) -> Cards:
    """What a seat's bids or the flipped card showed, between this burial and the one before."""
    early, shown = table.bids - table.reburials, Cards(0, 0)
    for bid in range(early + burial - 1 if burial else 0, early + burial):
        if table.bid_seats[bid] == seat:
            shown = either(shown, shown_cards(table, table.bid_cards[bid], table.bid_sizes[bid]))
    if table.flipped != NONE and seat == table.dealer and not burial:
        shown = shown_cards(table, table.flipped, 1)
    return shown


@rule
def cards_held(table: Table, seat: int) -> int:
    if table.phase == BID:
        return (table.dealt + 3 - (seat - table.first) % 4) // 4
    if table.phase == BURY and seat == burier(table):
        return HAND + KITTY
    return HAND - size(load(table.played[seat])) - table.forgotten[seat]


@rule
def unpicked_cards(sight: Sight) -> Cards:
    """The seat's hand without its half-built move."""
    return minus(load(sight.hand), load(sight.picked))


@inlined_rule
def unseen_cards(sight: Sight) -> Cards:
    """The cards that are neither held, buried nor played, as far as the seat knows."""
    seen = plus(load(sight.hand), load(sight.buried))
    for seat in range(4):
        seen = plus(seen, load(sight.table.played[seat]))
    return minus(Cards(ALL_SLOTS, ALL_SLOTS), seen)


@rule
def kitty_multiplier(table: Table) -> int:
    """What the buried points are multiplied by, if the present lead is the last."""
    cards = table.lead_longest
    if table.kitty_multiplier == SHAPE:
        return min(2 * cards, 8)
    if table.kitty_multiplier == BY_LEAD:
        return 2 * table.lead_size
    if table.kitty_multiplier == BY_CARDS:
        return 2 * cards
    return min(1 << cards, 64) if table.kitty_multiplier == POWER else 2


@rule
def throw_penalty(table: Table, taken_back: int) -> int:
    if table.throw_penalty == PENALTY_BY_CARDS:
        return 10 * taken_back
    return 10 if table.throw_penalty == FLAT_PENALTY else 0


@rule
def show(table: Table, seat: int, cards: Cards) -> None:
    store(table.known[seat], either(load(table.known[seat]), cards))


@rule
def name_trump(table: Table, seat: int, card: int, cards: int) -> None:
    """A card that the seat holds, once or twice, sets the trump."""
    trump = trump_named_by(card)
    reslot(table, table.known, trump)
    table.trump = trump
    show(table, seat, shown_cards(table, card, cards))


@rule
def note_bid(table: Table, seat: int, card: int, cards: int) -> None:
    if table.is_buried:
        store(table.known[burier(table)], Cards(0, 0))  # the burier may have buried the cards that it showed
        table.burier_turn = (seat - table.dealer) & 3
        table.reburials = min(table.reburials + 1, MAX_BIDS - 1)
    name_trump(table, seat, card, cards)
    table.bidder = seat
    table.bid_strength = bid_strength(slot_of(table, card), cards)
    table.bids = min(table.bids, MAX_BIDS - 1)  # a host with other rules may have allowed more
    table.bid_seats[table.bids] = seat
    table.bid_cards[table.bids] = card
    table.bid_sizes[table.bids] = cards
    table.bid_dealt[table.bids] = table.dealt
    table.bids += 1


@rule
def note_flip(table: Table, card: int) -> None:
    """Nobody bid, so the kitty's first card is shown."""
    table.flipped = card
    name_trump(table, table.dealer, card, 1)


@rule
def note_lead(table: Table, lead: Cards) -> None:
    table.lead_suit = suit_in(table, lead)
    table.lead_size = size(lead)
    lead = within(lead, suit_slots(table, table.lead_suit))  # a host with other rules may mix suits
    table.lead_pairs = count(lead.two)
    table.lead_longest = size(first_part(table, lead))
    table.lead_tractors = tractor_lengths(table, lead)


@rule
def note_follow(table: Table, seat: int, play: Cards) -> None:
    """Remember what a follower's cards give away."""
    slots = suit_slots(table, table.lead_suit)
    if count(play.two & slots) < table.lead_pairs:
        table.no_pairs[seat, table.lead_suit] = 1
    if play.one & ~slots:
        table.void[seat, table.lead_suit] = 1
        # A card of this suit that the seat once showed must have been buried.
        store(table.known[seat], within(load(table.known[seat]), ~slots))
        for suit in range(SUITS):
            table.discards[seat, suit] += size(within(play, suit_slots(table, suit) & ~slots))


@rule
def play_start(table: Table, index: int) -> Any:
    """How many cards were played before a play."""
    return np.int64(table.play_ends[index - 1]) if index else 0


@rule
def log_play(table: Table, seat: int, play: Cards) -> None:
    end = play_start(table, table.plays)
    while play.one:
        slot = lowest(play.one)
        play = minus(play, Cards(1 << slot, 0))
        table.play_cards[end] = CARD_AT[table.level, table.trump, slot]
        table.card_log[0, end], table.card_log[1, end] = slot + 1, seat + 1
        table.card_log[2, end] = table.plays // 4 + 1
        end += 1
    table.play_seats[table.plays] = seat
    table.play_ends[table.plays] = end
    table.plays += 1


@rule
def play_at(table: Table, index: int) -> Cards:
    play = Cards(0, 0)
    for place in range(play_start(table, index), play_start(table, index + 1)):
        play = plus_card(play, slot_of(table, table.play_cards[place]))
    return play


@rule
def note_play(table: Table, play: Cards, tried: Cards) -> None:
    """The seat in turn plays. `tried` is more than `play` after a failed throw."""
    seat = seat_to_play(table)
    if size(tried) > size(play):
        store(table.failed_throws[table.plays // 4], tried)
        show(table, seat, tried)
        table.points += throw_penalty(table, size(tried) - size(play)) * (-1 if attacks(table, seat) else 1)
    store(table.known[seat], minus(load(table.known[seat]), play))
    store(table.played[seat], plus(load(table.played[seat]), play))
    store(table.trick[seat], play)
    if seat == table.leader:
        note_lead(table, play)
        table.leads[seat, table.lead_suit] += 1
    else:
        note_follow(table, seat, play)
    play_strength = max(strength(table, play), int(seat == table.leader))
    note_tells(table, seat, play, play_strength > table.winning_strength)
    if play_strength > table.winning_strength:
        table.winner, table.winning_strength = seat, play_strength
    table.trick_points += points_in(table, play)
    log_play(table, seat, play)
    if table.plays % 4 == 0:
        gather_trick(table)


@rule
def gather_trick(table: Table) -> None:
    if attacks(table, table.winner):
        table.points += table.trick_points
    table.leader = table.winner
    table.trick_points = table.winning_strength = 0
    for seat in range(4):
        store(table.trick[seat], Cards(0, 0))


@rule
def seat_to_play(table: Table) -> int:
    return (table.leader + table.plays) & 3
