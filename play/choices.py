"""What the page asks about the person's move: which cards fit, and what the policy would do."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from itertools import islice

import numpy as np

from ..agents.base import MoveAgent, RandomAgent
from ..agents.hints import Hint
from ..agents.rulebook import every_move
from ..env.game import Game
from ..env.moves import pick_names
from ..env.setups import Setup
from ..env.terms import DONE
from .scenes import Json, Sorter, sorter_for

HINTS = 3


def move_of(agent: MoveAgent, game: Game) -> list[str]:
    """An agent's whole move for the seat to act."""
    return game.slots.names(agent.moves(game.sight())[0])


def options(game: Game, picked: Sequence[str]) -> Json:
    """The cards that can join the picked ones, and whether those are a whole move.

    Raises `IllegalMove` if the picked cards are part of no legal move.
    """
    sight = game.sight()
    pick_names(sight, picked)
    allowed = int(sight[0]["allowed"])
    return {"allowed": game.slots.names((allowed & ~(1 << DONE), 0)), "whole": bool(allowed >> DONE)}


def forced_move(game: Game) -> list[str]:
    """The only legal move; no cards if there is a choice."""
    first, *others = islice(every_move(game.sight()), 2)
    return [] if others else game.slots.names(first)


def legal_bids(game: Game) -> list[list[str]]:
    """In the order of a hand, and a single card before its pair."""
    bids = sorted(filter(None, map(game.slots.names, every_move(game.sight()))), key=len)
    return sorted(bids, key=lambda cards: sorter_for(game).place(cards[0]))


def hints(advisor: MoveAgent, game: Game) -> list[Json]:
    return shown_hints(advisor.hints_at(game.sight(), HINTS), sorter_for(game))


def shown_hints(found: Sequence[Hint], sorter: Sorter) -> list[Json]:
    return [{**asdict(hint), "cards": sorter.names(hint.cards)} for hint in found]


@contextmanager
def warming_up(advisor: MoveAgent) -> Iterator[None]:
    """Play a deal in the background, so that what hints need is compiled while the cards are dealt."""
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
