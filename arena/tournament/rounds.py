"""A round robin on shared decks, played in rounds: in each, every pair of teams plays the same batch."""

from __future__ import annotations

import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, field

from ...errors import InputError
from ...signals import interruptible, uninterrupted
from ..intervals import leader
from ..machine import usable_cores
from ..record_files import RecordWriter
from ..tally import Tally
from ..workers import MAX_WORKERS, from_workers
from .schedule import Played, Players, Schedule, Task

ALIKE_UNITS = 250  # two teams that play this many the same way are taken to be one
LOOK_GROWTH = 1.02  # between two looks at the results
TRIAL_SECONDS = 1.0  # played in this process, to see whether workers would pay for their start
LONG_JOB_SECONDS = 7.0  # with more than this left to play, they do


@dataclass
class Outcome:
    """What was played, and what went wrong."""

    schedule: Schedule
    versions: dict[str, str]  # by agent
    batches: list[Tally] = field(default_factory=list)  # round after round, each with a tally for every pair
    stopped_by: InputError | KeyboardInterrupt | None = None
    lost_record: OSError | None = None  # the play went on without the record

    def tallies(self) -> list[Tally]:
        """One for each of the schedule's pairs, over the rounds that were finished."""
        pairs = len(self.schedule.pairs)
        finished = self.batches[: len(self.batches) // pairs * pairs]
        return [Tally.joined(finished[pair::pairs]) for pair in range(pairs)]


def play_tournament(
    players: Players, workers: int | None, record: RecordWriter | None, progress: Callable[[int], object]
) -> Outcome:
    """Play the schedule. A bot's fault or an interrupt ends it early, and is raised if no round was finished."""
    schedule, outcome = players.schedule, Outcome(players.schedule, players.versions)
    tasks = (Task(pair, span) for span in players.spans() for pair in schedule.pairs)
    units = looked_at = 0
    try:
        with interruptible(), closing(_results(players, tasks, workers)) as results:
            for tally, lines in results:
                with uninterrupted():  # so that every deal that is counted is also recorded
                    outcome.batches.append(tally)
                    try:
                        if record and not outcome.lost_record:
                            record.write(lines)
                    except OSError as error:
                        outcome.lost_record = error
                progress(2 * len(tally.units))
                units += len(tally.units)
                is_round_over = len(outcome.batches) % len(schedule.pairs) == 0
                if schedule.until_decided and is_round_over and units >= LOOK_GROWTH * looked_at:
                    looked_at = units
                    if all(_decided(tally, schedule.anytime_risk) for tally in outcome.tallies()):
                        break
    except (InputError, KeyboardInterrupt) as stop:
        if len(outcome.batches) < len(schedule.pairs):
            raise
        outcome.stopped_by = stop
    return outcome


def _results(players: Players, tasks: Iterator[Task], workers: int | None) -> Generator[Played, None, None]:
    """The result of each task. With `workers` None, all cores are used once the job proves long enough."""
    schedule, count = players.schedule, min(workers or usable_cores(), MAX_WORKERS)
    started, left, done = time.monotonic(), schedule.units * len(schedule.pairs), 0
    for task in tasks:
        yield players(task)  # the first is always played here, so that the engine is compiled only once
        left, done, spent = left - len(task.span), done + len(task.span), time.monotonic() - started
        if count > 1 and left and (workers or (spent > TRIAL_SECONDS and spent * left / done > LONG_JOB_SECONDS)):
            players.close()
            yield from from_workers(players, tasks, count)


def _decided(tally: Tally, risk: float | None) -> bool:
    return len(tally.units) >= ALIKE_UNITS if tally.alike else leader(tally.estimates(risk)[0]) is not None
