"""What the page asks about the person's move: which cards fit, and what the policy would do."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict

import numpy as np

from ..agents.base import MoveAgent, RandomAgent
from ..agents.hints import Hint
from ..env.game import Game
from ..env.moves import are_legal, pick_names
from ..env.names import Slots
from ..env.setups import Setup
from ..env.terms import DONE
from .scenes import Json, Sorter, sorter_for

HINTS = 3


def move_of(agent: MoveAgent, game: Game) -> list[str]:
    """An agent's whole move for the seat to act."""
    return game.slots.names(agent.moves(game.sight())[0])


def options(game: Game, picked: Sequence[str]) -> Json:
    """The cards that can join the picked ones, and whether those are a whole move. Raises `IllegalMove` if none is."""
    sight = game.sight()
    pick_names(sight, picked)
    allowed = int(sight[0]["allowed"])
    return {"allowed": game.slots.names((allowed & ~(1 << DONE), 0)), "whole": bool(allowed >> DONE)}


def forced_move(game: Game) -> list[str]:
    """The cards that can be played at all, if together they are the only legal move; else none."""
    allowed = options(game, [])["allowed"]
    cards = [card for card in game.hand(game.seat) if card in allowed]
    following = len(game.view()["plays"]) % 4 > 0
    return cards if (following or len(cards) == 1) and _legal(game, [cards]) else []


def legal_bids(game: Game) -> list[list[str]]:
    cards = sorter_for(game).names(options(game, [])["allowed"])
    return _legal(game, [[card] * copies for card in cards for copies in (1, 2)])


def hints(advisor: MoveAgent, game: Game) -> list[Json]:
    return shown_hints(advisor.hints_at(game.sight(), HINTS), sorter_for(game))


def shown_hints(found: Sequence[Hint], sorter: Sorter) -> list[Json]:
    return [{**asdict(hint), "cards": sorter.names(hint.cards)} for hint in found]


@contextmanager
def warming_up(advisor: MoveAgent) -> Iterator[None]:
    """Go through a deal on the side, so that what hints need is compiled while the cards are dealt."""
    stopped = threading.Event()

    def play_a_deal() -> None:
        game, player = Game("chaodipi", Setup.shuffled(np.random.default_rng(0))), RandomAgent()
        while not game.over and not stopped.is_set():
            if not game.drawing and game.table["plays"] < 2:
                hints(advisor, game)
            game.play(move_of(player, game))

    thread = threading.Thread(target=play_a_deal)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join()


def _legal(game: Game, moves: list[list[str]]) -> list[list[str]]:
    sight = game.sight()
    slots = Slots(sight[0]["table"])
    return [move for move in moves if are_legal(sight, np.array([slots.pack(move)]))[0]]
