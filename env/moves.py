"""Whole and half-built moves of one seat, and the reason when one is refused.

A *sight* here is an array of one `SIGHT` record.
"""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from ..errors import InputError
from .engine.cards import CARD_NAMES, RANK_NAMES
from .engine.queries import check_moves
from .engine.state import BID, BURY, DONE, KITTY, OVER
from .names import Slots, card_indices
from .sights import pick

SUIT_WORDS = {"S": "spades", "H": "hearts", "C": "clubs", "D": "diamonds", "T": "trumps"}
VERBS = ("bid", "bury", "play", "play")


class IllegalMove(InputError):
    """A move or action that the rules refuse. It is a `ValueError`.

    Args:
        message: Who cannot do what, and why.
        rule: A short, stable name for the broken rule, such as "follow_suit". It is kept as the attribute `rule`. The
            default is "".
    """

    def __init__(self, message: str, rule: str = "") -> None:
        super().__init__(message)
        self.rule = rule


def are_legal(sights: np.ndarray, moves: np.ndarray) -> np.ndarray:
    """For each sight, whether its row of `moves`, `[n, 2]`, is a legal whole move."""
    if moves.shape != (len(sights), 2):
        raise ValueError(f"expected moves of shape ({len(sights)}, 2), not {moves.shape}")
    legal = np.empty(len(sights), np.bool_)
    check_moves(np.ascontiguousarray(sights), np.ascontiguousarray(moves, np.int64), legal)
    return legal


def checked_move(sight: np.ndarray, cards: Sequence[str]) -> tuple[int, int]:
    """The named cards as the engine's move. Raises `IllegalMove` unless the seat may make it."""
    with suppress(InputError):  # an unknown card, or a third copy, gets its reason below
        move = Slots(sight[0]["table"]).pack(cards)
        if are_legal(sight, np.array([move]))[0]:
            return move
    names = [CARD_NAMES[card] for card in card_indices(cards, "a move")]
    raise _refusal(sight[0], names, whole=True, doing=" ".join(names) or "nothing")


def check_action(sight: np.void, action: int) -> None:
    """Raise `IllegalMove` unless one `SIGHT` record allows the action."""
    slots = Slots(sight["table"])
    name = slots.action_name(action)
    if not int(sight["allowed"]) >> int(action) & 1:
        picked = slots.names(sight["picked"])
        if action == DONE:
            raise _refusal(sight, picked, whole=True, doing=f"only {' '.join(picked)}" if picked else "nothing")
        raise _refusal(sight, [*picked, name], whole=False, doing=f"{name} with {' '.join(picked)}" if picked else name)


def pick_names(sight: np.ndarray, names: Sequence[str]) -> None:
    """Add the named cards to the sight's half-built move."""
    slots = Slots(sight[0]["table"])
    for card in card_indices(names, "picked"):
        check_action(sight[0], slots.slot_of[card])
        pick(sight, [slots.slot_of[card]])


def _refusal(sight: np.void, cards: list[str], whole: bool, doing: str) -> IllegalMove:
    """Words for a refusal that the engine has already decided."""
    table = sight["table"]
    slots = Slots(table)
    hand = slots.names(sight["hand"])
    if table["phase"] == OVER:
        rule, reason = "over", "the deal is over"
    elif lacking := Counter(cards) - Counter(hand):
        card = next(iter(lacking))
        rule, reason = "not_held", f"it holds {'no other' if card in hand else 'no'} {card}"
    elif table["phase"] == BID:
        rule, reason = _bid_reason(table, sight["seat"])
    elif table["phase"] == BURY:
        rule, reason = "bury_count", f"the kitty takes exactly {KITTY} cards"
    elif table["plays"] % 4:
        rule, reason = _follow_reason(table, slots, hand, cards, whole)
    elif not cards:
        rule, reason = "lead_empty", "a lead needs at least one card"
    elif len({slots.suit_of(card) for card in cards}) > 1:
        rule, reason = "lead_one_suit", "a lead is all of one suit"
    else:
        rule, reason = "lead_shape", "a lead is a single card, a pair or a tractor, since throws are off"
    return IllegalMove(f"player_{sight['seat']} cannot {VERBS[table['phase']]} {doing}: {reason}", rule)


def _bid_reason(table: np.void, seat: int) -> tuple[str, str]:
    level = RANK_NAMES[table["level"]]
    if not table["bids"] and table["is_buried"]:
        return "bid_stronger", "a bid that takes the kitty is a pair of level cards or of jokers"
    if not table["bids"]:
        pairs = ", a pair of them or a pair of jokers" if table["open_bidding"] else ""
        return "bid_opening", f"the opening bid is one level card (a {level}){pairs}"
    last = table["bids"] - 1
    standing = " ".join([CARD_NAMES[table["bid_cards"][last]]] * int(table["bid_sizes"][last]))
    if table["bidder"] == seat and not table["self_counter"] and not table["is_buried"]:
        return "bid_own", f"its own bid of {standing} stands, and can only be reinforced to that pair"
    return "bid_stronger", f"a counter-bid is a pair of level cards or of jokers that is stronger than {standing}"


def _follow_reason(table: np.void, slots: Slots, hand: list[str], cards: list[str], whole: bool) -> tuple[str, str]:
    size = int(table["lead_size"])
    if len(cards) > size or (whole and len(cards) < size):
        return "follow_count", f"{size} {'card was' if size == 1 else 'cards were'} led, and a follower plays as many"
    suit = slots.suit_of(slots.names(table["trick"][table["leader"]])[0])
    held = [card for card in hand if slots.suit_of(card) == suit]
    if sum(card not in held for card in cards) > max(0, size - len(held)):
        left = (Counter(held) - Counter(cards)).elements()
        return "follow_suit", f"{SUIT_WORDS[suit]} were led and it still holds {' '.join(left)}"
    pairs = [card for card, copies in Counter(held).items() if copies == 2]
    owed = min(int(table["lead_pairs"]), len(pairs))
    to_add = sum(sorted(2 - cards.count(card) for card in pairs)[:owed])
    shown = " ".join(f"{card} {card}" for card in pairs)
    if len(cards) + to_add > size:
        return "follow_pairs", f"it owes {owed} {'pair' if owed == 1 else 'pairs'} to the lead, and holds {shown}"
    return "follow_tractor", f"a tractor was led, and it must play the best tractor that it has among {shown}"
