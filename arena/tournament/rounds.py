"""A round robin on shared decks, played in rounds: in each, every pair of teams plays the same batch."""

import time
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass, field

from ...errors import InputError
from ...signals import uninterrupted
from ..duplicate import Played
from ..intervals import leader
from ..machine import usable_cores
from ..record_files import RecordWriter
from ..tally import Tally
from ..workers import MAX_WORKERS, from_workers
from .schedule import Pair, Players

ALIKE_UNITS = 250  # two teams that play this many the same way are taken to be one
LOOK_GROWTH = 1.02  # between two looks at the results
TRIAL_SECONDS = 1.0  # played in this process, to see whether workers would pay for their start
LONG_JOB_SECONDS = 7.0  # with more than this left to play, they do


@dataclass
class Outcome:
    """What was played, and what went wrong."""

    players: Players
    batches: list[Tally] = field(default_factory=list)  # round after round, each with a tally for every pair
    stopped_by: InputError | KeyboardInterrupt | None = None
    lost_record: OSError | None = None  # the play went on without the record

    def tallies(self) -> dict[Pair, Tally]:
        """Each pair's tally, over the rounds that were finished."""
        pairs = self.players.schedule.pairs
        finished = len(self.batches) - len(self.batches) % len(pairs)
        return {pair: Tally.joined(self.batches[place : finished : len(pairs)]) for place, pair in enumerate(pairs)}


def play_tournament(
    players: Players, workers: int | None, record: RecordWriter | None, progress: Callable[[int], object]
) -> Outcome:
    """Play the schedule. A bot's fault or an interrupt ends it early, and is raised if no round was finished."""
    schedule, outcome = players.schedule, Outcome(players)
    units = looked_at = 0
    try:
        with closing(_results(players, workers)) as results:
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
                    if all(_decided(tally, schedule.anytime_risk) for tally in outcome.tallies().values()):
                        break
    except (InputError, KeyboardInterrupt) as stop:
        if len(outcome.batches) < len(schedule.pairs):
            raise
        outcome.stopped_by = stop
    return outcome


def _results(players: Players, workers: int | None) -> Generator[Played, None, None]:
    """The result of each task. With `workers` None, all cores are used once the job proves long enough."""
    tasks, count = players.tasks(), min(workers or usable_cores(), MAX_WORKERS)
    started, left, done = time.monotonic(), players.schedule.units * len(players.schedule.pairs), 0
    for pair, span in tasks:
        yield players((pair, span))  # the first is always played here, so that the engine is compiled only once
        left, done, spent = left - len(span), done + len(span), time.monotonic() - started
        if count > 1 and (workers or (spent > TRIAL_SECONDS and spent * left / done > LONG_JOB_SECONDS)):
            players.close()
            yield from from_workers(closing(players), tasks, count)


def _decided(tally: Tally, risk: float | None) -> bool:
    return len(tally.units) >= ALIKE_UNITS if tally.alike else leader(tally.estimates(risk)[0]) is not None
