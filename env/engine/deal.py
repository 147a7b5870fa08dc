"""A deal from the first draw to the last trick: the only rules that read hidden cards."""

from typing import Any

import numpy as np

from .bits import Cards, copies, count, has, load, lowest, minus, plus, plus_card, store
from .cards import CARD_AT, LEVEL_CARDS, points_in, reslot, slot_of, trump_named_by
from .jit import kernel, rule
from .legal import legal_bids, pick, set_picked
from .memory import copy_bytes, prefetch
from .scoring import SCORE_STEPS, defenders_score
from .shapes import cards_led
from .state import ACTIONS, BID, BURY, DRAWN, FLIP, HOOK_LEVEL, KITTY, LAST_BIDDER, NONE, OVER, PLAY, Deal, Sight
from .table import (
    attacks,
    burier,
    cards_held,
    kitty_multiplier,
    last_burial,
    note_bid,
    note_flip,
    note_play,
    play_at,
    seat_to_play,
)


@rule
def draw(deal: Deal, seat: int, index: int) -> None:
    table = deal.now.table
    store(deal.hands[seat], plus_card(load(deal.hands[seat]), slot_of(table, deal.deck[index])))


@rule
def sort_hands(deal: Deal, card: int) -> None:
    """Move the hands into the slots of the trump that a card is about to name."""
    reslot(deal.now.table, deal.hands, trump_named_by(card))
    reslot(deal.now.table, deal.handed_on, trump_named_by(card))


@rule
def next_bidder(deal: Deal) -> int:
    """Draw and go round until a seat can bid. If none can, the dealer is next, to bury or to lead."""
    table, seat = deal.now.table, deal.now.seat
    while table.dealt < DRAWN or deal.chances_left:
        seat = (table.first + table.dealt if table.dealt < DRAWN else seat + 1) % 4
        if table.dealt < DRAWN:
            draw(deal, seat, table.dealt)
            table.dealt += 1
        else:
            deal.chances_left -= 1
        singles, pairs = legal_bids(table, seat, load(deal.hands[seat]))
        if singles | pairs:
            return seat
    if table.is_buried:
        table.phase = PLAY
        return table.dealer
    if not table.bids:
        table.dealer = table.first
        if table.no_bid == FLIP:
            flipped: Any = np.int64(deal.deck[DRAWN])
            sort_hands(deal, flipped)
            note_flip(table, flipped)
    for index in range(DRAWN, DRAWN + KITTY):
        draw(deal, table.dealer, index)
    table.phase = BURY
    return table.dealer


@rule
def bid(deal: Deal, seat: int, move: Cards) -> None:
    table = deal.now.table
    if table.is_buried:
        store(deal.handed_on[table.reburials], load(deal.buried))
        store(deal.hands[seat], plus(load(deal.hands[seat]), load(deal.buried)))
        store(deal.buried, Cards(0, 0))
        table.phase = BURY
    elif deal.first_deal and (not table.bids or table.first_dealer == LAST_BIDDER):
        table.dealer = seat
    card: Any = np.int64(CARD_AT[table.level, table.trump, lowest(move.one)])
    sort_hands(deal, card)
    note_bid(table, seat, card, copies(move, lowest(move.one)))
    deal.chances_left = 4


@rule
def bury(deal: Deal, seat: int, move: Cards) -> None:
    table = deal.now.table
    store(deal.hands[seat], minus(load(deal.hands[seat]), move))
    store(deal.buried, move)
    table.leader = table.dealer
    table.phase, table.is_buried, deal.chances_left = BID if table.rebury else PLAY, table.rebury, 3


@rule
def play(deal: Deal, seat: int, tried: Cards) -> None:
    table = deal.now.table
    cards = cards_led(table, deal.hands, seat, tried) if table.throws and seat == table.leader else tried
    store(deal.hands[seat], minus(load(deal.hands[seat]), cards))
    note_play(table, cards, tried)
    if table.plays % 4 == 0 and not cards_held(table, seat):
        if attacks(table, table.winner):
            table.kitty_points = points_in(table, load(deal.buried)) * kitty_multiplier(table)
            table.points += table.kitty_points
            if table.jack_hook and table.level == HOOK_LEVEL:
                winning = play_at(table, table.plays - 1 - (seat - table.winner) % 4)
                table.hooked = winning.one & LEVEL_CARDS != 0
        table.phase = OVER


