"""Many deals in one array: what `BatchEnv` and the arena are built on."""

from __future__ import annotations

import numpy as np

from .engine.deal import advance
from .engine.state import DEAL, DONE, OVER, SIGHT
from .moves import IllegalMove, are_legal, checked_move
from .names import Slots
from .rules import Rules, seat_scores
from .setups import blank_deal, start

# NumPy copies a nested record field by field, and plain bytes in one piece.
_RAW_DEAL = np.dtype((np.void, DEAL.itemsize))
_RAW_SIGHT = np.dtype((np.void, SIGHT.itemsize))


def take(records: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """`records[rows]` for an array of sights or deals, only faster."""
    return records.view(_RAW_SIGHT if records.itemsize == SIGHT.itemsize else _RAW_DEAL)[rows].view(records.dtype)


class Deals:
    """Deals side by side, with forced actions played at once. A finished deal stays until `restart`.

    `rules` are dealt out to the rows in turn, and `setups` is an array of `SETUP`.
    """

    def __init__(self, rules: list[Rules], setups: np.ndarray) -> None:
        self._blanks = np.frombuffer(b"".join(blank_deal(each).tobytes() for each in rules), DEAL)
        self._hold(self._started(np.arange(len(setups)), setups))

    def _hold(self, records: np.ndarray) -> None:
        self.records = records  # with the hidden cards
        self.now = records["now"]
        self.table = self.now["table"]

    def __getstate__(self) -> tuple[bytes, bytes]:
        return self._blanks.tobytes(), self.records.tobytes()

    def __setstate__(self, state: tuple[bytes, bytes]) -> None:
        self._blanks = np.frombuffer(state[0], DEAL)
        self._hold(np.frombuffer(bytearray(state[1]), DEAL))

    def __len__(self) -> int:
        return len(self.records)

    def _started(self, rows: np.ndarray, setups: np.ndarray) -> np.ndarray:
        return start(take(self._blanks, rows % len(self._blanks)), setups, skip_forced=True)

    def restart(self, rows: np.ndarray, setups: np.ndarray) -> None:
        self.records.view(_RAW_DEAL)[rows] = self._started(rows, setups).view(_RAW_DEAL)

    @property
    def over(self) -> np.ndarray:
        return self.table["phase"] == OVER

    def scores(self, rows: np.ndarray) -> np.ndarray:
        """Each seat's score, `[len(rows), 4]`, in finished deals."""
        return seat_scores(self.table["points"][rows], self.table["dealer"][rows])

    def sights(self, rows: np.ndarray) -> np.ndarray:
        """Copies of what the seats to act know, for an agent."""
        return take(self.now, rows)

    def play(self, rows: np.ndarray, moves: np.ndarray) -> None:
        """Make a whole move, `[len(rows), 2]`, in each row. If one is illegal, none is made."""
        sights = self.sights(rows)
        for index in np.flatnonzero(~are_legal(sights, moves)):
            cards = Slots(sights[index]["table"]).names(moves[index] & ((1 << DONE) - 1))
            checked_move(sights[index : index + 1], cards)
            raise IllegalMove(f"{moves[index]} is not a set of cards")
        self.now["picked"][rows] = moves
        advance(self.records, np.ascontiguousarray(rows, np.int64), np.full(len(rows), DONE, np.int64), True)
