"""Which actions a seat may take. Each function gives a bit for each allowed action."""

from .bits import Cards, count, has, load, lowest, minus, plus_card, size, store, within
from .cards import (
    BIG_JOKER,
    FIRST_LEVEL_SLOT,
    JOKERS,
    LEVEL_CARDS,
    LITTLE_JOKER,
    on_steps,
    slot_of,
    step_of,
    suit_of,
    suit_slots,
    top_step,
)
from .jit import rule
from .shapes import best_fit, filling, stretch_around, tractor_tops
from .state import BID, BURY, DONE, KITTY, PLAY, Sight, Table

MAY_END = 1 << DONE


@rule
def bid_strength(slot: int, cards: int) -> int:
    """1 for a level card, 2 for a pair of them, 3 for LJ LJ and 4 for BJ BJ."""
    return cards if slot < LITTLE_JOKER else 3 + slot - LITTLE_JOKER


@rule
def legal_bids(table: Table, seat: int, hand: Cards) -> tuple[int, int]:
    """The cards that the seat may bid singly, and those that it may bid as a pair."""
    pairs = hand.two & (LEVEL_CARDS | JOKERS)
    if not table.is_buried:
        if not table.bids:
            return hand.one & LEVEL_CARDS, pairs if table.open_bidding else 0
        if table.bidder == seat and not table.self_counter:
            standing = slot_of(table, table.bid_cards[table.bids - 1])
            return 0, pairs & (1 << standing) if table.open_bidding and table.bid_strength == 1 else 0
    return 0, pairs & stronger_pairs(table)


@rule
def stronger_pairs(table: Table) -> int:
    """The cards whose pair outbids the standing bid."""
    # The side suits' level cards lie in the order S, H, C, D, so the first few are those of suits before the trump.
    earlier_suits = ((1 << (table.trump & 3)) - 1) << FIRST_LEVEL_SLOT if table.ranked_suits else 0
    any_pair = LEVEL_CARDS | JOKERS
    return (any_pair, any_pair, JOKERS | earlier_suits, 1 << BIG_JOKER, 0)[table.bid_strength]


@rule
def bidding(table: Table, seat: int, hand: Cards, picked: Cards) -> int:
    singles, pairs = legal_bids(table, seat, hand)
    if not picked.one:
        return singles | pairs | MAY_END
    if picked.two:
        return MAY_END
    return (picked.one & pairs) | (MAY_END if picked.one & singles else 0)


@rule
def leading(table: Table, hand: Cards, picked: Cards) -> int:
    if not picked.one:
        return hand.one
    slot = lowest(picked.one)
    suit = suit_of(table, slot)
    left = minus(hand, picked).one & suit_slots(table, suit)
    if table.throws:
        return left | MAY_END
    if not has(hand.two, slot):
        return MAY_END
    stretch = stretch_around(table, hand.two & suit_slots(table, suit), slot)
    # A tractor has one pair a step, so a picked level card shuts out its equals.
    if picked.one & LEVEL_CARDS:
        shared = step_of(table, lowest(picked.one & LEVEL_CARDS))
        stretch &= picked.one | ~on_steps(table, suit, shared, shared)
    steps = top_step(table, picked.one) - step_of(table, slot) + 1
    return (left & stretch) | (MAY_END if size(picked) == 1 or count(picked.two) == steps else 0)


@rule
def following(table: Table, hand: Cards, picked: Cards) -> int:
    if size(picked) == table.lead_size:
        return MAY_END
    held = within(hand, suit_slots(table, table.lead_suit))
    if size(held) <= table.lead_size:
        missing = minus(held, picked)
        return minus(hand, picked).one if size(picked) + size(missing) < table.lead_size else missing.one
    pairs_owed = min(table.lead_pairs, count(held.two))
    if not table.lead_tractors or not tractor_tops(table, held.two, 2):
        return filling(held, picked, table.lead_size, 0, pairs_owed)
    return best_fit(table, held, picked, table.lead_tractors, table.force_short_tractor != 0)[1]


@rule
def allowed_actions(table: Table, seat: int, hand: Cards, picked: Cards) -> int:
    """The exact mask for the seat whose turn it is."""
    if table.phase == PLAY:
        return following(table, hand, picked) if table.plays % 4 else leading(table, hand, picked)
    if table.phase == BID:
        return bidding(table, seat, hand, picked)
    if table.phase == BURY:
        return MAY_END if size(picked) == KITTY else minus(hand, picked).one
    return 0


@rule
def set_picked(sight: Sight, picked: Cards) -> None:
    store(sight.picked, picked)
    sight.allowed = allowed_actions(sight.table, sight.seat, load(sight.hand), picked)


@rule
def pick(sight: Sight, action: int) -> bool:
    """Take an allowed action towards a move, and say whether the move is now whole."""
    if action == DONE:
        return True
    set_picked(sight, plus_card(load(sight.picked), action))
    return sight.allowed == MAY_END


@rule
def is_legal(sight: Sight, move: Cards) -> bool:
    """Whether the seat may make this whole move, whatever it has picked so far."""
    if move.two & ~move.one or move.one >> DONE:
        return False
    picked = Cards(0, 0)
    while True:
        allowed = allowed_actions(sight.table, sight.seat, load(sight.hand), picked)
        left = minus(move, picked).one
        if not left or not has(allowed, lowest(left)):
            return not left and has(allowed, DONE)
        picked = plus_card(picked, lowest(left))
