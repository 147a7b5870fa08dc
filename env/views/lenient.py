"""From a lenient view to a sight: the history is believed, whatever our rules say. `LenientReader.java` is a port."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...errors import InputError, unknown
from ..engine.cards import CARD_NAMES, LITTLE_JOKER, SUITS, TRUMP_NAMES, TRUMPS, trump_named_by
from ..engine.queries import begin_moves, replay_play, slots_of_suit
from ..engine.state import BID, BURY, DRAWN, HAND, KITTY, MAX_BIDS, NO_TRUMP, NONE, PLAY
from ..names import Move, Slots, card_index, card_indices, points_of, whole_number
from ..worlds.forgetting import enter_as_played, slots_in
from .fields import USUAL_DEALT, blank_sight, entries, field, flag, seat_in, size

MOST_BIDS = 1000
MOST_POINTS = 1_000_000


def _either(cards: Move, others: Move) -> Move:
    return cards[0] | others[0], cards[1] | others[1]


def _plus(cards: Move, more: Move) -> Move:
    return cards[0] | more[0], cards[1] | more[1] | cards[0] & more[0]


def _at_most(cards: Move, limit: Move) -> Move:
    return cards[0] & limit[0], cards[1] & limit[1]


class LenientReader:
    def __init__(self, view: Mapping[str, Any]) -> None:
        self.view = view
        self.sights, self.phase, self.seat = blank_sight(view)
        self.table = self.sights[0]["table"]
        self.seen: Move = (0, 0)  # every card whose place is certain
        self.unpaired = [0] * 4  # by seat: single cards that it played while it was taken to have no pair
        self.trick_points = 0

    def read(self) -> np.ndarray:
        view, table = self.view, self.table
        table["phase"] = self.phase
        self.bids = entries(view, "bids", MOST_BIDS)
        self.late = [isinstance(bid, Mapping) and flag(bid, "rebury") for bid in self.bids]
        table["is_buried"] = (
            any(self.late) or view.get("burier") is not None or (self.phase == PLAY and table["rebury"])
        )
        self.drawing = self.phase == BID and not table["is_buried"]
        table["dealer"] = NONE if self.drawing and view.get("dealer") is None else self._seat("dealer")
        if table["is_buried"]:
            table["leader"] = table["dealer"]
        self._read_drawing(len(card_indices(field(view, "hand"), "the hand")))
        self._read_bids()
        self.suits = [slots_of_suit(self.sights, suit) for suit in range(SUITS)]
        if self.phase == PLAY:
            table["leader"] = table["dealer"]
            for number, play in enumerate(entries(view, "plays", DRAWN - 1), 1):
                self._replay(play, f"play {number}")
            self._take_turn(self.seat, f"seat {self.seat} is asked")
            if flag(view, "partial"):
                self._forget()
        self._take_seat()
        if view.get("points") is not None:
            table["points"] = whole_number(view["points"], "points", -MOST_POINTS, MOST_POINTS)
        begin_moves(self.sights)
        return self.sights

    def _seat(self, name: str) -> int:
        return whole_number(field(self.view, name), name, 0, 3)

    def _read_drawing(self, held: int) -> None:
        """What the view leaves out follows from the size of the hand."""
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

    def _drawn(self, first: int) -> int:
        return int(self.table["dealt"] + 3 - (self.seat - first) % 4) // 4

    def _read_bids(self) -> None:
        view, table = self.view, self.table
        bids: list[tuple[int, list[int], int]] = []
        late = 0  # the last bids, which took the kitty
        for number, bid in enumerate(self.bids, 1):
            seat = seat_in(bid, what := f"bid {number}")
            when = (
                USUAL_DEALT if bid.get("dealt") is None else whole_number(bid["dealt"], f'"dealt" of {what}', 0, DRAWN)
            )
            if cards := card_indices(field(bid, "cards", what), what):
                earliest = bids[-1][2] if bids and bid.get("dealt") is None else 0
                late += late > 0 or self.late[number - 1]
                bids.append((seat, sorted(cards), DRAWN if late else min(max(earliest, when), int(table["dealt"]))))
        flipped = [] if view.get("flipped") is None or self.drawing else [card_index(view["flipped"])]
        shows = [bid[:2] for bid in bids]
        shows[len(bids) - late : len(bids) - late] = [(table["dealer"], [card]) for card in flipped]
        naming = [cards[0] for _, cards in shows[::-1]]
        if view.get("trump") is None and (naming or self.drawing):
            table["trump"] = trump_named_by(naming[0]) if naming else NO_TRUMP
        elif (trump := field(view, "trump")) in TRUMP_NAMES:
            table["trump"] = TRUMP_NAMES.index(trump)
        else:
            raise unknown("trump", trump, TRUMP_NAMES)
        self.slots, table["flipped"] = Slots(table), flipped[0] if flipped else NONE
        burier = int(table["dealer"])
        for index, (seat, cards) in enumerate(shows):
            if index >= len(shows) - late:
                table["known"][burier], burier = 0, seat
            shown = self.slots.pack([CARD_NAMES[card] for card in cards], "a bid")
            table["known"][seat] = _either(table["known"][seat].tolist(), shown)
        if table["is_buried"] and self.phase == BURY:
            burier = self.seat
        elif view.get("burier") is not None:
            burier = self._seat("burier")
        table["burier_turn"], table["reburials"] = (burier - table["dealer"]) % 4, min(late, MAX_BIDS - 1)
        for index, (seat, cards, when) in enumerate(bids[-MAX_BIDS:]):
            # Any bid is entered as the nearest of ours: a joker, or its suit's level card.
            card, copies = (
                cards[0] if cards[0] >= LITTLE_JOKER else cards[0] // 13 * 13 + table["level"],
                min(2, len(cards)),
            )
            table["bid_seats"][index], table["bid_cards"][index] = seat, card
            table["bid_sizes"][index], table["bid_dealt"][index] = copies, when
            table["bids"], table["bidder"] = index + 1, seat
            table["bid_strength"] = copies if card < LITTLE_JOKER else 3 + card - LITTLE_JOKER

    def _replay(self, play: Any, what: str) -> None:
        table, seat = self.table, seat_in(play, what)
        self._take_turn(seat, f"{what} is")
        tried = move = self._placed(field(play, "cards", what), what)
        if table["plays"] % 4 == 0:
            tried, self.trick_points = _either(move, self.slots.pack(play.get("shown") or [], what)), 0
            if not move[0]:
                raise InputError(f"{what} has no cards, and a lead needs at least one")
        elif size(move) != table["lead_size"]:
            raise InputError(f"{what} has {size(move)} cards, but {table['lead_size']} were led")
        if size(move) + size(table["played"][seat].tolist()) > HAND:
            raise InputError(f"{what} has more cards than seat {seat} had left")
        self._drop_contradicted(seat, tried)
        self.trick_points += points_of(self.slots.names(move))
        replay_play(self.sights, *move, *tried)
        for suit in np.flatnonzero(table["no_pairs"][seat]).tolist():
            self.unpaired[seat] |= move[0] & ~move[1] & self.suits[suit]

    def _forget(self) -> None:
        """Tricks before the listed ones explain why the hand is as small as it is."""
        view, table = self.view, self.table
        played = [size(cards) for cards in table["played"].tolist()]
        forgotten = max(0, HAND - played[self.seat] - len(view["hand"]))
        if max(played) + forgotten > HAND:
            raise InputError(f"{table['lead_size']} cards were led, but the hand has only {len(view['hand'])}")
        gone = slots_in(np.array(self._placed(entries(view, "gone", DRAWN), '"gone"')))
        if len(gone) > 4 * forgotten:
            raise InputError(f'"gone" has {len(gone)} cards, but only {4 * forgotten} were played before these tricks')
        table["forgotten"], table["points"], table["known"] = forgotten, 0, table["known"] * (not forgotten)
        enter_as_played(table, gone)
        voids = view.get("voids") or {}
        if not isinstance(voids, Mapping) or not {*map(str, voids)} <= {*"0123"}:
            raise InputError('"voids" must give suits by seat, as in {"2": ["C"]}')
        for seat in voids:
            for suit in entries(voids, seat, SUITS):
                if suit not in (*TRUMP_NAMES[:4], "T"):
                    raise unknown("suit", suit, (*TRUMP_NAMES[:4], "T"))
                is_trumps = suit in ("T", TRUMP_NAMES[table["trump"]])
                table["void"][int(seat), TRUMPS if is_trumps else self.slots.side_suits.index(suit)] = 1

    def _take_turn(self, seat: int, who: str) -> None:
        """Whoever leads won the trick before."""
        table = self.table
        if table["plays"] % 4:
            if seat != (turn := (table["leader"] + table["plays"]) % 4):
                raise InputError(f"{who} out of turn: seat {turn} was to play")
            return
        if table["plays"]:
            table["points"] += self.trick_points * (
                (seat - table["dealer"]) % 2 - (table["leader"] - table["dealer"]) % 2
            )
            table["winner"] = seat
        table["leader"] = seat

    def _drop_contradicted(self, seat: int, held: Move) -> None:
        for suit, slots in enumerate(self.suits):
            if held[0] & slots:
                self.table["void"][seat, suit] = 0
            if (held[1] | held[0] & self.unpaired[seat]) & slots:
                self.table["no_pairs"][seat, suit] = 0
                self.unpaired[seat] &= ~slots

    def _placed(self, names: Any, what: str) -> Move:
        cards = self.slots.pack(names, what)
        if third := cards[0] & self.seen[1] | cards[1] & self.seen[0]:
            raise InputError(f"the view has three copies of {self.slots.names((third, 0))[0]}, and the game has two")
        self.seen = _plus(self.seen, cards)
        return cards

    def _take_seat(self) -> None:
        table, seat, sight = self.table, self.seat, self.sights[0]
        if self.phase == BURY and not table["is_buried"]:
            table["dealer"] = seat  # whoever buries is the dealer
        due = (
            self._drawn(table["first"]),
            HAND + KITTY,
            HAND - size(table["played"][seat].tolist()) - int(table["forgotten"][seat]),
        )[self.phase]
        hand, buried = self._placed(self.view["hand"], "the hand"), (0, 0)
        if self.phase == PLAY and not due:
            raise InputError(f"seat {seat} has played all its cards: the deal is over")
        if size(hand) != due:
            raise InputError(f"the hand has {size(hand)} cards, but seat {seat} must hold {due} here")
        if self.phase != BURY and not self.drawing and seat == (table["dealer"] + table["burier_turn"]) % 4:
            buried = self._placed(entries(self.view, "buried", KITTY), '"buried"')
        elif self.phase != BURY and table["is_buried"]:
            sight["handed_on"] = self.slots.pack(entries(self.view, "buried", KITTY), '"buried"')
        self._drop_contradicted(seat, hand)
        sight["seat"], sight["hand"], sight["buried"] = seat, hand, buried
        for each in range(4):
            possible = _plus(hand, buried) if each == seat else (~self.seen[1], ~self.seen[0])
            table["known"][each] = known = _at_most(table["known"][each].tolist(), possible)
            self.seen = self.seen if each == seat else _plus(self.seen, known)
