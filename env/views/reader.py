"""From a view of docs/reference/protocol.md to the engine's sight, refusing any view that no deal could give."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ...errors import InputError, quoted
from ..engine.cards import TRUMP_NAMES
from ..engine.queries import begin_moves, longest_part, replay_bid, replay_play, slots_of_suit
from ..engine.state import BID, BURY, DONE, DRAWN, HAND, KITTY, MAX_BIDS, NONE, PLAY
from ..moves import are_legal, checked_move, pick_names
from ..names import Move, Slots, card_index, card_indices, whole_number
from ..observation import ObservationLike, encoding
from ..rules import Rules
from ..sights import bit_rows
from .fields import USUAL_DEALT, blank_sight, entries, field, flag, holds, seat_in, size
from .lenient import LenientReader
from .offer import Offer
from .writer import ASKS, PROTOCOL_VERSION, last_burier


def encode(
    view: Mapping[str, Any], picked: Sequence[str] = (), observation: ObservationLike = 0
) -> dict[str, np.ndarray]:
    """The observation and action mask for a view and a half-built move, as `env.observe` gives them."""
    sight = sight_of(view)
    if (offer := Offer.in_view(view, sight)).is_whole:
        allowed = offer.pick(sight, picked)
    else:
        pick_names(sight, picked)
        allowed = sight["allowed"]
    observations, masks = encoding(observation).observe(sight)[0], bit_rows(allowed).astype(np.int8)
    return {"observation": observations[0], "action_mask": masks[0]}


def sight_of(view: Mapping[str, Any], picked: Sequence[str] = ()) -> np.ndarray:
    """An array of one `SIGHT` for the view. Raises `InputError` if the view is malformed or impossible."""
    if not isinstance(view, Mapping):
        raise InputError(f"a view is a JSON object, not {quoted(view)}")
    if (version := view.get("version", PROTOCOL_VERSION)) != PROTOCOL_VERSION:
        raise InputError(f"the view has protocol version {quoted(version)}; this program speaks {PROTOCOL_VERSION}")
    sight = (LenientReader if flag(view, "lenient") or flag(view, "partial") else _ViewReader)(view).read()
    pick_names(sight, picked)
    return sight


class _ViewReader:
    """Replays a view's public history through the engine."""

    def __init__(self, view: Mapping[str, Any]) -> None:
        self.view, self.rules = view, Rules.in_view(view)
        self.sights, self.phase, self.seat = blank_sight(view)
        self.sight = self.sights[0]
        self.table = self.sight["table"]

    def read(self) -> np.ndarray:
        view, table, phase, seat = self.view, self.table, self.phase, self.seat
        bids = list(enumerate(entries(view, "bids", MAX_BIDS), 1))
        early = next(
            (number - 1 for number, bid in bids if isinstance(bid, Mapping) and flag(bid, "rebury")), len(bids)
        )
        is_buried = early < len(bids) or (self.rules.rebury and (phase == PLAY or view.get("burier") is not None))
        if is_buried and not self.rules.rebury:
            raise InputError(f"bid {early + 1} takes the kitty, but rebury is off")
        drawing = phase == BID and not is_buried
        dealt = whole_number(
            field(view, "dealt"), f'"dealt" when asked to {ASKS[phase]}', 1 if drawing else DRAWN, DRAWN
        )
        table["first"] = whole_number(field(view, "first"), "first", 0, 3)
        self._replay_bids(bids[:early], 1, dealt)
        table["dealt"] = dealt
        self._settle_dealer(drawing)
        table["is_buried"] = is_buried
        self._replay_bids(bids[early:], DRAWN, DRAWN)
        table["phase"], table["leader"] = phase, table["dealer"] if phase == PLAY or is_buried else 0
        self._check_trump_and_burier(drawing)
        self.slots = Slots(table)
        self._replay_plays(phase)
        self._take_seat(seat, phase)
        self._check_cards(seat)
        begin_moves(self.sights)
        return self.sights

    def _check_as_move(self, seat: int, cards: Sequence[str], what: str) -> None:
        """Hold a past bid or lead against the rules, as if the seat held just those cards."""
        self.sight["seat"] = seat
        self.sight["hand"] = Slots(self.table).pack(cards, what)
        try:
            checked_move(self.sights, cards)
        except InputError as error:
            raise InputError(f"{what} is not legal: {error}") from None

    @property
    def _burier(self) -> int:
        return int(self.table["dealer"] + self.table["burier_turn"]) % 4

    def _replay_bids(self, bids: Sequence[tuple[int, Any]], earliest: int, dealt: int) -> None:
        for number, bid in bids:
            what = f"bid {number}"
            seat, when = seat_in(bid, what), max(earliest, min(dealt, USUAL_DEALT))
            if bid.get("dealt") is not None:
                when = earliest = whole_number(bid["dealt"], f'"dealt" of {what}', earliest, dealt)
            if not (cards := card_indices(field(bid, "cards", what), what)):
                raise InputError(f"{what} has no cards; a pass is not listed")
            if self.table["is_buried"] and (seat == self._burier or not flag(bid, "rebury")):
                raise InputError(f'{what} follows a burial, so it has "rebury": true and comes from another seat')
            self._check_as_move(seat, bid["cards"], what)
            self.table["dealt"] = when
            replay_bid(self.sights, seat, cards[0], len(cards))

    def _settle_dealer(self, drawing: bool) -> None:
        view, table = self.view, self.table
        dealers: list[int | None] = [int(table["first"])]
        if table["bids"]:
            dealers.append(int(table["bidder"] if self.rules.first_dealer == "last" else table["bid_seats"][0]))
        elif drawing:
            dealers.append(None)
        dealer = None if view.get("dealer") is None else whole_number(view["dealer"], "dealer", 0, 3)
        if dealer not in dealers:
            raise InputError(
                f"the dealer is {dealer}, but it must be the seat that drew first or a first deal's bidder"
            )
        table["dealer"] = NONE if dealer is None else dealer
        flipped, must_flip = view.get("flipped"), not drawing and not table["bids"] and self.rules.no_bid == "flip"
        if must_flip != (flipped is not None):
            raise InputError(
                '"flipped" is a card once the kitty has been flipped for want of a bid, and null otherwise'
            )
        if must_flip:
            replay_bid(self.sights, NONE, card_index(flipped), 1)

    def _check_trump_and_burier(self, drawing: bool) -> None:
        view, table = self.view, self.table
        trump = TRUMP_NAMES[table["trump"]] if table["bids"] or not drawing else None
        if view.get("trump") != trump:
            raise InputError(f"trump is {quoted(view.get('trump'))}, but the bids and the flipped card make it {trump}")
        if table["phase"] == BURY and table["is_buried"] and not table["reburials"]:
            raise InputError('"burier" is null until the dealer has buried')
        if self.rules.rebury and view.get("burier", burier := last_burier(table)) != burier:
            raise InputError(f'"burier" is {quoted(view["burier"])}, but the bids make it {burier}')
        if table["phase"] == BID and table["is_buried"] and self.seat == self._burier:
            raise InputError(f"seat {self.seat} is asked to bid, but it buried last")

    def _replay_plays(self, phase: int) -> None:
        table, held = self.table, [HAND] * 4
        for index, play in enumerate(entries(self.view, "plays", DRAWN - 1 if phase == PLAY else 0)):
            what, seat = f"play {index + 1}", int(table["leader"] + index) % 4
            if seat_in(play, what) != seat:
                raise InputError(f"{what} is out of turn: seat {seat} was to play")
            tried = move = self.slots.pack(field(play, "cards", what), what)
            if index % 4 == 0:
                tried = self._checked_lead(seat, play, move, what)
            elif size(move) != table["lead_size"]:
                raise InputError(f"{what} has {size(move)} cards, but {table['lead_size']} were led")
            if size(tried) > held[seat]:
                raise InputError(f"{what} has more cards than seat {seat} had left")
            if move[0] & int(table["played"][seat, 1]) or move[1] & int(table["played"][seat, 0]):
                raise InputError(f"{what} has a third copy of a card, and the game has two")
            self._check_earlier_follows(seat, tried, what)
            held[seat] -= size(move)
            replay_play(self.sights, *move, *tried)

    def _checked_lead(self, seat: int, play: Mapping[str, Any], move: Move, what: str) -> Move:
        """The cards that the leader tried."""
        shown = play.get("shown") or play["cards"]
        tried = self.slots.pack(shown, what)
        self.sight["hand"] = tried
        if not are_legal(self.sights, np.array([tried]))[0]:
            self._check_as_move(seat, shown, what)
        if tried != move and not (move[0] and holds(tried, move) and longest_part(self.sights, *move) == move):
            raise InputError(f'{what} is a failed throw, so its "cards" must be one part of "shown"')
        if tried != move and not self.rules.throws:
            raise InputError(f"{what} is a failed throw, but throws are off")
        return tried

    def _check_earlier_follows(self, seat: int, cards: Move, what: str) -> None:
        for suit, void in enumerate(self.table["void"][seat].tolist()):
            if void and cards[0] & slots_of_suit(self.sights, suit):
                raise InputError(f"{what} has a card of a suit that seat {seat} did not follow earlier")
        for suit, no_pairs in enumerate(self.table["no_pairs"][seat].tolist() if cards[1] else ()):
            if no_pairs and cards[1] & slots_of_suit(self.sights, suit):
                raise InputError(f"{what} has a pair that seat {seat} owed to an earlier trick")

    def _take_seat(self, seat: int, phase: int) -> None:
        table, sight = self.table, self.sight
        if phase == BID:
            turn = seat
            due = (table["dealt"] + 3 - (seat - table["first"]) % 4) // 4
        elif phase == PLAY:
            turn = (table["leader"] + table["plays"]) % 4
            due = HAND - size(tuple(table["played"][seat].tolist()))
        else:
            turn, due = self._burier, HAND + KITTY
        if seat != turn:
            raise InputError(f"seat {seat} is asked out of turn: seat {turn} is to {ASKS[phase]}")
        hand = self.slots.pack(field(self.view, "hand"), "the hand")
        buried = self.slots.pack(self.view.get("buried", []), '"buried"')
        if not due and phase != BID:
            raise InputError(f"seat {seat} has played all its cards: the deal is over")
        if size(hand) != due:
            raise InputError(f"the hand has {size(hand)} cards, but seat {seat} must hold {due} here")
        buriers = [table["dealer"], *table["bid_seats"][table["bids"] - table["reburials"] : table["bids"]]]
        has_buried = seat in buriers and (phase == PLAY or (phase == BID and table["is_buried"]))
        if size(buried) != (wanted := KITTY if has_buried else 0):
            raise InputError(f'"buried" has {size(buried)} cards, but seat {seat} must see {wanted} here')
        self._check_earlier_follows(seat, hand, "the hand")
        sight["seat"], sight["hand"], sight["buried" if seat == self._burier else "handed_on"] = seat, hand, buried

    def _check_cards(self, seat: int) -> None:
        """No card is in three places, and the seat still has what it showed."""
        table, sight = self.table, self.sight
        others = np.delete(table["known"], seat, axis=0)
        fields = np.vstack([sight["hand"], sight["buried"], table["known"][seat], table["played"], others])
        kept = np.vstack([sight["hand"], sight["handed_on"], table["played"][seat]])[..., None] >> np.arange(DONE) & 1
        copies = (fields[:, :, None] >> np.arange(DONE) & 1).sum(axis=1)
        own, shown, elsewhere = copies[:2].sum(axis=0), copies[2], copies[3:].sum(axis=0)
        for slot in np.flatnonzero((own + elsewhere > 2) | (kept.sum(axis=(0, 1)) > 2)).tolist():
            raise InputError(f"the view has three copies of {self.slots.action_name(slot)}, and the game has two")
        for slot in np.flatnonzero(shown > own).tolist():
            raise InputError(f"seat {seat} showed {self.slots.action_name(slot)}, but neither holds nor played it")
