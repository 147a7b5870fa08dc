"""Seats two teams at a batch of deals and plays it out."""

from __future__ import annotations

import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ..agents.base import BotError, MoveAgent, RandomAgent
from ..agents.loading import AgentLike, seated
from ..env.deals import Deals
from ..env.rules import Rules
from .records import Question, record_line
from .tally import Tally


class Team(NamedTuple):
    """Two partners, who may be one agent."""

    lower: MoveAgent  # at seat 0 or 1
    upper: MoveAgent  # at seat 2 or 3

    @staticmethod
    def of(members: Sequence[AgentLike], stack: ExitStack) -> Team:
        """One agent for both seats, or two. It may play each deck once from each side."""
        agents = [seated(member, stack) for member in members]
        return Team(agents[0], agents[-1])


@dataclass
class Referee:
    """In a deal played from `side` 0, the first team has seats 0 and 2; from `side` 1, seats 1 and 3."""

    teams: Sequence[Team]
    rules: Rules
    isolate: bool = False  # a new process for each seat of an outside bot in each deal
    replace_faults: bool = False  # a random move for an outside bot that fails, in place of `BotError`
    records: bool = False  # whether to collect `lines`
    lines: list[str] = field(default_factory=list, init=False)  # of the record, one for each deal
    _stand_in: MoveAgent = field(default_factory=RandomAgent, init=False)
    _replaced: dict[tuple[Deals, int], list[Question]] = field(default_factory=dict, init=False)  # by deal

    def seated(self, side: int) -> list[MoveAgent]:
        return [self.teams[(seat + side) % 2][seat // 2] for seat in range(4)]

    def seed(self, seeds: np.random.SeedSequence) -> None:
        agents = [*self.teams[0], *self.teams[1], self._stand_in]
        for agent, child in zip(agents, seeds.spawn(len(agents)), strict=True):
            agent.seed(child.generate_state(4).tolist())

    def record(self, deals: Deals, row: int, side: int, **notes: Any) -> None:
        if self.records:
            players = self.seated(side)
            names, versions = [agent.name for agent in players], [agent.version for agent in players]
            notes |= {"replaced": self._replaced[deals, row]} if (deals, row) in self._replaced else {}
            self.lines.append(record_line(deals.records[row], names, player_versions=versions, **notes))

    def play(self, setups: np.ndarray, side: int, tally: Tally) -> Deals:
        """Play deals to their end. The tally gets the moves' times and faults."""
        deals, players = Deals([self.rules], setups), self.seated(side)
        apart = [agent for agent in players if agent.follows_deals or (agent.outside and self.isolate)]
        for rows in np.arange(len(deals)).reshape(len(deals) if apart else 1, -1):
            self._play_rows(deals, rows, players, side, tally)
            for agent in apart:
                agent.forget() if self.isolate else agent.close()
        return deals

    def _play_rows(self, deals: Deals, rows: np.ndarray, players: list[MoveAgent], side: int, tally: Tally) -> None:
        # Partners that are one agent share a batch, which goes by the lower seat.
        batch_of = np.array([seat % 2 if players[seat] is players[seat % 2] else seat for seat in range(4)])
        batches = sorted(set(batch_of.tolist()))
        for going in deals.until_over(rows):
            for seat in batches:
                asked = going[(batch_of[deals.now["seat"][going]] == seat) & ~deals.over[going]]
                if len(asked):
                    deals.play(asked, self._ask(players[seat], deals, asked, (seat + side) % 2, tally))

    def _ask(self, agent: MoveAgent, deals: Deals, rows: np.ndarray, team: int, tally: Tally) -> np.ndarray:
        sights, started = deals.sights(rows), time.perf_counter()
        if agent.outside:
            moves = np.concatenate([self._ask_outside(agent, deals, row, team, tally) for row in rows.tolist()])
        else:
            moves = agent.moves(sights)
        tally.totals["seconds"][team] += time.perf_counter() - started
        tally.totals["moves"][team] += len(rows)
        return moves

    def _ask_outside(self, agent: MoveAgent, deals: Deals, row: int, team: int, tally: Tally) -> np.ndarray:
        sight, before = deals.sights(np.array([row])), agent.replaced
        try:
            move, is_replaced = agent.moves(sight), agent.replaced > before
        except BotError as error:
            if not self.replace_faults:
                raise
            tally.fault = tally.fault or str(error)
            move, is_replaced = self._stand_in.moves(sight), True
        if is_replaced:
            tally.totals["replaced"][team] += 1
            self._replaced.setdefault((deals, row), []).append(Question.at(sight[0]))
        return move
