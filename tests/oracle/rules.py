"""The rules of docs/reference/rules.md that judge cards, written to be read and trusted, not to be fast."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import product

Card = str
Cards = Sequence[Card]

SUITS = ("S", "H", "C", "D")
RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
JOKERS = ("LJ", "BJ")
CARDS = (*(suit + rank for suit in SUITS for rank in RANKS), *JOKERS)
POINTS = {card: {"5": 5, "10": 10, "K": 10}.get(card[1:], 0) for card in CARDS}
TRUMPS = "T"


@dataclass(frozen=True)
class Rules:
    throws: bool = False
    open_bidding: bool = False
    first_dealer: str = "first"
    level_tractors: bool = True
    force_short_tractor: bool = True
    kitty_multiplier: str = "shape"
    must_play: tuple[str, ...] = ("5", "10", "K", "A")
    throw_penalty: str = "none"
    self_counter: bool = False
    ranked_suits: bool = False
    no_bid: str = "flip"
    rebury: bool = False
    score_step: int = 40
    takeover_gain: bool = False
    jack_hook: bool = False
    last_level: str = "A"

    @classmethod
    def from_json(cls, options: dict) -> Rules:
        return cls(**{k: tuple(v) if isinstance(v, list) else v for k, v in options.items()})


PRESETS = {
    "app": Rules(),
    "common": Rules(throws=True, open_bidding=True, first_dealer="last", kitty_multiplier="cards"),
}
PRESETS["chaodipi"] = replace(PRESETS["common"], ranked_suits=True, rebury=True)


def points(cards: Iterable[Card]) -> int:
    return sum(POINTS[card] for card in cards)


def pairs(cards: Iterable[Card]) -> list[Card]:
    """One card for each pair among the cards."""
    seen: set[Card] = set()
    return [card for card in cards if card in seen or seen.add(card)]


def without(cards: Iterable[Card], removed: Iterable[Card]) -> list[Card]:
    rest = list(cards)
    for card in removed:
        if card in rest:
            rest.remove(card)
    return rest


def holds(hand: Cards, cards: Cards) -> bool:
    return not without(cards, hand)


def bid_strength(rules: Rules, cards: Cards) -> tuple[int, int]:
    kind = {"LJ": 3, "BJ": 4}.get(cards[0], len(cards))
    return kind, -SUITS.index(cards[0][0]) if rules.ranked_suits and kind == 2 else 0


def trump_of(card: Card) -> str:
    return "NT" if card in JOKERS else card[0]


def legal_bids(
    rules: Rules, level: str, seat: int, hand: Cards, bids: list[dict], burier: int | None = None
) -> list[list[Card]]:
    """Every bid that the seat may make now, a pass aside. Once the kitty is buried, `burier` is who did it last."""
    level_cards = [suit + level for suit in SUITS]
    shapes = [[card] for card in level_cards] + [[card, card] for card in (*level_cards, *JOKERS)]
    held = [bid for bid in shapes if all(hand.count(card) >= len(bid) for card in bid)]
    stronger = [bid for bid in held if not bids or bid_strength(rules, bid) > bid_strength(rules, bids[-1]["cards"])]
    if burier is not None:
        return [bid for bid in stronger if rules.rebury and seat != burier and len(bid) == 2]
    if not bids:
        return [bid for bid in held if rules.open_bidding or len(bid) == 1]
    if bids[-1]["seat"] == seat and not rules.self_counter:
        return [bid for bid in held if rules.open_bidding and bid == bids[-1]["cards"] * 2]
    return stronger


def throw_penalty(rules: Rules, taken_back: int) -> int:
    """The points that a failed throw costs the thrower's team."""
    return {"none": 0, "flat": 10, "cards": 10 * taken_back}[rules.throw_penalty]


def score(attacker_points: int, step: int = 40) -> int:
    """A deal's score for the defenders."""
    if attacker_points >= 80:
        return -1 - (attacker_points - 80) // step
    return 1 + 80 // step if attacker_points <= 0 else 1 + (75 - attacker_points) // step


def advance(rules: Rules, level: str, gain: int, defending: bool) -> str | None:
    """The level that a team reaches with its gain; None once it is past the last level."""
    if level in rules.must_play and not defending:
        return level
    for _ in range(gain):
        if level == rules.last_level:
            return None
        level = RANKS[RANKS.index(level) + 1]
        if level in rules.must_play:
            break
    return level


def levels_after(rules: Rules, defenders: str, attackers: str, result: int, hooked: bool) -> tuple[str | None, ...]:
    """Both teams' levels after a deal with this score for the defenders. None wins the match."""
    defenders = "2" if hooked else defenders
    if result > 0:
        return advance(rules, defenders, result, True), attackers
    return defenders, advance(rules, attackers, -result - 1 + rules.takeover_gain, False)