@rule
def show_own_cards(deal: Deal, sight: Sight) -> None:
    table = sight.table
    store(sight.hand, load(deal.hands[sight.seat]))
    store(sight.buried, load(deal.buried) if sight.seat == burier(table) else Cards(0, 0))
    if table.reburials:
        own = last_burial(table, sight.seat)
        store(sight.handed_on, load(deal.handed_on[own]) if 0 <= own < table.reburials else Cards(0, 0))


@kernel
def turn_to(deals: np.ndarray, sights: np.ndarray, seat: int) -> None:
    """Turn a copy of the first deal's sight into the sight of a seat that is not to act."""
    sight = sights[0]
    sight.seat, sight.allowed = seat, 0
    store(sight.picked, Cards(0, 0))
    show_own_cards(deals[0], sight)


@rule
def make_move(deal: Deal, move: Cards) -> None:
    """Make a legal whole move for the seat to act, and turn to the next seat."""
    now, table = deal.now, deal.now.table
    deal.moves_made += 1
    if table.phase == BID:
        if move.one:
            bid(deal, now.seat, move)
    elif table.phase == BURY:
        bury(deal, now.seat, move)
    else:
        play(deal, now.seat, move)
        now.seat = seat_to_play(table)
    if table.phase == BID:
        now.seat = next_bidder(deal)
    show_own_cards(deal, now)
    set_picked(now, Cards(0, 0))


@kernel
def advance(deals: np.ndarray, rows: np.ndarray, actions: np.ndarray, skip_forced: bool) -> None:
    """Take one allowed action in each of the rows, and then, if asked, every action that is the only one allowed.

    A new deal starts with a pass from the seat before the first; a whole move is its cards as `picked`, and DONE.
    """
    for index in range(len(rows)):
        prefetch(deals[rows[min(index + 2, len(rows) - 1)]], 0, deals.itemsize)
        deal, action = deals[rows[index]], actions[index]
        while action != NONE:
            if pick(deal.now, action):
                make_move(deal, load(deal.now.picked))
            action = lowest(deal.now.allowed) if skip_forced and count(deal.now.allowed) == 1 else NONE


@kernel
def lay_out(deals: np.ndarray, rows: np.ndarray, blanks: np.ndarray, choices: np.ndarray, setups: np.ndarray) -> None:
    """Put a blank deal in each of the rows, and enter its `SETUP`. `choices` go round the blanks."""
    for index in range(len(rows)):
        deal, table, setup = deals[rows[index]], deals[rows[index]].now.table, setups[index]
        copy_bytes(deal, blanks[choices[index] % len(blanks)], deals.itemsize)
        table.level, table.attackers_level = setup.level, setup.attackers_level
        table.first, table.dealer = setup.first, setup.dealer
        copy_bytes(deal.deck, setup.deck, DRAWN + KITTY)
        deal.first_deal = setup.dealer == NONE
        deal.now.seat = (setup.first + 3) % 4


@kernel
def first_refused(deals: np.ndarray, rows: np.ndarray, actions: np.ndarray) -> int:
    """The index of the first action that its row does not allow, or NONE."""
    for index in range(len(rows)):
        if not 0 <= actions[index] < ACTIONS or not has(deals[rows[index]].now.allowed, actions[index]):
            return index
    return NONE


@kernel
def report(deals: np.ndarray, seats: np.ndarray, scores: np.ndarray, over: np.ndarray, points: np.ndarray) -> None:
    """Write how each deal stands. One pass is far faster than one for each field, since the deals lie far apart."""
    for row in range(len(deals)):
        table = deals[row].now.table
        seats[row], over[row], points[row] = deals[row].now.seat, table.phase == OVER, table.points
        for seat in range(4 * over[row]):
            score = defenders_score(table.points, SCORE_STEPS[table.score_step])
            scores[row, seat] = -score if attacks(table, seat) else score
