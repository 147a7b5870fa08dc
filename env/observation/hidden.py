"""What a critic is told about all four hands: the real ones in training, and guessed ones in a search.

Seats count from the one to act. While cards are being drawn it is shown the hands as they will be, which takes the
luck of the draw out of a bid's advantage.
"""

from typing import Any

import numpy as np

from ..engine.bits import (
    Cards,
    copies,
    count,
    highest,
    load,
    lowest,
    minus,
    plus_card,
    size,
    store,
    within,
)
from ..engine.cards import (
    FIVES,
    SLOT_OF,
    SLOTS,
    SUITS,
    TENS,
    TRUMPS,
    above,
    fives_in,
    step_of,
    suit_of,
    suit_slots,
    top_step,
)
from ..engine.jit import kernel, rule
from ..engine.memory import write_copies
from ..engine.shapes import RUFF, parts_above, tractor_tops
from ..engine.state import BID, DRAWN, HAND, KITTY, NONE, Deal, Table
from ..engine.table import attacks

TOP_CARDS = 6

# Name, rows, and a large but usual value.
SUIT_PARTS = (
    ("is_side", 1, 1),
    ("is_trumps", 1, 1),
    ("is_led", 1, 1),
    ("length", 4, 6),
    ("empty", 4, 1),
    ("pairs", 4, 2),
    ("tractors", 4, 1),
    ("points", 4, 4),
    ("height", 4, 40),  # the sum of the cards' steps
    ("masters", 4, 2),  # cards, and then pairs, that the other team cannot beat in the suit
    ("master_pairs", 4, 1),
    ("top", 4 * TOP_CARDS, 2),  # who holds the highest cards in play
    ("attacking", 1, 1),
    ("trumps", 4, 6),  # the same in every suit, which says who could ruff it
    ("cashable", 4, 2),  # masters that the other team must follow to, or cannot ruff
    ("ruffs", 4, 2),  # tricks in which the other team still follows, and the seat could ruff
    ("low_cards", 4, 3),  # with no points and no twin: what it can afford to lose
)
DEAL_PARTS = (
    ("kitty_points", 1, 4),
    ("can_beat", 4, 1),
    ("must_ruff", 4, 1),
    ("pairs_held", 4, 4),
    ("points_held", 4, 10),
)

SUIT_INPUTS = np.dtype([(name, np.uint8, (rows,) if rows > 1 else ()) for name, rows, _ in SUIT_PARTS])
DEAL_INPUTS = np.dtype([(name, np.uint8, (rows,) if rows > 1 else ()) for name, rows, _ in DEAL_PARTS])
DEAL_SCALES, SUIT_SCALES = (
    np.array([1 / scale for _, rows, scale in parts for _ in range(rows)], np.float32)
    for parts in (DEAL_PARTS, SUIT_PARTS)
)


