"""Seats two teams at a batch of deals and plays it out."""

from __future__ import annotations

import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..agents.base import BotError, MoveAgent, RandomAgent
from ..env.deals import Deals
from ..env.rules import Rules
from .records import record_line
from .tally import Tally


class Team(NamedTuple):
    """Two partners, who may be one agent."""

    lower: MoveAgent  # at seat 0 or 1
    upper: MoveAgent  # at seat 2 or 3


@dataclass
class Referee:
    """In a deal played from `side` 0, the first team has seats 0 and 2; from `side` 1, seats 1 and 3."""

    teams: Sequence[Team]
    rules: Rules
    isolate: bool = False  # a new process for each seat of an outside bot in each deal
    replace_faults: bool = False  # a random move for an outside bot that fails, in place of `BotError`
    lines: list[str] | None = None  # collects the records, if it is a list
    _stand_in: MoveAgent = field(default_factory=RandomAgent, init=False)

    def seated(self, side: int) -> list[MoveAgent]:
        return [self.teams[(seat + side) % 2][seat // 2] for seat in range(4)]

    def seed(self, seeds: np.random.SeedSequence) -> None:
        agents = [*self.teams[0], *self.teams[1], self._stand_in]
        for agent, child in zip(agents, seeds.spawn(len(agents)), strict=True):
            agent.seed(child.generate_state(4).tolist())

    def record(self, deal: np.void, side: int, **notes: int) -> None:
        if self.lines is not None:
            seated = self.seated(side)
            names, versions = [agent.name for agent in seated], [agent.version for agent in seated]
            self.lines.append(record_line(deal, names, player_versions=versions, **notes))

    def play(self, setups: np.ndarray, side: int, tally: Tally) -> Deals:
        """Play deals to their end. The tally gets the moves' times and faults."""
        deals, seated = Deals([self.rules], setups), self.seated(side)
        apart = [agent.outside and (self.isolate or agent.remembers) for agent in seated]
        if not any(apart):
            self._play_rows(deals, np.arange(len(deals)), seated, side, tally)
            return deals
        for row in range(len(deals)):
            with ExitStack() as stack:
                own = [stack.enter_context(a.twin()) if alone else a for a, alone in zip(seated, apart, strict=True)]
                self._play_rows(deals, np.array([row]), own, side, tally)
        return deals

    def _play_rows(self, deals: Deals, rows: np.ndarray, seated: list[MoveAgent], side: int, tally: Tally) -> None:
        # Partners that are one agent share a batch, which goes by the lower seat.
        batch_of = np.array([seat % 2 if seated[seat] is seated[seat % 2] else seat for seat in range(4)])
        batches = sorted(set(batch_of.tolist()))
        for going in deals.until_over(rows):
            for seat in batches:
                asked = going[(batch_of[deals.now["seat"][going]] == seat) & ~deals.over[going]]
                if len(asked):
                    deals.play(asked, self._ask(seated[seat], deals.sights(asked), (seat + side) % 2, tally))

    def _ask(self, agent: MoveAgent, sights: np.ndarray, team: int, tally: Tally) -> np.ndarray:
        started, replaced = time.perf_counter(), agent.replaced
        if self.replace_faults and agent.outside:
            moves = np.concatenate([self._or_random(agent, sight, team, tally) for sight in sights[:, None]])
        else:
            moves = agent.moves(sights)
        tally.totals["seconds"][team] += time.perf_counter() - started
        tally.totals["replaced"][team] += agent.replaced - replaced
        tally.totals["moves"][team] += len(sights)
        return moves

    def _or_random(self, agent: MoveAgent, sight: np.ndarray, team: int, tally: Tally) -> np.ndarray:
        try:
            return agent.moves(sight)
        except BotError as error:
            tally.totals["replaced"][team] += 1
            tally.fault = tally.fault or str(error)
            return self._stand_in.moves(sight)
