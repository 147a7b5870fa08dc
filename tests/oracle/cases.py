"""First tricks that other implementations got wrong, with the right answers.

Seat 0 deals and leads. Each other seat holds the cards listed for it, and no other card of the led suit.
"""

from __future__ import annotations

import random
from dataclasses import dataclass, field
from typing import Any

from .deal import DRAWN, Setup
from .lockstep import DONE, Difference, offered, start
from .rules import CARDS, PRESETS, Card, Cards, order_for, trump_of, without


@dataclass(frozen=True)
class Case:
    about: str
    level: str
    trump: str
    plays: tuple[str, ...]  # from seat 0 on; after "|" come cards that the seat holds and keeps
    winner: int | None = None
    refused: dict[int, str] = field(default_factory=dict)
    rules: str = "app"

    def setup(self, rng: random.Random) -> Setup:
        """A deal with these holdings, whose kitty sets the trump when nobody bids."""
        order = order_for(PRESETS[self.rules], self.level, self.trump)
        hands = [play.replace("|", " ").split() for play in (*self.plays, "", "", "")[:4]]
        rest = without(rng.sample(CARDS * 2, 108), [card for hand in hands for card in hand])
        flipped = next(card for card in rest if trump_of(card) == self.trump)
        rest.remove(flipped)
        rest.sort(key=lambda card: order.suit[card] != order.suit[hands[0][0]])
        kitty = [flipped]
        for cards, size in ((hands[0], 25), (kitty, 8), (hands[1], 25), (hands[2], 25), (hands[3], 25)):
            while len(cards) < size:
                cards.append(rest.pop(0))
        return Setup((*(card for drawn in zip(*hands, strict=True) for card in drawn), *kitty), self.level, 0, 0)

    def played(self, seat: int) -> list[Card]:
        return self.plays[seat].split("|")[0].split()


CASES = [
    Case("a level pair is owed to a trump tractor", "K", "S",
         ("S7 S7 S8 S8 S9 S9", "SK SK S2 S3 S4 S5 | S6", "S10 SJ SQ SA LJ BJ", "HK CK DK S2 S3 S4"),
         winner=0, refused={1: "SK S2 S3 S4 S5 S6"}),
    Case("a held pair must follow a pair", "2", "H",
         ("SA SA", "S3 S3 | S9 SK", "S4 S5", "S6 S7"), winner=0, refused={1: "S3 S9"}),
    Case("no ruffing while the led suit is held", "2", "H",
         ("SA SA", "S3 S9 | H4 H4", "S4 S5", "H5 H5"), winner=3, refused={1: "H4 H4"}),
    Case("two odd trumps do not beat a pair", "2", "H",
         ("C8 C8", "BJ LJ", "C3 C4", "C5 C6"), winner=0),
    Case("the last card of a suit goes with any other", "2", "S",
         ("H9 H9", "H3 DK | S4 S4", "H4 H5", "H6 H7"), winner=0, refused={1: "S4 S4"}),
    Case("a level pair beats a pair of the trump suit", "2", "S",
         ("S9 S9", "D2 D2", "S3 S4", "C2 C2"), winner=1),
    Case("a tractor closes over the level's rank, and is owed", "7", "H",
         ("SJ SJ SQ SQ", "S6 S6 S8 S8 | SA SA", "S2 S3 S4 S5", "H2 H2 H4 H4"),
         winner=0, refused={1: "S6 S6 SA SA"}),
    Case("ruffs of a throw compare their pairs", "2", "C",
         ("D8 D8 DJ DQ", "C5 C5 CA S2", "D3 D4 D5 D6", "C6 C6 C2 C2"), winner=3, rules="common"),
    Case("a lone higher pair does not stop a thrown tractor", "2", "H",
         ("SA SQ SQ SJ SJ", "SK SK S3 S4 S5", "S6 S7 S8 S9 S10", "S3 S4 S5 S6 S7"), winner=0, rules="common"),
]  # fmt: skip


def put(env: Any, cards: Cards, leading: bool = False) -> bool:
    """Make one whole move; False if the environment does not offer it."""
    seat = env.agent_selection
    for card in cards:
        if env.agent_selection != seat or card not in (actions := offered(env)):
            return False
        env.step(actions[card])
    if leading and env.agent_selection == seat:
        env.step(offered(env)[DONE])
    return True


def reach(case: Case, plays: int) -> Any:
    """The environment after that many of the case's plays."""
    setup = case.setup(random.Random(0))
    env = start(PRESETS[case.rules], setup)
    while DONE in (actions := offered(env)):
        env.step(actions[DONE])
    if not (put(env, setup.deck[DRAWN:]) and all(put(env, case.played(seat), seat == 0) for seat in range(plays))):
        raise Difference(f"{case.about}: a legal move was refused")
    return env


def check(case: Case) -> None:
    for seat, cards in case.refused.items():
        if put(reach(case, seat), cards.split()):
            raise Difference(f"{case.about}: seat {seat} was allowed {cards}")
    if (leader := reach(case, 4).agent_selection) != f"player_{case.winner}":
        raise Difference(f"{case.about}: {leader} won, not seat {case.winner}")
