"""What the strict and the lenient reader share: replaying a view's plays, and placing the seat's own cards."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...errors import InputError, unknown
from ..engine.cards import RANK_NAMES, SUITS
from ..engine.queries import begin_moves, replay_play, slots_of_suit
from ..engine.state import BID, BURY, DRAWN, HAND, KITTY, NONE, PLAY
from ..names import Move, Slots, whole_number
from ..rules import Rules, rank_name
from ..setups import blank_deal
from ..sights import is_drawing, take
from ..standing import write_worth
from .fields import entries, field, seat_in, size
from .writer import ASKS

USUAL_DEALT = 30  # for a bid that does not say when it was made


def plus(cards: Move, more: Move) -> Move:
    return cards[0] | more[0], cards[1] | more[1] | cards[0] & more[0]


class ViewReader:
    """Builds a sight from a view. A subclass reads the bidding, and decides what a contradiction means."""

    def __init__(self, view: Mapping[str, Any]) -> None:
        self.view, self.sights = view, take(blank_deal(Rules.in_view(view))["now"], np.zeros(1, np.int64))
        if (ask := field(view, "ask")) not in ASKS:
            raise unknown("ask", ask, ASKS)
        self.phase, self.seat, self.sight = ASKS.index(ask), self._seat("seat"), self.sights[0]
        self.table = table = self.sight["table"]
        table["level"], table["attackers_level"] = self._rank("level"), NONE
        if view.get("attackers_level") is not None:
            table["attackers_level"] = self._rank("attackers_level")
            write_worth(self.sights["table"], np.arange(1))
        self.placed: Move = (0, 0)  # every card whose place is certain

    def read(self) -> np.ndarray:
        """An array of one `SIGHT`."""
        self._read_bidding()
        table, self.slots = self.table, Slots(self.table)
        self.suits = [slots_of_suit(self.sights, suit) for suit in range(SUITS)]
        if self.phase == PLAY or table["is_buried"]:
            table["leader"] = table["dealer"]
        if self.phase == PLAY:
            for number, play in enumerate(entries(self.view, "plays", DRAWN - 1), 1):
                self._replay(play, f"play {number}")
            self._take_turn(self.seat, f"seat {self.seat} is asked")
        self._take_seat()
        begin_moves(self.sights)
        return self.sights

    def _read_bidding(self) -> None:
        """Enter the phase, the dealer, the trump and all that led to them."""
        raise NotImplementedError

    def _tried(self, play: Mapping[str, Any], lead: Move, what: str) -> Move:
        """The cards that a leader tried, which are more than the lead after a failed throw."""
        raise NotImplementedError

    def _reconcile(self, seat: int, held: Move, what: str) -> None:
        """A seat turns out to hold some cards. Its earlier follows may have said that it could not."""
        raise NotImplementedError

    def _seat(self, name: str) -> int:
        return whole_number(field(self.view, name), name, 0, 3)

    def _rank(self, name: str) -> int:
        return RANK_NAMES.index(rank_name(field(self.view, name), name))

    def _burier(self) -> int:
        return int(self.table["dealer"] + self.table["burier_turn"]) % 4

    def _drawn(self, first: int) -> int:
        """How many cards the seat has drawn, if `first` drew the first."""
        return int(self.table["dealt"] + 3 - (self.seat - first) % 4) // 4

    def _left(self, seat: int) -> int:
        return HAND - size(self.table["played"][seat].tolist())

    def _take_turn(self, seat: int, who: str) -> None:
        if seat != (turn := (self.table["leader"] + self.table["plays"]) % 4):
            raise InputError(f"{who} out of turn: seat {turn} was to play")

    def _replay(self, play: Any, what: str) -> tuple[int, Move]:
        """Enter a play, and give its seat and cards."""
        table, seat = self.table, seat_in(play, what)
        self._take_turn(seat, f"{what} is")
        tried = move = self._place(field(play, "cards", what), what)
        if table["plays"] % 4 == 0:
            if not move[0]:
                raise InputError(f"{what} has no cards, and a lead needs at least one")
            tried = self._tried(play, move, what)
        elif size(move) != table["lead_size"]:
            raise InputError(f"{what} has {size(move)} cards, but {table['lead_size']} were led")
        if size(move) > self._left(seat):
            raise InputError(f"{what} has more cards than seat {seat} had left")
        self._reconcile(seat, tried, what)
        replay_play(self.sights, *move, *tried)
        return seat, move

    def _place(self, names: Any, what: str) -> Move:
        cards = self.slots.pack(names, what)
        self._refuse_third_copy(cards, self.placed)
        self.placed = plus(self.placed, cards)
        return cards

    def _refuse_third_copy(self, cards: Move, others: Move) -> None:
        if third := cards[0] & others[1] | cards[1] & others[0]:
            raise InputError(f"the view has three copies of {self.slots.names((third, 0))[0]}, and the game has two")

    def _take_seat(self) -> None:
        table, seat, sight = self.table, self.seat, self.sight
        due = {BID: self._drawn(table["first"]), BURY: HAND + KITTY, PLAY: self._left(seat) - table["forgotten"][seat]}
        sight["seat"], sight["hand"] = seat, (hand := self._place(field(self.view, "hand"), "the hand"))
        if self.phase == PLAY and not due[PLAY]:
            raise InputError(f"seat {seat} has played all its cards: the deal is over")
        if size(hand) != due[self.phase]:
            raise InputError(f"the hand has {size(hand)} cards, but seat {seat} must hold {due[self.phase]} here")
        if self.phase != BURY and not is_drawing(table) and seat == self._burier():
            sight["buried"] = self._place(entries(self.view, "buried", KITTY), '"buried"')
        elif self.phase != BURY and table["is_buried"]:
            sight["handed_on"] = self.slots.pack(entries(self.view, "buried", KITTY), '"buried"')
        self._reconcile(seat, hand, "the hand")
        self.own = plus(hand, sight["buried"].tolist())
