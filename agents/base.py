"""What every agent offers. Agents are handed *sights* (`env/engine/state.py`), which hold no hidden card."""

from __future__ import annotations

import warnings
from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np

from ..env.deals import take
from ..env.engine.queries import pick_cards
from ..env.engine.state import ACTIONS, DONE
from ..env.names import Slots
from ..env.rules import Rules
from ..env.view_reader import sight_of


class RulesWarning(UserWarning):
    """A policy is playing under other rules than it was trained for."""


class Agent:
    """A player for any seat of any number of deals. Get one from `load_agent`, and close it when done.

    `name`, `version`, `choose`, `seed` and `close` are public. Inside the package, an agent overrides either
    `actions`, if it thinks card by card, or `moves`, if it thinks in whole moves, and gets the other for free.
    """

    def __init__(self, name: str, version: str, trained_rules: Sequence[Rules] = ()) -> None:
        self.name = name
        self.version = version  # a version or checksum, so that a result says what played
        self.trained_rules = tuple(trained_rules)
        self.rng = np.random.default_rng(0)
        self._warned = False

    def choose(self, view: Mapping[str, Any]) -> list[str]:
        """The whole move for a view of docs/protocol.md."""
        sight = sight_of(view)
        self.expect_rules(Rules.in_view(view))
        return Slots(sight[0]["table"]).names(self.moves(sight)[0])

    def seed(self, seed: int | Sequence[int] | None) -> None:
        """Restart the agent's random numbers."""
        self.rng = np.random.default_rng(seed)

    def close(self) -> None:
        """End any process that the agent started."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def expect_rules(self, rules: Rules) -> None:
        """Warn, once, if the agent was trained for other rules."""
        if self.trained_rules and rules not in self.trained_rules and not self._warned:
            self._warned = True
            trained = " and ".join(map(str, self.trained_rules))
            message = f"{self.name} was trained under {trained}, not {rules}; it plays, but perhaps less well"
            warnings.warn(message, RulesWarning, stacklevel=2)

    def actions(self, sights: np.ndarray) -> np.ndarray:
        """The next action, `int64[n]`, in each sight."""
        wanted = self.wanted_actions(sights)
        return bit_rows(np.where(wanted, wanted, sights["allowed"])).argmax(axis=1)

    def wanted_actions(self, sights: np.ndarray) -> np.ndarray:
        """A bit for each allowed action that leads to the agent's move: its cards may come in any order."""
        (one, two), (picked, picked_twice) = self.moves(sights).T, sights["picked"].T
        left = (one & ~picked) | (two & ~picked_twice)
        return np.where(left, left, 1 << DONE) & sights["allowed"]

    def moves(self, sights: np.ndarray) -> np.ndarray:
        """The whole move, `int64[n, 2]` as in a `CARDS` field, in each sight. The sights stay as they are."""
        moves = np.zeros((len(sights), 2), np.int64)
        rows = np.arange(len(sights))
        sights = take(sights, rows)
        while len(rows):
            whole = np.empty(len(rows), np.bool_)
            pick_cards(sights, np.ascontiguousarray(self.actions(sights), np.int64), whole)
            moves[rows] = sights["picked"]
            going_on = np.flatnonzero(~whole)
            rows, sights = rows[going_on], take(sights, going_on)
        return moves


def bit_rows(bits: np.ndarray) -> np.ndarray:
    """Sets of actions as rows of 55 booleans."""
    as_bytes = np.ascontiguousarray(bits, "<i8")[:, None].view(np.uint8)
    return np.unpackbits(as_bytes, axis=1, count=ACTIONS, bitorder="little").view(np.bool_)


def random_actions(masks: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """One of each row's allowed actions, all equally likely."""
    return ((1 + rng.random(masks.shape, np.float32)) * masks).argmax(axis=1)


class RandomAgent(Agent):
    """Picks each card evenly among those allowed."""

    def __init__(self) -> None:
        super().__init__("random", "1")

    def actions(self, sights: np.ndarray) -> np.ndarray:
        return random_actions(bit_rows(sights["allowed"]), self.rng)
