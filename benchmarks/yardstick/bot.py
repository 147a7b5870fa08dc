"""The yardstick: a fixed, card-counting rule bot that speaks docs/reference/protocol.md on its standard streams.

    shuangsheng evaluate best "cmd:python benchmarks/yardstick/bot.py"

Strength figures are comparable over time only while this bot stays as it is.
"""

from __future__ import annotations

import json
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from itertools import combinations
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests"))  # for the reference rules

from oracle.rules import (
    CARDS,
    JOKERS,
    POINTS,
    SUITS,
    TRUMPS,
    Card,
    Cards,
    Rules,
    legal_bids,
    order_for,
    pairs,
    points,
    trump_of,
    without,
)  # fmt: skip

LEAD_WORTH = 4.0  # what having the lead is worth, in points
UNPLAYED_POINTS = 2.0  # the points expected from each card still to fall in a trick


def choose(view: dict) -> list[Card]:
    if view["ask"] == "bid":
        return bid(view)
    seat = Seat(view)
    if view["ask"] == "bury":
        return seat.bury()
    return seat.follow() if seat.trick else seat.lead()


def bid(view: dict) -> list[Card]:
    """Bid a suit that is long for the cards drawn so far, and clearly longer than the standing one."""
    hand, bids = view["hand"], view["bids"]
    options = legal_bids(Rules.from_json(view["rules"]), view["level"], view["seat"], hand, bids)

    def length(trump: str) -> float:
        if trump == "NT":
            return sum(card in JOKERS or card[1:] == view["level"] for card in hand) - 1
        held = [card for card in hand if card not in JOKERS and card[0] == trump]
        return len(held) + 0.5 * len(pairs(held))

    best = max(options, key=lambda cards: (length(trump_of(cards[0])), -len(cards)))
    needed = 0.2 * len(hand) + (1.5 if len(hand) < 22 else 0.5)
    if bids:
        margin = 4 if bids[-1]["seat"] % 2 == view["seat"] % 2 else 1
        needed = max(needed - 1, length(view["trump"]) + margin)
    return best if length(trump_of(best[0])) >= needed else []


