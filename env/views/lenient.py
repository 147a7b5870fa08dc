"""From a lenient view to a sight: the history is believed, whatever our rules say. `LenientReader.java` is a port."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...errors import InputError, unknown
from ..engine.cards import CARD_NAMES, LITTLE_JOKER, SUITS, TRUMP_NAMES, TRUMPS, trump_named_by
from ..engine.queries import replay_bid
from ..engine.state import BID, BURY, DRAWN, MAX_BIDS, NO_TRUMP, NONE, PLAY
from ..names import Move, Slots, card_index, card_indices, points_of, whole_number
from ..worlds.forgetting import enter_as_played, slots_in
from .fields import entries, field, flag, seat_in
from .replay import USUAL_DEALT, ViewReader, plus

SUIT_NAMES = ("S", "H", "C", "D", "T")
MAX_LISTED_BIDS = 1000
MAX_POINTS = 1_000_000


class LenientReader(ViewReader):
    def _read_bidding(self) -> None:
        view, table = self.view, self.table
        self.unpaired = [0] * 4  # by seat: single cards that it played while it was taken to have no pair
        self.bids = entries(view, "bids", MAX_LISTED_BIDS)
        self.late = [isinstance(bid, Mapping) and flag(bid, "rebury") for bid in self.bids]
        is_buried = any(self.late) or view.get("burier") is not None or (self.phase == PLAY and table["rebury"])
        self.drawing = self.phase == BID and not is_buried
        table["dealer"] = NONE if self.drawing and view.get("dealer") is None else self._seat("dealer")
        self._read_drawing(len(card_indices(field(view, "hand"), "the hand")))
        self._read_bids(is_buried)
        table["phase"], table["is_buried"] = self.phase, is_buried
        if self.phase == BURY and not is_buried:
            table["dealer"] = self.seat  # whoever buries is the dealer

    def _read_drawing(self, held: int) -> None:
        """Where the view leaves out `first` or `dealt`, they follow from the size of the hand."""
        table, likeliest = self.table, self.seat if self.table["dealer"] == NONE else int(self.table["dealer"])
        firsts = (
            [(likeliest + turn) % 4 for turn in range(4)] if self.view.get("first") is None else [self._seat("first")]
        )
        table["first"], table["dealt"] = firsts[0], DRAWN
        if self.drawing and self.view.get("dealt") is None:
            table["dealt"] = min(DRAWN, max(0, 4 * held - 3 + (self.seat - firsts[0]) % 4))
        elif self.drawing:
            table["dealt"] = whole_number(self.view["dealt"], "dealt", 0, DRAWN)
            table["first"] = next((first for first in firsts if self._drawn(first) == held), firsts[0])

    def _read_bids(self, is_buried: bool) -> None:
        view, table = self.view, self.table
        shows: list[tuple[int, list[int]]] = []  # each bid's seat and cards, and the dealer's flipped card
        times: list[int] = []
        late = 0  # how many of the bids, the last ones, took the kitty
        for number, bid in enumerate(self.bids, 1):
            seat = seat_in(bid, what := f"bid {number}")
            when = max([USUAL_DEALT, *times[-1:]])
            if bid.get("dealt") is not None:
                when = whole_number(bid["dealt"], f'"dealt" of {what}', 0, DRAWN)
            if cards := card_indices(field(bid, "cards", what), what):
                late += late > 0 or self.late[number - 1]
                shows.append((seat, sorted(cards)))
                times.append(min(DRAWN if late else when, table["dealt"]))
        for seat, (card, *more) in shows[-MAX_BIDS:]:
            # Any bid is entered as the nearest of ours: a joker, or its suit's level card.
            replay_bid(
                self.sights, seat, card if card >= LITTLE_JOKER else card // 13 * 13 + table["level"], 1 + bool(more)
            )
        table["bid_dealt"][: table["bids"]], table["known"] = times[-MAX_BIDS:], 0
        if view.get("flipped") is not None and not self.drawing:
            table["flipped"] = flipped = card_index(view["flipped"])
            shows.insert(len(shows) - late, (table["dealer"], [flipped]))
        if view.get("trump") is None and (shows or self.drawing):
            table["trump"] = trump_named_by(shows[-1][1][0]) if shows else NO_TRUMP
        elif (trump := field(view, "trump")) in TRUMP_NAMES:
            table["trump"] = TRUMP_NAMES.index(trump)
        else:
            raise unknown("trump", trump, TRUMP_NAMES)
        burier = table["dealer"]
        for index, (seat, cards) in enumerate(shows):
            if index >= len(shows) - late:
                table["known"][burier], burier = 0, seat
            table["known"][seat] |= Slots(table).pack([CARD_NAMES[card] for card in cards], "a bid")
        if is_buried and self.phase == BURY:
            burier = self.seat
        elif view.get("burier") is not None:
            burier = self._seat("burier")
        table["burier_turn"], table["reburials"] = (burier - table["dealer"]) % 4, min(late, MAX_BIDS - 1)

    def _take_turn(self, seat: int, who: str) -> None:
        """Whoever leads is taken to have won the trick before, and its team gets that trick's points."""
        table, plays = self.table, self.table["plays"]
        if plays % 4:
            return super()._take_turn(seat, who)
        if plays:
            trick = [card for play in self.view["plays"][plays - 4 : plays] for card in card_indices(play["cards"])]
            change = (seat - table["dealer"]) % 2 - (table["leader"] - table["dealer"]) % 2
            table["points"] += change * points_of(CARD_NAMES[card] for card in trick)
            table["winner"] = seat
        table["leader"] = seat

    def _tried(self, play: Mapping[str, Any], lead: Move, what: str) -> Move:
        shown = self.slots.pack(play.get("shown") or [], what)
        return lead[0] | shown[0], lead[1] | shown[1]

    def _replay(self, play: Any, what: str) -> tuple[int, Move]:
        seat, move = super()._replay(play, what)
        for suit in np.flatnonzero(self.table["no_pairs"][seat]).tolist():
            self.unpaired[seat] |= move[0] & ~move[1] & self.suits[suit]
        return seat, move

    def _reconcile(self, seat: int, held: Move, what: str) -> None:
        """An inference about a hand lasts until a card contradicts it."""
        for suit, slots in enumerate(self.suits):
            if held[0] & slots:
                self.table["void"][seat, suit] = 0
            if (held[1] | held[0] & self.unpaired[seat]) & slots:
                self.table["no_pairs"][seat, suit] = 0
                self.unpaired[seat] &= ~slots

    def _take_seat(self) -> None:
        view, table = self.view, self.table
        if self.phase == PLAY and flag(view, "partial"):
            self._forget()
        super()._take_seat()
        # A seat is known to hold a shown card only while a copy of it can still be there.
        for seat, known in enumerate(table["known"]):
            known &= self.own if seat == self.seat else (~self.placed[1], ~self.placed[0])
            if seat != self.seat:
                self.placed = plus(self.placed, known.tolist())
        if view.get("points") is not None:
            table["points"] = whole_number(view["points"], "points", -MAX_POINTS, MAX_POINTS)

    def _forget(self) -> None:
        """In a partial view, tricks before the listed ones explain why the hand is as small as it is."""
        view, table = self.view, self.table
        forgotten = max(0, self._left(self.seat) - len(view["hand"]))
        if forgotten > min(map(self._left, range(4))):
            raise InputError(f"{table['lead_size']} cards were led, but the hand has only {len(view['hand'])}")
        gone = slots_in(np.array(self._place(entries(view, "gone", DRAWN), '"gone"')))
        if len(gone) > 4 * forgotten:
            raise InputError(f'"gone" has {len(gone)} cards, but only {4 * forgotten} were played before these tricks')
        table["forgotten"], table["points"], table["known"] = forgotten, 0, table["known"] * (not forgotten)
        enter_as_played(table, gone)
        voids = view.get("voids") or {}
        if not isinstance(voids, Mapping) or not {*map(str, voids)} <= {*"0123"}:
            raise InputError('"voids" must give suits by seat, as in {"2": ["C"]}')
        for seat in voids:
            for suit in entries(voids, seat, SUITS):
                if suit not in SUIT_NAMES:
                    raise unknown("suit", suit, SUIT_NAMES)
                is_trumps = suit in ("T", TRUMP_NAMES[table["trump"]])
                table["void"][int(seat), TRUMPS if is_trumps else self.slots.side_suits.index(suit)] = 1
