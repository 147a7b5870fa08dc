"""The moves that a host accepts: a view's `legal` and `more_legal`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...errors import InputError
from ..engine.cards import FIRST_LEVEL_SLOT, SUIT_LENGTH
from ..engine.state import DONE
from ..moves import IllegalMove, checked_move, pick_names
from ..names import Move, Slots, points_of
from ..sights import pick, take
from .fields import entries, flag, holds, size

MAX_LISTED = 200_000


class Offer(NamedTuple):
    """The moves that a view lists as legal."""

    listed: dict[Move, None]  # in the host's order
    is_complete: bool  # if False, any move that our rules allow is accepted too

    @staticmethod
    def in_view(view: Mapping[str, Any], sight: np.ndarray) -> Offer:
        slots, hand = Slots(sight[0]["table"]), sight["hand"][0].tolist()
        listed = dict.fromkeys(slots.pack(cards, 'a move in "legal"') for cards in entries(view, "legal", MAX_LISTED))
        for move in (move for move in listed if not holds(hand, move)):
            raise InputError(f'"legal" has {" ".join(slots.names(move))}, which the hand does not hold')
        is_complete = not flag(view, "more_legal") and view.get("legal") is not None
        if is_complete and not listed:
            raise InputError('"legal" is empty, so there is no move; a pass is written [[]]')
        return Offer(listed, is_complete)

    def accepts(self, move: Move) -> bool:
        """Whether the host accepts a move that our rules allow."""
        return move in self.listed or not self.is_complete

    def checked(self, sight: np.ndarray, cards: Sequence[str]) -> Move:
        """The named cards as a move. Raises `IllegalMove` unless the host accepts it."""
        try:
            move = checked_move(sight, cards)
        except IllegalMove as refusal:
            if refusal.rule == "not_held" or (move := Slots(sight[0]["table"]).pack(cards)) not in self.listed:
                raise
        if not self.accepts(move):
            raise IllegalMove(f'{" ".join(cards) or "a pass"} is not among the view\'s "legal" moves', "host")
        return move

    def choice(self, sight: np.ndarray, wanted: Move, others: Callable[[np.ndarray], Iterable[Move]]) -> Move:
        """The wanted move if the host accepts it, or else the first of the sight's `others` that it does.

        Failing those, it is the listed move with the fewest cards changed, then the fewest points and lowest cards.
        """
        if self.accepts(wanted):
            return wanted
        names = Slots(sight[0]["table"]).names
        return next(filter(self.accepts, others(sight)), None) or min(
            self.listed,
            key=lambda move: (size((move[0] ^ wanted[0], move[1] ^ wanted[1])), points_of(names(move)), move),
        )

    def pick(self, sight: np.ndarray, names: Sequence[str]) -> np.ndarray:
        """Add cards to the half-built move, and give a bit for each action that leads on to a listed move."""
        one, two = picked = Slots(sight[0]["table"]).pack(names, "picked")
        allowed = 0
        for move in self.listed:
            allowed |= (move[0] & ~one | move[1] & ~two or 1 << DONE) * holds(move, picked)
        if not allowed:
            raise IllegalMove(f'{" ".join(names)} is part of no move in the view\'s "legal"', "host")
        try:
            pick_names(sight, names)
        except IllegalMove:  # only the host allows these cards, so our rules give no mask for the next
            sight["picked"], sight["allowed"] = picked, 0
        return np.array([allowed])


def nearest_legal(sight: np.ndarray, wanted: Move) -> Move:
    """A legal move with as many of the wanted cards as fit, pairs first. It fills up with the cheapest cards."""
    sight, slots = take(sight, np.zeros(1, np.int64)), Slots(sight[0]["table"])
    while True:
        allowed, (one, two) = int(sight["allowed"][0]), sight["picked"][0].tolist()
        left = (wanted[0] & ~one | wanted[1] & ~two) & allowed
        if not left and allowed >> DONE:
            return one, two
        choices = [slot for slot in range(DONE) if (left & wanted[1] or left or allowed) >> slot & 1]
        if pick(sight, [min(choices, key=lambda slot: (_cost(slots, slot), slot))])[0]:
            return int(sight["picked"][0, 0]), int(sight["picked"][0, 1])


def _cost(slots: Slots, slot: int) -> tuple[bool, int, int]:
    card = slots.action_name(slot)
    return slots.suit_of(card) == "T", points_of([card]), slot % SUIT_LENGTH + slot // FIRST_LEVEL_SLOT * SUIT_LENGTH