class Seat:
    """What one seat can work out from its view, and the moves that follow from it."""

    def __init__(self, view: dict) -> None:
        self.me, self.hand = view["seat"], view["hand"]
        self.order = order = order_for(Rules.from_json(view["rules"]), view["level"], view["trump"])
        plays = view["plays"]
        self.trick = [play["cards"] for play in plays[len(plays) // 4 * 4 :]]
        self.voids: list[set[str]] = [set(), set(), set(), set()]
        seen = Counter([*self.hand, *view["buried"], *(card for play in plays for card in play["cards"])])
        for index, play in enumerate(plays):
            led = order.suit[plays[index // 4 * 4]["cards"][0]]
            for card in play["cards"]:
                if order.suit[card] != led:
                    self.voids[play["seat"]].add(led)
        self.unseen: dict[str, list[Card]] = {suit: [] for suit in (*SUITS, TRUMPS)}
        for card in CARDS:
            self.unseen[order.suit[card]] += [card] * (2 - seen[card])
        self.kitty_share = 0 if view["buried"] else 8 / len(self.hand)
        self.share, self.worth, self.chance_of_part = map(cache, (self.share, self.worth, self.chance_of_part))

    def share(self, seat: int, suit: str) -> float:
        """The chance that the seat holds a given unseen card of the suit."""
        holders = sum(suit not in self.voids[other] for other in range(4) if other != self.me)
        return 0.0 if suit in self.voids[seat] else 1 / (holders + self.kitty_share)

    def chance_of_part(self, seat: int, suit: str, size: int, above: int) -> float:
        unseen = self.unseen[suit]
        tops = unseen if size == 1 else [run[-1] for run in self.order.runs(pairs(unseen), size // 2)]
        return 1 - (1 - self.share(seat, suit) ** size) ** sum(self.order.step[top] > above for top in tops)

    def chance_to_beat(self, seat: int, lead: Cards, best: Cards) -> float:
        led, parts = self.order.suit[lead[0]], self.order.parts(lead)
        size, top = len(parts[0]), self.order.strength(lead, best)[1]
        if led == TRUMPS:
            return self.chance_of_part(seat, led, size, top) if len(parts) == 1 else 0.0
        void = (1 - self.share(seat, led)) ** len(self.unseen[led])
        if self.order.suit[best[0]] == TRUMPS:
            return void * self.chance_of_part(seat, TRUMPS, size, top)
        higher = self.chance_of_part(seat, led, size, top) if len(parts) == 1 else 0.0
        return min(1.0, higher + void * self.chance_of_part(seat, TRUMPS, size, -1))

    def chance_to_win(self, play: Cards) -> float:
        """The chance that this team takes the trick after the play."""
        trick = [*self.trick, play]
        leader = self.order.winner(trick)
        ours = 1.0 if (len(self.trick) - leader) % 2 == 0 else 0.0
        for turn in range(1, 5 - len(trick)):
            beats = self.chance_to_beat((self.me + turn) % 4, trick[0], trick[leader])
            if turn == 2:
                ours += (1 - ours) * beats * (0.5 if ours else 0.85)
            else:
                ours *= 1 - beats * (0.7 if turn == 3 else 0.9)
        return ours

    def worth(self, card: Card) -> float:
        """What keeping the card is worth, in points."""
        suit, step = self.order.suit[card], self.order.step[card]
        higher = sum(self.order.step[other] > step for other in self.unseen[suit])
        paired = self.hand.count(card) == 2
        if suit == TRUMPS:
            return 4 + 0.15 * step + 14 / (1 + 0.45 * higher) + 3 * paired
        return 0.05 * step + (7 if higher == 0 else 1.5 / higher) + (1.5 + 0.25 * step) * paired

    def cost(self, cards: Cards) -> float:
        """What playing the cards gives up; emptying a side suit gives some back."""
        suits = {self.order.suit[card] for card in cards} - {TRUMPS}
        left = without(self.hand, cards)
        shortness = sum(1.5 / (1 + len(self.order.in_suit(left, suit))) for suit in suits)
        return sum(map(self.worth, cards)) - shortness

    def bury(self) -> list[Card]:
        """Bury the cheapest cards, emptying the side suits that are cheap to empty, aces aside."""
        strong = len(self.order.in_suit(self.hand, TRUMPS)) >= 15

        def price(card: Card) -> float:
            return self.worth(card) + POINTS[card] * (0.0 if strong else 0.3)

        def total(cards: Cards) -> float:
            left = [card for card in without(self.hand, cards) if self.order.step[card] < 11]
            return sum(map(price, cards)) - 7 * sum(not self.order.in_suit(left, suit) for suit in SUITS)

        kitties = []
        for suits in (chosen for count in range(3) for chosen in combinations(SUITS, count)):
            emptied = [c for c in self.hand if self.order.suit[c] in suits and self.order.step[c] < 11]
            if len(emptied) <= 8:
                kitties.append([*emptied, *sorted(without(self.hand, emptied), key=price)][:8])
        return min(kitties, key=total)

    def lead(self) -> list[Card]:
        def value(play: Cards) -> float:
            chance = self.chance_to_win(play)
            stake = points(play) + LEAD_WORTH + 3 * UNPLAYED_POINTS * len(play)
            is_trump = self.order.suit[play[0]] == TRUMPS
            split = len(play) == 1 and self.hand.count(play[0]) == 2
            spent = (0.9 if is_trump else 0.5) * self.cost(play) - (7 if is_trump else 0)
            return (2 * chance - 1) * stake - spent - 6 * split

        return max(self.leads(), key=value)

    def leads(self) -> Iterator[list[Card]]:
        for suit in (*SUITS, TRUMPS):
            parts = self.order.parts(self.order.in_suit(self.hand, suit))
            yield from parts
            yield from (part[:1] for part in parts if len(part) == 2)
            safe = [part for part in parts if not self.order.can_beat(self.unseen[suit], part)]
            if self.order.rules.throws and len(safe) > 1:
                yield [card for part in safe for card in part]

    def follow(self) -> list[Card]:
        table = sum(map(points, self.trick))
        later = UNPLAYED_POINTS * len(self.trick[0]) * (3 - len(self.trick))

        def value(play: Cards) -> float:
            stake = table + points(play) + later + LEAD_WORTH
            return (2 * self.chance_to_win(play) - 1) * stake - self.cost(play)

        lead = self.trick[0]
        options = dict.fromkeys(tuple(self.order.sorted(play)) for play in self.follows())
        return list(max((play for play in options if self.order.may_follow(self.hand, lead, play)), key=value))

    def follows(self) -> Iterator[list[Card]]:
        """Candidates, at least one of them legal: each set of pairs or one card, filled up cheaply or richly."""
        lead = self.trick[0]
        held = self.order.in_suit(self.hand, self.order.suit[lead[0]])
        if len(lead) == 1:
            yield from ([card] for card in dict.fromkeys(held or self.hand))
            return
        prices: list[Callable[[Card], float]] = [
            lambda card: self.worth(card) + POINTS[card],
            lambda card: self.worth(card) - POINTS[card],
        ]
        if len(held) <= len(lead):
            for price in prices:
                yield [*held, *sorted(without(self.hand, held), key=price)][: len(lead)]
        pool = held or self.order.in_suit(self.hand, TRUMPS)
        for core in combinations(pairs(pool), min(len(pairs(lead)), len(pairs(pool)))):
            for price in prices:
                yield [*core, *core, *sorted(without(pool, core * 2), key=price)][: len(lead)]


if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps({"cards": choose(json.loads(line))}), flush=True)
