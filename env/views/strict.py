"""From a view to a sight, refusing any view that no deal under our rules could give. `ViewReader.java` is a port."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ...errors import InputError, quoted
from ..engine.cards import TRUMP_NAMES
from ..engine.queries import longest_part, replay_bid
from ..engine.state import BID, BURY, DRAWN, FLIP, KITTY, LAST_BIDDER, MAX_BIDS, NONE, PLAY
from ..moves import are_legal, checked_move
from ..names import Move, Slots, card_index, card_indices, whole_number
from .fields import entries, field, flag, holds, seat_in, size
from .replay import USUAL_DEALT, ViewReader, plus
from .writer import ASKS, last_burier


class StrictReader(ViewReader):
    def _read_bidding(self) -> None:
        view, table, phase = self.view, self.table, self.phase
        bids = list(enumerate(entries(view, "bids", MAX_BIDS), 1))
        late = [bid for bid in bids if isinstance(bid[1], Mapping) and flag(bid[1], "rebury")]
        early = late[0][0] - 1 if late else len(bids)  # how many bids were made while the cards were drawn
        if late and not table["rebury"]:
            raise InputError(f"bid {early + 1} takes the kitty, but rebury is off")
        is_buried = table["rebury"] and (bool(late) or phase == PLAY or view.get("burier") is not None)
        drawing = phase == BID and not is_buried
        dealt = whole_number(
            field(view, "dealt"), f'"dealt" when asked to {ASKS[phase]}', 1 if drawing else DRAWN, DRAWN
        )
        table["first"] = self._seat("first")
        self._replay_bids(bids[:early], 1, dealt)
        table["dealt"] = dealt
        self._settle_dealer(drawing)
        table["is_buried"] = is_buried
        self._replay_bids(bids[early:], DRAWN, DRAWN)
        table["phase"] = phase
        trump = TRUMP_NAMES[table["trump"]] if bids or not drawing else None
        if view.get("trump") != trump:
            raise InputError(f"trump is {quoted(view.get('trump'))}, but the bids and the flipped card make it {trump}")
        if phase == BURY and is_buried and not late:
            raise InputError('"burier" is null until the dealer has buried')
        if table["rebury"] and view.get("burier", burier := last_burier(table)) != burier:
            raise InputError(f'"burier" is {quoted(view["burier"])}, but the bids make it {burier}')
        if phase != PLAY:
            entries(view, "plays", 0)
            # The seat that took the kitty last is to bury, and then only the others may bid.
            if not drawing and (self.seat == self._burier()) != (phase == BURY):
                raise InputError(f"seat {self.seat} is asked out of turn: seat {self._burier()} took the kitty last")

    def _check_as_move(self, seat: int, cards: Sequence[str], what: str) -> None:
        """Judge a past bid or lead by the rules, as if the seat held just those cards."""
        self.sight["seat"], self.sight["hand"] = seat, Slots(self.table).pack(cards, what)
        try:
            checked_move(self.sights, cards)
        except InputError as error:
            raise InputError(f"{what} is not legal: {error}") from None

    def _replay_bids(self, bids: Sequence[tuple[int, Any]], earliest: int, dealt: int) -> None:
        for number, bid in bids:
            what = f"bid {number}"
            seat, when = seat_in(bid, what), max(earliest, min(dealt, USUAL_DEALT))
            if bid.get("dealt") is not None:
                when = earliest = whole_number(bid["dealt"], f'"dealt" of {what}', earliest, dealt)
            if not (cards := card_indices(field(bid, "cards", what), what)):
                raise InputError(f"{what} has no cards; a pass is not listed")
            if self.table["is_buried"] and (seat == self._burier() or not flag(bid, "rebury")):
                raise InputError(f'{what} follows a burial, so it has "rebury": true and comes from another seat')
            self._check_as_move(seat, bid["cards"], what)
            self.table["dealt"] = when
            replay_bid(self.sights, seat, cards[0], len(cards))

    def _settle_dealer(self, drawing: bool) -> None:
        view, table = self.view, self.table
        possible = [table["first"]]
        if table["bids"]:
            possible.append(table["bidder"] if table["first_dealer"] == LAST_BIDDER else table["bid_seats"][0])
        elif drawing:
            possible.append(NONE)
        table["dealer"] = NONE if view.get("dealer") is None else self._seat("dealer")
        if table["dealer"] not in possible:
            raise InputError(
                f"the dealer is {view.get('dealer')}, but it must be the seat that drew first or a first deal's bidder"
            )
        flipped, must_flip = view.get("flipped"), not drawing and not table["bids"] and table["no_bid"] == FLIP
        if must_flip != (flipped is not None):
            raise InputError(
                '"flipped" is a card once the kitty has been flipped for want of a bid, and null otherwise'
            )
        if must_flip:
            replay_bid(self.sights, NONE, card_index(flipped), 1)

    def _tried(self, play: Mapping[str, Any], lead: Move, what: str) -> Move:
        shown = play.get("shown") or play["cards"]
        self.sight["hand"] = tried = self.slots.pack(shown, what)
        if not are_legal(self.sights, np.array([tried]))[0]:
            self._check_as_move(play["seat"], shown, what)
        if tried != lead:
            if not holds(tried, lead) or longest_part(self.sights, *lead) != lead:
                raise InputError(f'{what} is a failed throw, so its "cards" must be one part of "shown"')
            if not self.table["throws"]:
                raise InputError(f"{what} is a failed throw, but throws are off")
            if size(tried) > self._left(play["seat"]):
                raise InputError(f"{what} has more cards than seat {play['seat']} had left")
        return tried

    def _reconcile(self, seat: int, held: Move, what: str) -> None:
        for suit, slots in enumerate(self.suits):
            if held[0] & slots and self.table["void"][seat, suit]:
                raise InputError(f"{what} has a card of a suit that seat {seat} did not follow earlier")
            if held[1] & slots and self.table["no_pairs"][seat, suit]:
                raise InputError(f"{what} has a pair that seat {seat} owed to an earlier trick")

    def _take_seat(self) -> None:
        super()._take_seat()
        table, seat = self.table, self.seat
        buriers = [table["dealer"], *table["bid_seats"][table["bids"] - table["reburials"] : table["bids"]]]
        has_buried = seat in buriers and (self.phase == PLAY or (self.phase == BID and table["is_buried"]))
        buried = self.slots.pack(self.view.get("buried", []), '"buried"')
        if size(buried) != (wanted := KITTY if has_buried else 0):
            raise InputError(f'"buried" has {size(buried)} cards, but seat {seat} must see {wanted} here')
        self._refuse_third_copy(buried, plus(self.sight["hand"].tolist(), table["played"][seat].tolist()))
        for each, shown in enumerate(table["known"].tolist()):
            if each != seat:
                self._place(self.slots.names(shown), "the shown cards")
            elif not holds(self.own, shown):
                raise InputError(f"seat {seat} showed {' '.join(self.slots.names(shown))}, but no longer has it all")
