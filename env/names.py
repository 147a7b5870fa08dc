"""Between card names and the engine's slots."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from ..errors import InputError, quoted
from .engine.cards import CARD_AT, CARD_NAMES, SLOT_OF, SUIT_LENGTH, TRUMPS
from .engine.state import ACTIONS, DONE, NO_TRUMP

CARD_INDEX = {name: card for card, name in enumerate(CARD_NAMES)}
MAX_CARDS = 108
_CARD_AT, _SLOT_OF = CARD_AT.tolist(), SLOT_OF.tolist()
Move = tuple[int, int]  # the value of a `CARDS` field


def card_index(name: object) -> int:
    """The index in `CARD_NAMES` of a card's name, in any letter case."""
    if isinstance(name, str) and (card := CARD_INDEX.get(name.strip().upper())) is not None:
        return card
    raise InputError(f"unknown card {quoted(name)}; write suit then rank, as in S2, H10, CK, DA, or LJ or BJ")


def card_indices(names: Any, what: str = "cards") -> list[int]:
    if isinstance(names, np.ndarray):
        names = names.tolist()
    if not isinstance(names, (list, tuple)) or len(names) > MAX_CARDS:
        raise InputError(f"{what} must be a list of at most {MAX_CARDS} card names, not {quoted(names)}")
    try:
        return [CARD_INDEX[name] for name in names]
    except (KeyError, TypeError):
        return [card_index(name) for name in names]


def points_of(names: Iterable[str]) -> int:
    return sum({"5": 5, "10": 10, "K": 10}.get(name[1:], 0) for name in names)


def whole_number(value: object, what: str, low: int, high: int) -> int:
    if isinstance(value, bool) or not isinstance(value, (int, np.integer)) or not low <= int(value) <= high:
        raise InputError(f"{what} must be a whole number from {low} to {high}, not {quoted(value)}")
    return int(value)


def action_number(action: Any) -> int:
    """An action as an `int`, from one, a NumPy integer, or an array or tensor of one element."""
    if type(action) is not int and hasattr(action, "item"):
        with suppress(ValueError, RuntimeError):  # more than one element
            action = action.item()
    if type(action) is int and 0 <= action < ACTIONS:
        return action
    return whole_number(action, "an action", 0, ACTIONS - 1)


def generator(seed: Any) -> np.random.Generator:
    try:
        return np.random.default_rng(seed)
    except (TypeError, ValueError):
        raise InputError(f"a seed is a whole number from 0 up, or None, not {quoted(seed)}") from None


class Slots:
    """The slots under one table's level and trump. They change when a bid changes the trump."""

    def __init__(self, table: np.void) -> None:
        level, trump = table["level"], table["trump"]
        self.card_at: list[int] = _CARD_AT[level][trump]
        self.slot_of: list[int] = _SLOT_OF[level][trump]
        self._no_trump = trump == NO_TRUMP

    @property
    def side_suits(self) -> list[str]:
        """The printed suit of each run of twelve."""
        return [CARD_NAMES[card][0] for card in self.card_at[: 4 * SUIT_LENGTH : SUIT_LENGTH]]

    def action_name(self, action: int) -> str:
        action = action_number(action)
        return "DONE" if action == DONE else CARD_NAMES[self.card_at[action]]

    def action_for(self, name: str) -> int:
        return DONE if isinstance(name, str) and name.strip().upper() == "DONE" else self.slot_of[card_index(name)]

    def suit_of(self, name: str) -> str:
        """The suit that a card belongs to in this deal: its printed one, or T for trumps."""
        card = card_index(name)
        block = self.slot_of[card] // SUIT_LENGTH
        return "T" if block == TRUMPS or (block == 3 and not self._no_trump) else CARD_NAMES[card][0]

    def names(self, cards: Iterable[int]) -> list[str]:
        """The names in a `CARDS` field, from the lowest slot to the highest."""
        one, two = map(int, cards)
        names = []
        while one:
            bit = one & -one
            one ^= bit
            names += [CARD_NAMES[self.card_at[bit.bit_length() - 1]]] * (2 if two & bit else 1)
        return names

    def pack(self, names: Sequence[str], what: str = "cards") -> tuple[int, int]:
        """The value of a `CARDS` field that holds the named cards."""
        one = two = 0
        for card in card_indices(names, what):
            bit = 1 << self.slot_of[card]
            if two & bit:
                raise InputError(f"{what} has three copies of {CARD_NAMES[card]}, and the game has two")
            two |= one & bit
            one |= bit
        return one, two
