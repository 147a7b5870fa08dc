"""Many deals in one array. Every environment, the arena and the trainer step deals through this class alone."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from ..errors import InputError
from .engine.deal import advance
from .engine.state import ACTIONS, DEAL, DONE, NONE, OVER
from .moves import IllegalMove, are_legal, check_action, checked_move
from .names import Slots
from .rules import Rules, seat_scores
from .setups import blank_deal
from .sights import as_bytes, joined, take


class Deals:
    """Deals side by side. A finished one stays until `restart`.

    `rules` are dealt out to the rows in turn, and `setups` is an array of `SETUP`. With `skip_forced`, an action that
    is the only one allowed is taken at once.
    """

    def __init__(self, rules: Sequence[Rules], setups: np.ndarray, skip_forced: bool = True) -> None:
        self._blanks, self._skip_forced = _blanks(rules), skip_forced
        self._hold(self._started(self._blanks, np.arange(len(setups)), setups))

    def _hold(self, records: np.ndarray) -> None:
        self.records = records  # with the hidden cards
        self.now = records["now"]
        self.table = self.now["table"]

    def __getstate__(self) -> tuple[bytes, bytes, bool]:
        return self._blanks.tobytes(), self.records.tobytes(), self._skip_forced

    def __setstate__(self, state: tuple[bytes, bytes, bool]) -> None:
        self._blanks, self._skip_forced = np.frombuffer(state[0], DEAL), state[2]
        self._hold(np.frombuffer(bytearray(state[1]), DEAL))

    def __len__(self) -> int:
        return len(self.records)

    def _started(self, blanks: np.ndarray, turns: np.ndarray, setups: np.ndarray) -> np.ndarray:
        """New deals, drawn up to the first decision."""
        deals = take(blanks, turns % len(blanks))
        table = deals["now"]["table"]
        for name in ("level", "first", "dealer", "attackers_level"):
            table[name] = setups[name]
        deals["deck"] = setups["deck"]
        deals["first_deal"] = setups["dealer"] == NONE
        deals["now"]["seat"] = (setups["first"] + 3) % 4
        advance(deals, np.arange(len(deals), dtype=np.int64), np.full(len(deals), DONE, np.int64), self._skip_forced)
        return deals

    def restart(self, rows: np.ndarray, setups: np.ndarray, rules: Sequence[Rules] = ()) -> None:
        """Start new deals, under the rows' own rules or, this once, under the given ones."""
        blanks, turns = (_blanks(rules), np.arange(len(rows))) if rules else (self._blanks, rows)
        as_bytes(self.records)[rows] = as_bytes(self._started(blanks, turns, setups))

    @property
    def over(self) -> np.ndarray:
        return self.table["phase"] == OVER

    def until_over(self, rows: np.ndarray | None = None) -> Iterator[np.ndarray]:
        """The rows that are unfinished, again and again until there are none."""
        rows = np.arange(len(self)) if rows is None else rows
        while len(rows := rows[~self.over[rows]]):
            yield rows

    def scores(self, rows: np.ndarray) -> np.ndarray:
        """Each seat's score, `[len(rows), 4]`, in finished deals."""
        return seat_scores(self.table["points"][rows], self.table["dealer"][rows])

    def sights(self, rows: np.ndarray) -> np.ndarray:
        """Copies of what the seats to act know, for an agent."""
        return take(self.now, rows)

    def checked(self, rows: np.ndarray, actions: np.ndarray) -> np.ndarray:
        """The actions as `act` takes them. Raises `IllegalMove` unless each row's mask allows its own."""
        checked = actions.astype(np.int64)
        in_range = (checked >= 0) & (checked < ACTIONS)
        legal = in_range & (self.now["allowed"][rows] >> (checked * in_range) & 1 == 1)
        for index in np.flatnonzero(~legal):
            try:
                check_action(self.now[rows[index]], actions[index].item())
            except InputError as error:
                raise IllegalMove(f"deal {rows[index]}: {error}", getattr(error, "rule", "")) from None
        return checked

    def act(self, rows: np.ndarray, actions: np.ndarray) -> None:
        """Take one action in each row. Both are `int64` arrays, and the actions must be allowed."""
        advance(self.records, rows, actions, self._skip_forced)

    def play(self, rows: np.ndarray, moves: np.ndarray) -> None:
        """Make a whole move, `[len(rows), 2]`, in each row. If one is illegal, none is made."""
        sights = self.sights(rows)
        for index in np.flatnonzero(~are_legal(sights, moves)):
            cards = Slots(sights[index]["table"]).names(moves[index] & ((1 << DONE) - 1))
            checked_move(sights[index : index + 1], cards)
            raise IllegalMove(f"{moves[index]} is not a set of cards")
        self.now["picked"][rows] = moves
        self.act(np.ascontiguousarray(rows, np.int64), np.full(len(rows), DONE, np.int64))


def _blanks(rules: Sequence[Rules]) -> np.ndarray:
    return joined([blank_deal(each) for each in rules])
