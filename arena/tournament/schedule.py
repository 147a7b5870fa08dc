"""What a tournament is to play, and the loaded agents that play a piece of it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple, Self

from ...agents.base import MoveAgent
from ...agents.loading import load_agent
from ...agents.outside.program import MOVE_SECONDS
from ...agents.threads import one_torch_thread
from ...env.match import MAX_DEALS
from ...env.rules import Rules
from ..duplicate import BLOCK, MATCH_PAIRS, play_decks, play_matches, spans
from ..intervals import RISK
from ..referee import Referee, Team
from ..tally import Tally
from .entrants import Entrant

MOST_RUNNING = 4  # pairs whose outside bots stay alive between batches, in one worker
SINGLY_SHARE = 10  # where an agent gains nothing from a large batch, batches are this many times smaller


@dataclass(frozen=True)
class Schedule:
    entrants: list[Entrant]
    pairs: list[tuple[int, int]]  # of indices into `entrants`
    rules: Rules
    units: int  # decks, or pairs of matches, for each pair of entrants
    seed: int = 0
    matches: bool = False
    max_deals: int = MAX_DEALS  # of one match
    until_decided: bool = False
    record: bool = False
    isolate: bool = False
    replace_faults: bool = False
    move_timeout: float = MOVE_SECONDS
    show_stderr: bool = False

    @property
    def anytime_risk(self) -> float | None:
        """Each pair's share of the risk that any false winner is named, if results are looked at as they come."""
        return RISK / len(self.pairs) if self.until_decided else None


class Task(NamedTuple):
    """A piece of work whose result does not depend on which process does it, or when."""

    pair: tuple[int, int]
    span: range


class Played(NamedTuple):
    tally: Tally
    lines: list[str]  # of the record


class Players:
    """The schedule's agents, each loaded once. A pickle carries them to a worker, without their processes."""

    def __init__(self, schedule: Schedule) -> None:
        self.schedule = schedule
        names = dict.fromkeys(name for entrant in schedule.entrants for name in entrant.members)
        self.agents: dict[str, MoveAgent] = {name: load_agent(name) for name in names}
        self.versions = {name: agent.version for name, agent in self.agents.items()}
        for agent in self.agents.values():
            agent.supervise(schedule.move_timeout, schedule.show_stderr)
        # Every pair plays the same decks, so each has processes of its own.
        self._teams: dict[tuple[int, int], tuple[list[Team], ExitStack]] = {}

    def close(self) -> None:
        while self._teams:
            self._teams.popitem()[1][1].close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def spans(self) -> Iterator[range]:
        singly = not all(agent.batches for agent in self.agents.values())
        largest = MATCH_PAIRS if self.schedule.matches else BLOCK
        return spans(self.schedule.units, largest // SINGLY_SHARE if singly else largest, growing=singly)

    def __call__(self, task: Task) -> Played:
        schedule = self.schedule
        referee = Referee(
            self._seat(task.pair), schedule.rules, schedule.isolate, schedule.replace_faults, schedule.record
        )
        with one_torch_thread():
            if schedule.matches:
                tally = play_matches(referee, schedule.seed, task.span, schedule.max_deals)
            else:
                tally = play_decks(referee, schedule.seed, task.span)
        return Played(tally, referee.lines)

    def _seat(self, pair: tuple[int, int]) -> list[Team]:
        if pair not in self._teams:
            outside = [each for each, (teams, _) in self._teams.items() if any(a.outside for a in chain(*teams))]
            if len(outside) >= MOST_RUNNING:  # pairs take turns, so the latest is the last to be needed again
                self._teams.pop(outside[-1])[1].close()
            stack, members = ExitStack(), (self.schedule.entrants[index].members for index in pair)
            self._teams[pair] = [Team.of([self.agents[name] for name in names], stack) for names in members], stack
        return self._teams[pair][0]
