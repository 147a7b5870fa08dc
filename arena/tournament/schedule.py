"""What a tournament is to play, and the loaded agents that play a piece of it."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain

from ...agents.loading import load_agent
from ..duplicate import BLOCK, MATCH_PAIRS, Played, play_span, spans
from ..intervals import RISK
from ..referee import Conditions, Team, team_of
from .entrants import Entrant

MOST_RUNNING = 4  # pairs whose outside bots stay alive between batches, in one worker
GROWN = 50  # the decks that a batch grows to, where an agent gains nothing from a large one

Pair = tuple[int, int]  # of indices into the entrants
Task = tuple[Pair, range]  # its result does not depend on which process plays it, or when


@dataclass(frozen=True, kw_only=True)
class Schedule(Conditions):
    entrants: list[Entrant]
    pairs: list[Pair]
    units: int  # decks, or pairs of matches, for each pair of entrants
    until_decided: bool
    move_timeout: float
    show_stderr: bool

    @property
    def anytime_risk(self) -> float | None:
        """Each pair's part of the risk that any false winner is named, if results are looked at as they come."""
        return RISK / len(self.pairs) if self.until_decided else None


class Players:
    """The schedule's agents, each loaded once. A pickle carries them to a worker, without their processes."""

    def __init__(self, schedule: Schedule) -> None:
        self.schedule = schedule
        names = dict.fromkeys(name for entrant in schedule.entrants for name in entrant.members)
        self.agents = {name: load_agent(name) for name in names}
        for agent in self.agents.values():
            agent.supervise(schedule.move_timeout, schedule.show_stderr)
            agent.expect_rules(schedule.rules)
        # Every pair plays the same decks, so each has processes of its own.
        self._teams: dict[Pair, tuple[list[Team], ExitStack]] = {}

    def close(self) -> None:
        while self._teams:
            self._teams.popitem()[1][1].close()

    def tasks(self) -> Iterator[Task]:
        """Round after round: each pair plays a span of units before any pair plays the next span."""
        schedule, batch = self.schedule, min(agent.batch for agent in self.agents.values())
        smallest, largest = (
            max(1, decks * MATCH_PAIRS // BLOCK) if schedule.matches else decks for decks in (batch, max(batch, GROWN))
        )
        return ((pair, span) for span in spans(schedule.units, largest, smallest) for pair in schedule.pairs)

    def __call__(self, task: Task) -> Played:
        pair, span = task
        if pair not in self._teams:
            outside = [each for each, (teams, _) in self._teams.items() if any(a.outside for a in chain(*teams))]
            if len(outside) >= MOST_RUNNING:  # pairs take turns, so the latest is the last to be needed again
                self._teams.pop(outside[-1])[1].close()
            stack, members = ExitStack(), (self.schedule.entrants[index].members for index in pair)
            self._teams[pair] = [team_of([self.agents[name] for name in names], stack) for names in members], stack
        return play_span(self._teams[pair][0], self.schedule, span)
