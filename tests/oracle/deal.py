"""One deal of docs/reference/rules.md from first draw to score. Players see only the protocol's views."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass

from .rules import (
    CARDS,
    RANKS,
    SUITS,
    Card,
    Rules,
    holds,
    legal_bids,
    order_for,
    points,
    score,
    throw_penalty,
    trump_of,
    without,
)

Player = Callable[[dict], list[Card]]
DRAWN = 100
KITTY = 8


class IllegalMove(Exception):
    def __init__(self, view: dict, cards: object) -> None:
        super().__init__(f"seat {view['seat']} may not {view['ask']} {cards} in {view}")


@dataclass(frozen=True)
class Setup:
    deck: tuple[Card, ...]
    level: str
    first: int  # the seat that draws first
    dealer: int | None  # None in a match's first deal, else the same as `first`

    @classmethod
    def shuffled(cls, rng: random.Random) -> Setup:
        """A deal at a random level; those at level 2 are first deals."""
        level, first = rng.choice(RANKS), rng.randrange(4)
        return cls(tuple(rng.sample(CARDS * 2, 108)), level, first, None if level == "2" else first)


class Deal:
    def __init__(self, rules: Rules, setup: Setup, players: Sequence[Player]) -> None:
        self.rules, self.setup, self.players = rules, setup, players
        self.options = {**asdict(rules), "must_play": list(rules.must_play)}
        self.hands: list[list[Card]] = [[], [], [], []]
        self.dealer = setup.dealer
        self.trump: str | None = None
        self.flipped: Card | None = None
        self.dealt = 0
        self.bids: list[dict] = []
        self.buried: list[Card] = []
        self.burier: int | None = None
        self.burials: dict[int, list[Card]] = {}  # what each seat buried last
        self.hooked = False  # the defenders go back to 2
        self.plays: list[dict] = []
        self.points = 0

    def run(self) -> list[int]:
        """Play the deal out and return each seat's score."""
        self._draw_and_bid()
        self._bury(self.dealer, self.setup.deck[DRAWN:])
        self._rebury()
        self._play_tricks()
        result = score(self.points, self.rules.score_step)
        return [-result if self._attacks(seat) else result for seat in range(4)]

    def view(self, seat: int, ask: str) -> dict:
        return {
            "version": 1,
            "ask": ask,
            "seat": seat,
            "rules": self.options,
            "level": self.setup.level,
            "first": self.setup.first,
            "dealer": self.dealer,
            "trump": self.trump,
            "dealt": self.dealt,
            "hand": sorted(self.hands[seat], key=CARDS.index),
            "bids": list(self.bids),
            "flipped": self.flipped,
            "buried": self.burials.get(seat, []),
            "plays": list(self.plays),
        } | ({"burier": self.burier} if self.rules.rebury else {})

    def _ask(self, seat: int, ask: str, is_legal: Callable[[list[Card]], bool]) -> list[Card]:
        view = self.view(seat, ask)
        cards = self.players[seat](view)
        if not is_legal(cards):
            raise IllegalMove(view, cards)
        return list(cards)

    def _attacks(self, seat: int) -> bool:
        return (seat - self.dealer) % 2 == 1

    def _draw_and_bid(self) -> None:
        for index, card in enumerate(self.setup.deck[:DRAWN]):
            seat = (self.setup.first + index) % 4
            self.hands[seat].append(card)
            self.dealt += 1
            self._offer_bid(seat)
        seat, quiet = self.setup.first, 0
        while quiet < 4:
            quiet = 0 if self._offer_bid(seat) else quiet + 1
            seat = (seat + 1) % 4
        if not self.bids:
            self.flipped = self.setup.deck[DRAWN] if self.rules.no_bid == "flip" else None
            self.trump, self.dealer = trump_of(self.flipped) if self.flipped else "NT", self.setup.first

    def _offer_bid(self, seat: int) -> bool:
        options = legal_bids(self.rules, self.setup.level, seat, self.hands[seat], self.bids, self.burier)
        cards = options and self._ask(seat, "bid", lambda cards: cards == [] or cards in options)
        if not cards:
            return False
        late = {} if self.burier is None else {"rebury": True}
        if self.setup.dealer is None and not late and (not self.bids or self.rules.first_dealer == "last"):
            self.dealer = seat
        self.bids.append({"seat": seat, "cards": cards, "dealt": self.dealt} | late)
        self.trump = trump_of(cards[0])
        return True

    def _bury(self, seat: int, kitty: Sequence[Card]) -> None:
        hand = self.hands[seat]
        hand.extend(kitty)
        self.burials.pop(seat, None)
        self.buried = self._ask(seat, "bury", lambda cards: len(cards) == KITTY and holds(hand, cards))
        self.hands[seat], self.burials[seat], self.burier = without(hand, self.buried), self.buried, seat

    def _rebury(self) -> None:
        seat = self.burier
        while (seat := (seat + 1) % 4) != self.burier:
            if self._offer_bid(seat):
                self._bury(seat, self.buried)

    def _play_tricks(self) -> None:
        self.order = order_for(self.rules, self.setup.level, self.trump)
        leader = self.dealer
        while self.hands[leader]:
            lead = self._lead(leader)
            trick = [lead, *(self._follow((leader + turn) % 4, lead) for turn in (1, 2, 3))]
            best = self.order.winner(trick)
            leader = (leader + best) % 4
            if self._attacks(leader):
                self.points += sum(map(points, trick))
        if self._attacks(leader):
            self.points += points(self.buried) * self.order.kitty_multiplier(lead)
            jack = any(suit + "J" in trick[best] for suit in SUITS)
            self.hooked = self.rules.jack_hook and self.setup.level == "J" and jack

    def _lead(self, seat: int) -> list[Card]:
        tried = self._ask(seat, "play", lambda cards: self.order.may_lead(self.hands[seat], cards))
        cards = self.order.led(tried, self.hands[:seat] + self.hands[seat + 1 :])
        self._put_down(seat, cards)
        if len(cards) < len(tried):
            self.plays[-1]["shown"] = tried
            self.points += throw_penalty(self.rules, len(tried) - len(cards)) * (-1 if self._attacks(seat) else 1)
        return cards

    def _follow(self, seat: int, lead: list[Card]) -> list[Card]:
        cards = self._ask(seat, "play", lambda cards: self.order.may_follow(self.hands[seat], lead, cards))
        self._put_down(seat, cards)
        return cards

    def _put_down(self, seat: int, cards: list[Card]) -> None:
        self.hands[seat] = without(self.hands[seat], cards)
        self.plays.append({"seat": seat, "cards": cards})