def critic_inputs(deals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`uint8[n, inputs]` for each deal and `uint8[n, 5, inputs]` for its suits."""
    whole = np.zeros((len(deals), DEAL_INPUTS.itemsize), np.uint8)
    suits = np.zeros((len(deals), SUITS, SUIT_INPUTS.itemsize), np.uint8)
    _describe(deals, np.empty((4, 2), np.int64), whole.view(DEAL_INPUTS), suits.view(SUIT_INPUTS))
    return whole, suits


def other_hands(deals: np.ndarray) -> np.ndarray:
    """`uint8[n, 3, 54]`: the copies that the three other seats hold now."""
    hands = np.empty((len(deals), 3, SLOTS), np.uint8)
    _write_hands(deals, hands)
    return hands


@kernel
def _write_hands(deals: np.ndarray, hands: np.ndarray) -> None:
    for index in range(len(deals)):
        for turn in range(1, 4):
            hand = load(deals[index].hands[(deals[index].now.seat + turn) % 4])
            write_copies(hands[index, turn - 1], hand.one, hand.two)


@kernel
def _describe(deals: np.ndarray, hands: np.ndarray, whole: np.ndarray, suits: np.ndarray) -> None:
    for index in range(len(deals)):
        deal, out = deals[index], whole[index, 0]
        table, picked = deal.now.table, load(deal.now.picked)
        gather_hands(deal, hands)
        out.kitty_points = fives_in(table, load(deal.buried))
        for turn in range(4):
            hand = load(hands[turn])
            out.pairs_held[turn] = count(hand.two)
            out.points_held[turn] = fives_in(table, hand)
            if 0 < table.plays % 4 < 4 - turn:
                describe_threat(table, load(deal.hands[(deal.now.seat + turn) % 4]), turn, out)
        for suit in range(SUITS):
            if suit_slots(table, suit):
                describe_suit(table, hands, suit, suits[index, suit, 0])
                describe_prospects(table, hands, suit, suits[index, suit, 0])
                suits[index, suit, 0].attacking = attacks(table, deal.now.seat)
        if table.plays % 4:
            suits[index, table.lead_suit, 0].is_led = 1
        elif picked.one and table.phase != BID:
            suits[index, suit_of(table, highest(picked.one)), 0].is_led = 1


@rule
def gather_hands(deal: Deal, hands: np.ndarray) -> None:
    now, table = deal.now, deal.now.table
    for turn in range(4):
        store(hands[turn], load(deal.hands[(now.seat + turn) % 4]))
    if table.phase != BID:
        store(hands[0], minus(load(now.hand), load(now.picked)))
        return
    for index in range(table.dealt, DRAWN if table.dealer == NONE else DRAWN + KITTY):
        turn = ((table.first + index if index < DRAWN else table.dealer) - now.seat) % 4
        store(hands[turn], plus_card(load(hands[turn]), SLOT_OF[table.level, table.trump, deal.deck[index]]))


@rule
def describe_threat(table: Table, hand: Cards, turn: int, out: Any) -> None:
    ruffs = hand.one & suit_slots(table, table.lead_suit) == 0
    step = table.winning_strength - 1
    if ruffs:
        step = max(-1, step - RUFF)
    out.must_ruff[turn] = ruffs
    if step < RUFF:
        out.can_beat[turn] = (
            parts_above(table, hand, TRUMPS if ruffs else table.lead_suit, table.lead_longest, step) > 0
        )


@rule
def describe_suit(table: Table, hands: np.ndarray, suit: int, out: Any) -> None:
    slots, in_play = suit_slots(table, suit), 0
    out.is_side = suit != TRUMPS
    out.is_trumps = suit == TRUMPS
    for turn in range(4):
        held = within(load(hands[turn]), slots)
        rivals = (hands[(turn + 1) % 4, 0] | hands[(turn + 3) % 4, 0]) & slots
        rival_pairs = (hands[(turn + 1) % 4, 1] | hands[(turn + 3) % 4, 1]) & slots
        in_play |= held.one
        out.length[turn] = size(held)
        out.empty[turn] = held.one == 0
        out.pairs[turn] = count(held.two)
        out.tractors[turn] = count(tractor_tops(table, held.two, 2))
        out.points[turn] = fives_in(table, held)
        out.masters[turn] = size(within(held, not_below(table, suit, rivals)))
        out.master_pairs[turn] = count(held.two & not_below(table, suit, rival_pairs))
        height, left = 0, held.one
        while left:
            slot = lowest(left)
            left &= left - 1
            height += step_of(table, slot) * copies(held, slot)
        out.height[turn] = min(255, height)
    for rank in range(min(TOP_CARDS, count(in_play))):
        slot = highest(in_play)
        in_play ^= 1 << slot
        for turn in range(4):
            out.top[4 * rank + turn] = copies(load(hands[turn]), slot)


@rule
def describe_prospects(table: Table, hands: np.ndarray, suit: int, out: Any) -> None:
    plain = suit_slots(table, suit) & ~(FIVES[table.level] | TENS[table.level])
    for turn in range(4):
        out.trumps[turn] = size(within(load(hands[turn]), suit_slots(table, TRUMPS)))
        out.low_cards[turn] = count(hands[turn, 0] & ~hands[turn, 1] & plain)
    for turn in range(4):
        cashable, shortest = np.int64(out.masters[turn]), HAND
        for rival in ((turn + 1) % 4, (turn + 3) % 4):
            shortest = min(shortest, out.length[rival])
            if suit != TRUMPS and out.trumps[rival]:
                cashable = min(cashable, out.length[rival])
        out.cashable[turn] = cashable
        out.ruffs[turn] = (suit != TRUMPS) * min(out.trumps[turn], max(0, shortest - out.length[turn]))


@rule
def not_below(table: Table, suit: int, slots: int) -> int:
    return above(table, suit, top_step(table, slots) - 1 if slots else -1)