class Order:
    """How cards rank and combine once the level and the trump are known."""

    def __init__(self, rules: Rules, level: str, trump: str) -> None:
        self.rules, self.level, self.trump = rules, level, trump
        plain = [rank for rank in RANKS if rank != level]
        self.suit: dict[Card, str] = {"LJ": TRUMPS, "BJ": TRUMPS}
        self.step: dict[Card, int] = {"LJ": 14, "BJ": 15}
        for suit, rank in product(SUITS, RANKS):
            self.suit[suit + rank] = TRUMPS if rank == level or suit == trump else suit
            if rank == level:
                self.step[suit + rank] = 13 if trump in (suit, "NT") else 12
            else:
                self.step[suit + rank] = plain.index(rank)

    def sorted(self, cards: Iterable[Card]) -> list[Card]:
        return sorted(cards, key=lambda card: (self.step[card], CARDS.index(card)))

    def in_suit(self, cards: Iterable[Card], suit: str) -> list[Card]:
        return [card for card in cards if self.suit[card] == suit]

    def runs(self, paired: Iterable[Card], length: int) -> Iterator[tuple[Card, ...]]:
        """Every way to take `length` of one suit's pairs as a tractor; for length 1, every pair."""
        by_step: dict[int, list[Card]] = {}
        for card in self.sorted(paired):
            if length == 1 or self.rules.level_tractors or card in JOKERS or card[1:] != self.level:
                by_step.setdefault(self.step[card], []).append(card)
        for low in by_step:
            yield from product(*(by_step.get(low + offset, []) for offset in range(length)))

    def parts(self, cards: Cards) -> list[list[Card]]:
        """The tractors, pairs and singles in cards of one suit, longest first, each low to high."""
        if len(cards) == 1:
            return [list(cards)]
        found, rest = [], list(cards)
        for length in range(len(pairs(rest)), 0, -1):
            while run := next(self.runs(pairs(rest), length), None):
                found.append(self.sorted(run * 2))
                rest = without(rest, run * 2)
        return found + [[card] for card in self.sorted(rest)]

    def may_lead(self, hand: Cards, play: Cards) -> bool:
        if not holds(hand, play) or len({self.suit[card] for card in play}) != 1:
            return False
        return self.rules.throws or len(self.parts(play)) == 1

    def led(self, play: Cards, other_hands: Iterable[Cards]) -> list[Card]:
        """The cards that reach the table: the play itself, or one part of a failed throw."""
        parts = self.parts(play)
        rivals = [self.in_suit(hand, self.suit[play[0]]) for hand in other_hands]
        beatable = [part for part in parts if any(self.can_beat(held, part) for held in rivals)]
        if len(parts) == 1 or not beatable:
            return list(play)
        return min(beatable, key=lambda part: (len(part), self.step[part[-1]], CARDS.index(part[-1])))

    def can_beat(self, held: Cards, part: Cards) -> bool:
        """Whether cards of one suit hold a higher single, pair or tractor of the part's length."""
        tops = held if len(part) == 1 else [run[-1] for run in self.runs(pairs(held), len(part) // 2)]
        return any(self.step[top] > self.step[part[-1]] for top in tops)

    def fit(self, paired: Iterable[Card], rooms: Sequence[int]) -> tuple[int, ...]:
        """The best list of tractor lengths that the pairs can lay inside led tractors of these lengths."""
        paired, best = set(paired), ()
        for index, room in enumerate(rooms):
            shortest = 2 if self.rules.force_short_tractor else max(room, 2)
            for length in range(shortest, room + 1):
                for run in self.runs(paired, length):
                    left = [*rooms[:index], room - length, *rooms[index + 1 :]]
                    lengths = (length, *self.fit(paired - set(run), left))
                    best = max(best, tuple(sorted(lengths, reverse=True)))
        return best

    def may_follow(self, hand: Cards, lead: Cards, play: Cards) -> bool:
        if len(play) != len(lead) or not holds(hand, play):
            return False
        suit = self.suit[lead[0]]
        held = self.in_suit(hand, suit)
        if len(held) <= len(lead):
            return holds(play, held)
        if not holds(held, play) or len(pairs(play)) < min(len(pairs(lead)), len(pairs(held))):
            return False
        rooms = [len(part) // 2 for part in self.parts(lead) if len(part) > 2]
        return self.fit(pairs(play), rooms) == self.fit(pairs(held), rooms)

    def strength(self, lead: Cards, play: Cards) -> tuple[int, int]:
        """What a play is worth in the lead's trick; (0, 0) if it does not contend."""
        suits = {self.suit[card] for card in play}
        if suits not in ({TRUMPS}, {self.suit[lead[0]]}):
            return (0, 0)
        lengths = [len(part) // 2 for part in self.parts(lead) if len(part) > 1] if len(lead) > 1 else []
        tops = [split[0][-1] for split in self._splits(set(pairs(play)), lengths)] if lengths else play
        if not tops:
            return (0, 0)
        return (2 if suits == {TRUMPS} else 1, max(self.step[card] for card in tops))

    def _splits(self, paired: set[Card], lengths: Sequence[int]) -> Iterator[list[tuple[Card, ...]]]:
        """Ways to take runs of these lengths from the pairs: one for each choice of the first run."""
        if not lengths:
            yield []
            return
        for run in self.runs(paired, lengths[0]):
            rest = next(self._splits(paired - set(run), lengths[1:]), None)
            if rest is not None:
                yield [run, *rest]

    def winner(self, trick: Sequence[Cards]) -> int:
        """The index of the winning play."""
        strengths = [self.strength(trick[0], play) for play in trick]
        return strengths.index(max(strengths))

    def kitty_multiplier(self, last_lead: Cards) -> int:
        size = len(self.parts(last_lead)[0])
        multipliers = {"shape": min(2 * size, 8), "cards": 2 * size, "power": min(2**size, 64), "flat": 2}
        return (multipliers | {"lead": 2 * len(last_lead)})[self.rules.kitty_multiplier]


order_for = cache(Order)
