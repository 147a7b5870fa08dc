"""A round robin on shared decks, played in rounds: in each, every pair of teams plays the same batch."""

from __future__ import annotations

import itertools
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from typing import TextIO

from ...errors import InputError
from ...signals import interruptible, uninterrupted
from ..intervals import leader
from ..tally import Tally
from ..workers import MAX_WORKERS, from_workers, usable_cores
from .schedule import Played, Players, Schedule, Task

ALIKE_UNITS = 250  # two teams that play this many the same way are taken to be one
LOOK_GROWTH = 1.02  # between two looks at the results
TRIAL_SECONDS = 1.0  # played in this process, to see whether workers would pay for their start
WORTH_WORKERS_SECONDS = 7.0


@dataclass
class Outcome:
    """The rounds that were finished."""

    schedule: Schedule
    versions: dict[str, str]  # by agent
    rounds: list[list[Tally]] = field(default_factory=list)
    stopped_by: InputError | KeyboardInterrupt | None = None
    lost_record: OSError | None = None  # the play went on without it

    def tallies(self) -> list[Tally]:
        """One for each of the schedule's pairs."""
        return [Tally.joined(parts) for parts in zip(*self.rounds, strict=True)]


def play_tournament(
    players: Players,
    workers: int | None = None,
    records: TextIO | None = None,
    progress: Callable[[int], object] = lambda played: None,
) -> Outcome:
    """Play the schedule. A bot's fault or an interrupt ends it early, and is noted in the outcome."""
    schedule, outcome = players.schedule, Outcome(players.schedule, players.versions)
    tasks = (Task(pair, span) for span in players.spans() for pair in schedule.pairs)
    units = looked_at = 0
    try:
        with interruptible(), closing(_results(players, tasks, workers)) as stream:
            while True:
                this_round = []
                for played in itertools.islice(stream, len(schedule.pairs)):
                    this_round.append(played)
                    progress(2 * len(played.tally.units))
                if not this_round:
                    break
                with uninterrupted():  # the record and the results hold the same deals
                    outcome.rounds.append([played.tally for played in this_round])
                    try:
                        if records is not None and not outcome.lost_record:
                            records.writelines(played.records for played in this_round)
                    except OSError as error:
                        outcome.lost_record = error
                units += len(this_round[0].tally.units)
                if schedule.until_decided and units >= LOOK_GROWTH * looked_at:
                    looked_at = units
                    if all(_decided(tally, schedule.anytime_risk) for tally in outcome.tallies()):
                        break
    except (InputError, KeyboardInterrupt) as stop:
        outcome.stopped_by = stop
    return outcome


def _results(players: Players, tasks: Iterator[Task], workers: int | None) -> Generator[Played, None, None]:
    """The result of each task. With `workers` None, all cores are used once the job proves long enough."""
    schedule, count = players.schedule, min(workers or usable_cores(), MAX_WORKERS)
    started, left, done = time.monotonic(), schedule.units * len(schedule.pairs), 0
    for task in tasks:
        yield players(task)  # the first is always played here, so that the engine is compiled only once
        left, done, spent = left - len(task.span), done + len(task.span), time.monotonic() - started
        if count > 1 and left and (workers or (spent > TRIAL_SECONDS and spent * left / done > WORTH_WORKERS_SECONDS)):
            players.close()
            yield from from_workers(players, tasks, count)


def _decided(tally: Tally, risk: float | None) -> bool:
    return len(tally.units) >= ALIKE_UNITS if tally.alike else leader(tally.estimates(risk)[0]) is not None
