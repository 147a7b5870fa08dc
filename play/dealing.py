"""The cards arriving one by one, with no sign of who could have bid.

`Game` runs ahead to the next seat that can bid, so where it stops is a secret. Here time is counted in *chances*,
which go round the table whether or not a seat can use them: one with each of the 100 cards, and then until four in a
row bring no bid. The bots' bids are worked out ahead, as if the person always passed, and each is shown when its
chance comes. So no bot thinks while the cards arrive, and the time that a card takes says nothing.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace

from ..env.game import Game
from ..env.setups import Setup
from ..env.terms import DRAWN

PERSON = 0  # the seat of whoever sits at the page
BEAT = 0.06  # seconds; working ahead lasts a whole number of beats, which hides how often the bots were asked

Decide = Callable[[Game], Sequence[str]]  # a bot's move for the seat to act
Made = Mapping[int, Sequence[str]]  # bids by their chance


def drawn_by(setup: Setup, seat: int, dealt: int) -> list[str]:
    """A seat's cards among the first `dealt` of the deck."""
    return list(setup.deck[(seat - setup.first) % 4 : dealt : 4])


@dataclass(frozen=True)
class Dealing:
    """The bidding, at one of the person's chances."""

    chance: int  # 0 once the bidding is over
    bids: dict[int, Game]  # by chance: the game just after each bid, past or to come
    openings: dict[int, Game]  # by chance: the game wherever the person can bid
    outcome: Game  # once the bidding is over, if the person passes from here on

    @staticmethod
    def begin(game: Game, decide: Decide) -> Dealing:
        return replace(Dealing.resumed(game, {}, 0, decide), chance=(PERSON - game.setup.first) % 4 + 1)

    @staticmethod
    def resumed(game: Game, made: Made, now: int, decide: Decide | None = None) -> Dealing:
        """Run a new game through its bidding, and stand at the person's chance `now`.

        The bids in `made` are repeated. With `decide`, the bots bid anew after that chance.
        """
        began, chance, bids, openings = time.monotonic(), 0, {}, {}
        while game.phase == "bid":
            chance = next_chance(game, chance)
            if decide is None or chance <= now:
                cards = made.get(chance, [])
            else:
                cards = [] if game.seat == PERSON else decide(game)
            if game.seat == PERSON and not cards:
                openings[chance] = copy(game)
            game.play(cards)
            if cards:
                bids[chance] = copy(game)
        _finish_beat(began)
        return Dealing(now, bids, openings, game)

    @property
    def made(self) -> Made:
        return {chance: game.view()["bids"][-1]["cards"] for chance, game in self.bids.items()}

    @property
    def dealt(self) -> int:
        return min(self.chance, DRAWN)

    @property
    def standing(self) -> Game | None:
        """The game just after the latest bid that has been shown."""
        return self.bids.get(self._latest_bid)

    @property
    def last_call(self) -> bool:
        """Whether the person gets no further chance unless somebody bids."""
        return self.chance > max(DRAWN, self._latest_bid)

    @property
    def _latest_bid(self) -> int:
        """The chance of the latest bid that has been shown; 0 before any."""
        return max((chance for chance in self.bids if chance <= self.chance), default=0)

    def passed(self) -> Dealing:
        """The bidding at the person's next chance, or over if it ends before that."""
        return replace(self, chance=self.chance + 4 if self.chance <= max([DRAWN, *self.bids]) else 0)

    def after_bid(self, cards: Sequence[str], decide: Decide) -> Dealing:
        """The same moment once the person has made this legal bid."""
        game = Game(self.outcome.rules, self.outcome.setup)
        return Dealing.resumed(game, {**self.made, self.chance: cards}, self.chance, decide)


def next_chance(game: Game, chance: int) -> int:
    """The chance of the seat that is now asked to bid, given the one before."""
    chance = max(chance + 1, game.dealt)
    return chance + (game.seat - (game.setup.first + chance - 1)) % 4


def late_bids(game: Game, decide: Decide) -> list[list[str]]:
    """After a burial, the bots' moves up to the person's chance, the play, or a bid. The game is left as it is.

    They are made in one go with the move before them, since a wait would tell who could have taken the kitty.
    """
    began, game, moves = time.monotonic(), copy(game), []
    while game.phase == "bid" and game.seat != PERSON:
        moves.append(list(decide(game)))
        game.play(moves[-1])
    _finish_beat(began)
    return moves


def _finish_beat(began: float) -> None:
    time.sleep(BEAT - (time.monotonic() - began) % BEAT)
