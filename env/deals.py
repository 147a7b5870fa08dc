"""Many deals in one array. Every environment, the arena and the trainer step deals through this class alone."""

from collections.abc import Iterator, Sequence
from typing import Self

import numpy as np

from ..errors import InputError
from .engine.deal import advance, first_refused, lay_out, report, turn_to
from .engine.state import DEAL, DONE, DRAWN, INT, LAST_BIDDER, NONE, OVER, SIGHT
from .moves import IllegalMove, are_legal, check_action, checked_move
from .names import Slots
from .rules import Rules
from .setups import blank_deal
from .sights import as_bytes, is_drawing, joined, take
from .standing import write_worth
from .worlds.burials import guess_burials
from .worlds.forgetting import remember_rest


class Deals:
    """Deals side by side. A finished one stays until `restart`.

    `rules` are dealt out to the rows in turn, and `setups` is an array of `SETUP`. With `skip_forced`, an action that
    is the only one allowed is taken at once.
    """

    _blanks = np.zeros(0, DEAL)

    def __init__(self, rules: Sequence[Rules], setups: np.ndarray, skip_forced: bool = True) -> None:
        self._blanks, self._skip_forced = _blanks(rules), skip_forced
        self._hold(np.empty(len(setups), DEAL))
        self.restart(np.arange(len(setups)), setups)

    @classmethod
    def in_worlds(cls, sight: np.ndarray, worlds: np.ndarray, skip_forced: bool = True) -> Self:
        """Deals that go on from an array's first sight, one for each `WORLD`. They cannot `restart`."""
        records, table = np.zeros(len(worlds), DEAL), sight[0]["table"]
        as_bytes(records["now"])[:] = as_bytes(sight)[0]
        records["hands"], records["deck"] = worlds["hands"], worlds["deck"]
        if is_drawing(table):
            records["first_deal"], records["chances_left"] = _bidding_state(sight[0])
            if table["dealer"] == NONE:  # a lenient view may have bids, and still no dealer
                records["now"]["table"]["dealer"] = table["bidder"]
        else:
            records["buried"] = worlds["kitty"]
            records["chances_left"] = (table["dealer"] + table["burier_turn"] - sight[0]["seat"] - 1) % 4
        if table["forgotten"].any():
            for record in records:
                remember_rest(record)
        if table["reburials"]:
            guess_burials(records)
        return cls._of(records, skip_forced)

    @classmethod
    def _of(cls, records: np.ndarray, skip_forced: bool = True) -> Self:
        deals = object.__new__(cls)
        deals._skip_forced = skip_forced
        deals._hold(records)
        return deals

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """One batch of several, which cannot `restart`."""
        return cls._of(joined([part.records for part in parts])) if parts[1:] else parts[0]

    def copy(self, rows: np.ndarray) -> Self:
        """Copies of some rows, which cannot `restart`."""
        return self._of(take(self.records, rows))

    def _hold(self, records: np.ndarray) -> None:
        self.records = records  # with the hidden cards
        self.now = records["now"]
        self.table = self.now["table"]

    def __getstate__(self) -> tuple[bytes, bytes, bool]:
        return self._blanks.tobytes(), self.records.tobytes(), self._skip_forced

    def __setstate__(self, state: tuple[bytes, bytes, bool]) -> None:
        self._blanks, self._skip_forced = np.frombuffer(bytearray(state[0]), DEAL), state[2]
        self._hold(np.frombuffer(bytearray(state[1]), DEAL))

    def __len__(self) -> int:
        return len(self.records)

    def restart(self, rows: np.ndarray, setups: np.ndarray, rules: Sequence[Rules] = ()) -> None:
        """Start new deals in some rows. They have their rows' own rules, unless `rules` gives others for this once."""
        rows = np.ascontiguousarray(rows, np.int64)
        blanks, choices = (_blanks(rules), np.arange(len(rows))) if rules else (self._blanks, rows)
        assert len(blanks), "a copy cannot restart"
        lay_out(self.records, rows, blanks, choices, np.ascontiguousarray(setups))
        if (setups["attackers_level"] != NONE).any():
            write_worth(self.table, rows)
        self.act(rows, np.full(len(rows), DONE, np.int64))  # a pass by nobody

    def replace(self, rows: np.ndarray, deals: Self) -> None:
        as_bytes(self.records)[rows] = as_bytes(deals.records)

    @property
    def over(self) -> np.ndarray:
        return self.table["phase"] == OVER

    @property
    def turns(self) -> np.ndarray:
        """How many questions each deal has had answered, passes and forced moves included."""
        return self.records["moves_made"] - 1  # a deal starts with a pass by nobody

    def until_over(self, rows: np.ndarray | None = None) -> Iterator[np.ndarray]:
        """Yield the rows that are unfinished, for as long as there are any. The caller must move them on."""
        rows = np.arange(len(self)) if rows is None else rows
        while len(rows := rows[~self.over[rows]]):
            yield rows

    def scores(self, rows: np.ndarray) -> np.ndarray:
        """Each seat's score, `[len(rows), 4]`. It is 0 until a deal is over."""
        return self.report()[1][rows].astype(INT)

    def report(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """Every deal's seat to act, its seats' scores, whether it is over, and its points."""
        count = len(self.records)
        arrays = np.empty(count, INT), np.zeros((count, 4), np.float32), np.empty(count, np.bool_), np.empty(count, INT)
        report(self.records, *arrays)
        return arrays

    def sights(self, rows: np.ndarray) -> np.ndarray:
        """Copies of what the seats to act know, for an agent."""
        return take(self.now, rows)

    def sight_of(self, seat: int) -> np.ndarray:
        """A copy of what any seat knows in the first deal."""
        sights = np.frombuffer(bytearray(self.now[:1].tobytes()), SIGHT)
        if seat != sights["seat"][0]:
            turn_to(self.records, sights, seat)
        return sights

    def checked(self, rows: np.ndarray, actions: np.ndarray) -> np.ndarray:
        """The actions as `act` takes them. Raises `IllegalMove` unless each row's mask allows its own."""
        checked = actions.astype(np.int64)
        if (index := first_refused(self.records, rows, checked)) != NONE:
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
        self.force(rows, moves)

    def force(self, rows: np.ndarray, moves: np.ndarray) -> None:
        """Make moves that are known to be legal."""
        self.now["picked"][rows] = moves
        self.act(np.ascontiguousarray(rows, np.int64), np.full(len(rows), DONE, np.int64))


def _blanks(rules: Sequence[Rules]) -> np.ndarray:
    return joined([blank_deal(each) for each in rules])


def _bidding_state(sight: np.void) -> tuple[bool, int]:
    """Whether the bids choose the dealer, and the chances to bid that are left. A sight does not always tell.

    A dealer who both drew first and bid is taken for a first deal's if both teams are at 2. The seat that drew the
    last card is taken to have its first chance, not its second.
    """
    table, last = sight["table"], sight["table"]["bids"] - 1
    chooser = table["bidder"] if table["first_dealer"] == LAST_BIDDER else table["bid_seats"][0]
    at_start = table["level"] == 0 and table["attackers_level"] <= 0
    first_deal = table["dealer"] != table["first"] or (last >= 0 and at_start and chooser == table["dealer"])
    if last >= 0 and table["bid_dealt"][last] == DRAWN:
        return first_deal, (table["bidder"] - sight["seat"]) % 4
    return first_deal, 4 - (sight["seat"] - table["first"] - 3) % 4 * (table["dealt"] == DRAWN)
