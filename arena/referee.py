"""Seats two teams at a batch of deals and plays it out."""

import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass

import numpy as np

from ..agents.base import BotError, MoveAgent, RandomAgent
from ..agents.loading import AgentLike, seated
from ..env.deals import Deals
from ..env.match import MAX_DEALS
from ..env.rules import Rules
from .moves import Question
from .records import record_line
from .tally import Tally

Team = tuple[MoveAgent, MoveAgent]  # the partner at seat 0 or 1, and the one at seat 2 or 3


def team_of(members: Sequence[AgentLike], stack: ExitStack) -> Team:
    """One agent for both seats, or two. The team may play each deck once from each side."""
    agents = [seated(member, stack) for member in members]
    return agents[0], agents[-1]


@dataclass(frozen=True, kw_only=True)
class Conditions:
    """How two teams play each other."""

    rules: Rules
    seed: int = 0
    matches: bool = False  # whole matches, in place of single deals
    max_deals: int = MAX_DEALS  # of one match
    record: bool = False
    isolate: bool = False  # a new process for each seat of an outside bot in each deal
    replace_faults: bool = False  # a random move for an outside bot that fails, in place of `BotError`


class Referee:
    """Plays deals from one side, and enters them in a tally.

    From `side` 0, the first team has seats 0 and 2. From `side` 1, it has seats 1 and 3.
    """

    def __init__(
        self, teams: Sequence[Team], conditions: Conditions, side: int, tally: Tally, seeds: np.random.SeedSequence
    ) -> None:
        self._conditions, self._side, self._tally, self._stand_in = conditions, side, tally, RandomAgent()
        self._players = [teams[(seat + side) % 2][seat // 2] for seat in range(4)]
        self._replaced: dict[int, list[Question]] = {}  # by deal of the latest batch
        for agent, child in zip([*teams[0], *teams[1], self._stand_in], seeds.spawn(5), strict=True):
            agent.seed(child.generate_state(4).tolist())

    def play(self, setups: np.ndarray, units: Sequence[int]) -> Deals:
        """Play deals to their end. `units` says which of the tally's decks or pairs of matches each belongs to."""
        deals, isolate = Deals([self._conditions.rules], setups), self._conditions.isolate
        self._replaced = defaultdict(list)
        one_by_one = [agent for agent in self._players if agent.follows_deals or (agent.outside and isolate)]
        for rows in np.arange(len(deals)).reshape(len(deals) if one_by_one else 1, -1):
            self._play_rows(deals, rows)
            for agent in one_by_one:
                agent.forget() if isolate else agent.close()
        self._tally.count(deals, units, self._side)
        return deals

    def line(self, deals: Deals, row: int, **notes: object) -> str:
        """A deal of the latest batch, as a line of the record."""
        names, versions = zip(*((agent.name, agent.version) for agent in self._players), strict=True)
        if row in self._replaced:
            notes["replaced"] = self._replaced[row]
        return record_line(deals.records[row], names, player_versions=versions, **notes)

    def _play_rows(self, deals: Deals, rows: np.ndarray) -> None:
        players = self._players
        # Partners that are one agent share a batch, which is named after the lower seat.
        batch_of = np.array([seat % 2 if players[seat] is players[seat % 2] else seat for seat in range(4)])
        batches = sorted(set(batch_of.tolist()))
        for going in deals.until_over(rows):
            for seat in batches:
                asked = going[(batch_of[deals.now["seat"][going]] == seat) & ~deals.over[going]]
                if len(asked):
                    deals.play(asked, self._ask(seat, deals.sights(asked), asked))

    def _ask(self, seat: int, sights: np.ndarray, rows: np.ndarray) -> np.ndarray:
        agent, totals, started = self._players[seat], self._tally.totals[(seat + self._side) % 2], time.perf_counter()
        if agent.outside:
            moves = np.concatenate([self._ask_outside(seat, *each) for each in zip(sights[:, None], rows, strict=True)])
        else:
            moves = agent.moves(sights)
        totals.update(seconds=time.perf_counter() - started, moves=len(rows))
        return moves

    def _ask_outside(self, seat: int, sight: np.ndarray, row: int) -> np.ndarray:
        agent = self._players[seat]
        before = agent.replaced
        try:
            move = agent.moves(sight)
            if agent.replaced == before:
                return move
        except BotError as error:
            if not self._conditions.replace_faults:
                raise
            self._tally.fault = self._tally.fault or str(error)
            move = self._stand_in.moves(sight)
        self._tally.totals[(seat + self._side) % 2]["replaced"] += 1
        self._replaced[row].append(Question.at(sight[0]))
        return move
