"""Whom the policy imitates: an agent, or the players of recorded deals."""

import hashlib
import heapq
from pathlib import Path

import numpy as np

from ..agents.base import MoveAgent
from ..arena.records import Record, read_records
from ..env.deals import Deals
from ..env.setups import pack, shuffled
from ..env.sights import actions_towards, bit_rows
from ..env.terms import NONE
from ..errors import unknown
from .config import Config

MEMORY = np.dtype([("move", np.int64, (2,)), ("move_number", np.int64), ("record", np.int64)])
FEWEST_DECISIONS = 50  # in a usual deal, which bounds how many deals of a large file can be of use
CHECKED_AT_ONCE = 200  # records; the others are replayed when they are first dealt


class Demonstrator:
    """It is asked once for each move, which is remembered while its cards are picked."""

    def __init__(self, tables: int) -> None:
        self.memory = np.full(tables, NONE, MEMORY)

    def begin(self, deals: Deals, rng: np.random.Generator) -> None:
        """Called before each rollout."""

    def restart(self, deals: Deals, rows: np.ndarray, rng: np.random.Generator) -> None:
        self.memory[rows] = NONE
        self._deal(deals, rows, rng)

    def is_model(self, deals: Deals) -> np.ndarray | bool:
        """Where the seat to act is one to learn from."""
        return True

    def wanted(self, deals: Deals, rows: np.ndarray) -> np.ndarray:
        """`bool[len(rows), 55]`: the actions that lead on to the demonstrator's move."""
        memory, numbers = self.memory, deals.records["moves_made"]
        if len(new := rows[memory["move_number"][rows] != numbers[rows]]):
            memory["move"][new], memory["move_number"][new] = self._moves(deals, new), numbers[new]
        sights = deals.sights(rows)
        wanted = actions_towards(sights, memory["move"][rows])
        return bit_rows(np.where(wanted, wanted, sights["allowed"]))  # it may inherit a move that another began

    def _deal(self, deals: Deals, rows: np.ndarray, rng: np.random.Generator) -> None:
        raise NotImplementedError

    def _moves(self, deals: Deals, rows: np.ndarray) -> np.ndarray:
        raise NotImplementedError


class AgentDemonstrator(Demonstrator):
    def __init__(self, agent: MoveAgent, tables: int) -> None:
        super().__init__(tables)
        self.agent = agent

    def begin(self, deals: Deals, rng: np.random.Generator) -> None:
        self.agent.seed(int(rng.integers(2**62)))

    def _deal(self, deals: Deals, rows: np.ndarray, rng: np.random.Generator) -> None:
        deals.restart(rows, shuffled(rng, len(rows)))

    def _moves(self, deals: Deals, rows: np.ndarray) -> np.ndarray:
        return self.agent.moves(deals.sights(rows))


class RecordDemonstrator(Demonstrator):
    """Each table replays one recorded deal after another, drawn at random, under that deal's own rules."""

    def __init__(self, config: Config, rng: np.random.Generator) -> None:
        path = Path(config.imitate).expanduser()
        player, wanted = config.imitate_player, config.tables + config.imitation_steps // FEWEST_DECISIONS
        self._players: set[str] = set()
        found = (each for each in read_records(path) if self._seats(each, player))
        # An even sample of the whole file, of which no more is held than will be used.
        self._records = heapq.nsmallest(wanted, found, key=lambda _: rng.random())
        if not self._records:
            raise unknown("imitate_player", player, sorted(self._players)[:20])
        with path.open("rb") as file:
            self.version = hashlib.file_digest(file, "sha256").hexdigest()[:12]
        super().__init__(config.tables)
        self._setups = pack([record.setup for record in self._records])
        self._is_model = np.array([[player in ("", name) for name in record.players] for record in self._records])
        self._is_marked = np.array([bool(record.replaced) for record in self._records])
        self._scripts: dict[int, np.ndarray] = {}
        for index in range(min(CHECKED_AT_ONCE, len(self._records))):
            self._script(index)

    def _seats(self, record: Record, player: str) -> bool:
        self._players.update(record.players)
        return player in ("", *record.players)

    def _script(self, index: int) -> np.ndarray:
        """All moves of a record, passes included, each with whether it was replaced."""
        if index not in self._scripts:
            moves = [
                (*game.slots.pack(move.cards), move.replaced)
                for game, move in self._records[index].require_finished().turns()
            ]
            self._scripts[index] = np.array(moves, np.int64)
        return self._scripts[index]

    def begin(self, deals: Deals, rng: np.random.Generator) -> None:
        # At the start, and if the file changed while the run was stopped, a table has no record to follow.
        index = self.memory["record"]
        follows = (self._setups["deck"].take(index, axis=0, mode="clip") == deals.records["deck"]).all(axis=1)
        if len(lost := np.flatnonzero(~follows | (index == NONE) | (index >= len(self._records)))):
            self.restart(deals, lost, rng)

    def is_model(self, deals: Deals) -> np.ndarray:
        models = self._is_model[self.memory["record"], deals.now["seat"]]
        rows = np.flatnonzero(self._is_marked[self.memory["record"]] & ~deals.over)
        models[rows] &= self._lines(deals, rows)[:, 2] == 0
        return models

    def _deal(self, deals: Deals, rows: np.ndarray, rng: np.random.Generator) -> None:
        chosen = self.memory["record"][rows] = rng.integers(len(self._records), size=len(rows))
        deals.restart(rows, self._setups[chosen], [self._records[index].rules for index in chosen])

    def _moves(self, deals: Deals, rows: np.ndarray) -> np.ndarray:
        return self._lines(deals, rows)[:, :2]

    def _lines(self, deals: Deals, rows: np.ndarray) -> np.ndarray:
        places = zip(self.memory["record"][rows].tolist(), deals.turns[rows].tolist(), strict=True)
        return np.array([self._script(index)[number] for index, number in places], np.int64).reshape(-1, 3)
