"""A recorded deal as frames for the page: every hand face up, and the policy's choice beside each move."""

from __future__ import annotations

import warnings
from copy import copy
from pathlib import Path

from ..agents.base import MoveAgent
from ..arena.records import CutOffWarning, Record, count_records, read_records
from ..env.game import Game
from ..errors import InputError
from .choices import hints, move_of
from .scenes import Json, game_scene, sorter_for

SEATS = range(4)
LONGEST_NAME = 100


def read_deal(source: Path | bytes, deal: int) -> Record:
    """The deal with this number, counted from 1, once its moves have been held against the rules."""
    with warnings.catch_warnings(action="ignore", category=CutOffWarning):
        record = next(read_records(source, skip=deal - 1), None)
    if record is None:
        raise InputError(f"deal {deal} is cut off or missing; choose an earlier one")
    record.finished()
    return record


class Review:
    def __init__(self, source: Path | bytes, deal: int, advisor: MoveAgent) -> None:
        self._source, self._deal, self._advisor = source, deal, advisor
        self._record = read_deal(source, deal)
        self._turns = [(copy(game), move.cards) for game, move in self._record.replay()]

    def summary(self) -> Json:
        frames = [self._frame(game, cards) for game, cards in self._turns]
        finished, setup = self._record.finished(), self._record.setup
        levels = [setup.level, setup.attackers_level]
        return {
            "deal": self._deal,
            "deals": count_records(self._source),
            "players": [name[:LONGEST_NAME] for name in self._record.players],
            "advisor": self._advisor.name,
            "levels": levels[::-1] if (finished.dealer or 0) % 2 else levels,
            "frames": [*frames, {"scene": game_scene(finished, SEATS), "move": None}],
        }

    def hints(self, frame: int) -> list[Json]:
        return hints(self._advisor, self._turns[frame][0]) if frame < len(self._turns) else []

    def _frame(self, game: Game, cards: list[str]) -> Json:
        """The hands as they were before a move, and the middle of the table as it was after."""
        after = copy(game)
        after.play(cards)
        scene, later = game_scene(game, SEATS), game_scene(after, [])
        scene |= {part: later[part] for part in ("bids", "trump", "dealer", "trick", "points")}
        sorter = sorter_for(game)
        policy = sorter.names(move_of(self._advisor, game))
        return {
            "scene": scene,
            "move": {"seat": game.seat, "ask": game.phase, "cards": sorter.names(cards), "policy": policy},
        }
