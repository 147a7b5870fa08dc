"""A card-counting rule bot. It weighs the chance of taking a trick against the value of keeping its cards."""

import numpy as np

from ..env.engine.bits import Cards, count, has, highest, load, lowest, minus, plus, plus_card, size, store, within
from ..env.engine.cards import (
    FIRST_LEVEL_SLOT,
    JOKERS,
    LEVEL_CARDS,
    LITTLE_JOKER,
    ONE_SUIT,
    SLOTS,
    SUIT_LENGTH,
    SUITS,
    TRUMP_LEVEL_SLOT,
    TRUMPS,
    above,
    points_in,
    step_of,
    suit_of,
    suit_slots,
    top_step,
)
from ..env.engine.jit import kernel, rule
from ..env.engine.legal import MAY_END, following, legal_bids
from ..env.engine.shapes import first_part, parts_above, strength, tractor_at, tractor_tops
from ..env.engine.state import BID, BURY, KITTY, NO_TRUMP, Sight
from ..env.engine.table import attacks
from ..env.observation.odds import ODDS, Odds, chance_to_win, count_cards
from ..env.observation.outlook import follow_threats, lead_threats
from .base import MoveAgent

VERSION = "1"  # raise it with any change to the moves
LEAD_VALUE = 4.0  # the points that having the lead counts for
UNPLAYED_POINTS = 2.0  # expected from each card still to fall in a trick
VOID_VALUE = 7.0  # the points that emptying a side suit counts for, when burying
KITTY_VALUE = 3.0  # the trumps that taking the buried cards counts for
WORST = -1e9


class HeuristicAgent(MoveAgent):
    def __init__(self) -> None:
        super().__init__("heuristic", VERSION)

    def moves(self, sights: np.ndarray) -> np.ndarray:
        moves = np.empty((len(sights), 2), np.int64)
        _choose(np.ascontiguousarray(sights), np.empty(1, ODDS), np.zeros(SLOTS), moves)
        return moves


@kernel
def _choose(sights: np.ndarray, scratch: np.ndarray, keep_values: np.ndarray, moves: np.ndarray) -> None:
    odds = scratch[0]
    for index in range(len(sights)):
        sight = sights[index]
        if sight.table.phase == BID:
            move = bid(sight)
        else:
            count_cards(sight, odds)
            value_cards(sight, odds, keep_values)
            if sight.table.phase == BURY:
                move = bury(sight, keep_values)
            else:
                move = follow(sight, odds, keep_values) if sight.table.plays % 4 else lead(sight, odds, keep_values)
        store(moves[index], move)


@rule
def trump_length(hand: Cards, slot: int) -> float:
    """How long the hand would be in the trump that a card names."""
    if slot >= LITTLE_JOKER:
        return size(within(hand, LEVEL_CARDS | JOKERS)) - 1.0
    held = within(hand, ONE_SUIT << (SUIT_LENGTH * (slot - FIRST_LEVEL_SLOT)) | 1 << slot)
    return size(held) + 0.5 * count(held.two)


@rule
def bid(sight: Sight) -> Cards:
    """Bid a suit that is long for the cards drawn so far, and clearly longer than the standing one."""
    table, hand = sight.table, load(sight.hand)
    needed = 0.2 * size(hand) + (1.5 if size(hand) < 22 else 0.5)
    if table.bids:
        standing = trump_length(hand, LITTLE_JOKER if table.trump == NO_TRUMP else TRUMP_LEVEL_SLOT)
        needed = max(needed - 1, standing + (4 if (table.bidder - sight.seat) % 2 == 0 else 1))
    needed -= KITTY_VALUE * table.is_buried
    singles, pairs = legal_bids(table, sight.seat, hand)
    best, longest, left = Cards(0, 0), WORST, singles | pairs
    while left:
        bit = left & -left
        left ^= bit
        length = trump_length(hand, lowest(bit))
        if length >= needed and length > longest:
            best, longest = Cards(bit, bit & ~singles), length
    return best


@rule
def value_cards(sight: Sight, odds: Odds, keep_values: np.ndarray) -> None:
    """Fill in the value, in points, of keeping each card of the hand."""
    table, hand = sight.table, load(sight.hand)
    left = hand.one
    while left:
        slot = lowest(left)
        left &= left - 1
        suit, step, paired = suit_of(table, slot), step_of(table, slot), has(hand.two, slot)
        higher = size(within(load(odds.unseen), above(table, suit, step)))
        if suit == TRUMPS:
            keep_values[slot] = 4 + 0.15 * step + 14 / (1 + 0.45 * higher) + 3 * paired
        else:
            keep_values[slot] = 0.05 * step + (1.5 / higher if higher else 7.0) + (1.5 + 0.25 * step) * paired


@rule
def total_keep_value(cards: Cards, keep_values: np.ndarray) -> float:
    total, left = 0.0, cards.one
    while left:
        slot = lowest(left)
        left &= left - 1
        total += keep_values[slot] * (1 + has(cards.two, slot))
    return total


@rule
def cost(sight: Sight, cards: Cards, keep_values: np.ndarray) -> float:
    """What playing the cards gives up; shortening a side suit gives some back."""
    total, left = total_keep_value(cards, keep_values), minus(load(sight.hand), cards)
    for suit in range(TRUMPS):
        slots = suit_slots(sight.table, suit)
        if cards.one & slots:
            total -= 1.5 / (1 + size(within(left, slots)))
    return total


@rule
def cheapest(sight: Sight, slots: int, keep_values: np.ndarray, point_price: float) -> int:
    best, lowest_price = lowest(slots), -WORST
    while slots:
        slot = lowest(slots)
        slots &= slots - 1
        price = keep_values[slot] + point_price * points_in(sight.table, Cards(1 << slot, 0))
        if price < lowest_price:
            best, lowest_price = slot, price
    return best


@rule
def below_aces(sight: Sight, suit: int) -> int:
    return suit_slots(sight.table, suit) & ~above(sight.table, suit, SUIT_LENGTH - 2)


@rule
def bury(sight: Sight, keep_values: np.ndarray) -> Cards:
    """Bury the cheapest cards, emptying up to two side suits where that is cheap. Aces stay."""
    table, hand = sight.table, load(sight.hand)
    point_price = 0.0 if size(within(hand, suit_slots(table, TRUMPS))) >= 15 else 0.3
    if attacks(table, sight.seat):  # its own team can win them, doubled
        point_price -= 0.3
    best, best_value = Cards(0, 0), WORST
    for emptied in range(1 << TRUMPS):
        kitty = Cards(0, 0)
        for suit in range(TRUMPS):
            if has(emptied, suit):
                kitty = plus(kitty, within(hand, below_aces(sight, suit)))
        if count(emptied) > 2 or size(kitty) > KITTY:
            continue
        while size(kitty) < KITTY:
            kitty = plus_card(kitty, cheapest(sight, minus(hand, kitty).one, keep_values, point_price))
        value = -total_keep_value(kitty, keep_values) - point_price * points_in(table, kitty)
        for suit in range(TRUMPS):
            value += VOID_VALUE * (minus(hand, kitty).one & below_aces(sight, suit) == 0)
        if value > best_value:
            best, best_value = kitty, value
    return best


@rule
def lead_value(sight: Sight, odds: Odds, play: Cards, keep_values: np.ndarray) -> float:
    table = sight.table
    stake = points_in(table, play) + LEAD_VALUE + 3 * UNPLAYED_POINTS * size(play)
    spent = cost(sight, play, keep_values)
    spent = 0.9 * spent - 7 if suit_of(table, lowest(play.one)) == TRUMPS else 0.5 * spent
    splits_pair = size(play) == 1 and play.one & sight.hand[1] != 0
    return (2 * chance_to_win(True, lead_threats(sight, odds, play)) - 1) * stake - spent - 6 * splits_pair


@rule
def lead(sight: Sight, odds: Odds, keep_values: np.ndarray) -> Cards:
    """The best of each suit's parts, half of a pair, and the throw of all its unbeatable parts."""
    table = sight.table
    best, best_value = Cards(0, 0), WORST
    for suit in range(SUITS):
        left, safe = within(load(sight.hand), suit_slots(table, suit)), Cards(0, 0)
        while left.one:
            part = first_part(table, left)
            left = minus(left, part)
            throw = Cards(0, 0)
            if table.throws and not parts_above(table, load(odds.unseen), suit, size(part), top_step(table, part.one)):
                safe = plus(safe, part)
            if not left.one:
                throw = safe
            for play in (part, Cards(part.one if size(part) == 2 else 0, 0), throw):
                value = lead_value(sight, odds, play, keep_values) if play.one else WORST
                if value > best_value:
                    best, best_value = play, value
    return best


@rule
def completed(sight: Sight, core: Cards, keep_values: np.ndarray, point_price: float) -> Cards:
    """A legal follow with as much of `core` as the rules allow, filled with the cheapest cards.

    A core of trumps is filled with trump pairs and then trumps, so that it can take the trick.
    """
    table, hand, play = sight.table, load(sight.hand), Cards(0, 0)
    trumps = suit_slots(table, TRUMPS) if core.one & suit_slots(table, TRUMPS) else 0
    while True:
        allowed = following(table, hand, play)
        if allowed == MAY_END:
            return play
        pairs = trumps & hand.two if count(play.two) < table.lead_pairs else 0
        for preferred in (minus(core, play).one, pairs & play.one, pairs, trumps):
            if allowed & preferred:
                allowed &= preferred
                break
        play = plus_card(play, cheapest(sight, allowed, keep_values, point_price))


@rule
def follow_value(sight: Sight, odds: Odds, play: Cards, keep_values: np.ndarray) -> float:
    table = sight.table
    still_to_fall = UNPLAYED_POINTS * table.lead_size * (3 - table.plays % 4)
    stake = table.trick_points + points_in(table, play) + still_to_fall + LEAD_VALUE
    own = strength(table, play)
    ahead = own > table.winning_strength or (table.winner - sight.seat) % 2 == 0
    chance = chance_to_win(ahead, follow_threats(sight, odds, max(own, table.winning_strength)))
    return (2 * chance - 1) * stake - cost(sight, play, keep_values)


@rule
def follow(sight: Sight, odds: Odds, keep_values: np.ndarray) -> Cards:
    """The best of: each card, pair or tractor that could contend, or none, filled up cheaply or with points."""
    table, hand = sight.table, load(sight.hand)
    length = table.lead_longest // 2
    held = within(hand, suit_slots(table, table.lead_suit))
    pool = held if held.one else within(hand, suit_slots(table, TRUMPS))
    if table.lead_size == 1:
        cores = held.one if held.one else hand.one
    elif length > 1:
        cores = tractor_tops(table, pool.two, length)
    else:
        cores = pool.two if length else pool.one
    best, best_value = Cards(0, 0), WORST
    while True:
        core = Cards(cores & -cores, cores & -cores if length else 0)
        if length > 1 and cores:
            tractor = tractor_at(table, pool.two, highest(core.one), length)
            core = Cards(tractor, tractor)
        for point_price in (1.0, -1.0):
            play = core if table.lead_size == 1 else completed(sight, core, keep_values, point_price)
            value = follow_value(sight, odds, play, keep_values) if play.one else WORST
            if value > best_value:
                best, best_value = play, value
            if size(core) == table.lead_size:
                break
        if not cores:
            return best
        cores &= cores - 1
