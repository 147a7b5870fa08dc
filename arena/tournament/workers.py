"""Plays tasks on several cores, and gives their results in order."""

from __future__ import annotations

import multiprocessing
import os
import signal
import time
from collections.abc import Generator, Iterator
from contextlib import suppress
from multiprocessing.connection import wait
from typing import Any

from ...agents.outside.process import GRACE_SECONDS, descendants, kill_all
from ...errors import InputError
from ...signals import handled, interruptible, uninterrupted
from .schedule import Played, Players, Schedule, Task

MAX_WORKERS = 60  # Windows waits on at most 63 pipes
TRIAL_SECONDS = 1.0  # played in this process, to see whether workers would pay for their start
WORTH_WORKERS_SECONDS = 7.0
AHEAD = 4  # results a worker may be ahead of the oldest unfinished task, which bounds memory


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def results(players: Players, tasks: Iterator[Task], workers: int | None) -> Generator[Played, None, None]:
    """The result of each task. With `workers` None, all cores are used once the job proves long enough."""
    schedule, count = players.schedule, min(workers or usable_cores(), MAX_WORKERS)
    started, left, done = time.monotonic(), schedule.units * len(schedule.pairs), 0
    for task in tasks:
        yield players.play(task)  # the first is always played here, so that the engine is compiled only once
        left, done, spent = left - len(task.span), done + len(task.span), time.monotonic() - started
        if count > 1 and left and (workers or (spent > TRIAL_SECONDS and spent * left / done > WORTH_WORKERS_SECONDS)):
            players.close()
            yield from _from_workers(schedule, players.versions, tasks, count)


def _from_workers(schedule: Schedule, versions: dict[str, str], tasks: Iterator[Task], count: int) -> Iterator[Played]:
    context = multiprocessing.get_context("spawn")
    processes: list[Any] = []
    idle: list[Any] = []  # pipes to workers
    busy: dict[Any, int] = {}  # the same, with the number of the task that each has
    finished: dict[int, Played | InputError] = {}
    sent = given = 0
    try:
        while True:
            while len(busy) < count and sent < given + AHEAD * count and (task := next(tasks, None)):
                if not idle:
                    ours, theirs = context.Pipe()
                    process = context.Process(target=_work, args=(theirs, schedule, versions), daemon=True)
                    # A worker inherits this, so that Ctrl-C during its imports prints no traceback.
                    with theirs, handled(signal.SIG_IGN, (signal.SIGINT,)):
                        process.start()
                        processes.append(process)
                    idle.append(ours)
                busy[pipe := idle.pop()] = sent
                pipe.send(task)
                sent += 1
            if not busy:
                return
            ready: list[Any] = wait(list(busy), timeout=0.2)  # on Windows, Ctrl-C does not end a wait
            for pipe in ready:
                finished[busy[pipe]] = pipe.recv()
                del busy[pipe]
                idle.append(pipe)
            while given in finished:
                if isinstance(result := finished.pop(given), InputError):
                    raise result
                yield result
                given += 1
    except (EOFError, ConnectionError):
        raise InputError("a worker process died, perhaps for lack of memory; try --workers 1") from None
    finally:
        with uninterrupted():
            _end(processes, [*idle, *busy], at_once=bool(busy))


def _end(processes: list[Any], pipes: list[Any], at_once: bool) -> None:
    bots = [bot for process in processes for bot in descendants(process.pid)]
    for pipe in pipes:
        pipe.close()
    for process in processes if at_once else ():
        process.terminate()
    deadline = time.monotonic() + 3 * GRACE_SECONDS
    for process in processes:
        process.join(max(0.0, deadline - time.monotonic()))
        bots += descendants(process.pid) if process.is_alive() else []
        process.kill()
        process.join()
    kill_all(bots)


def _work(pipe: Any, schedule: Schedule, versions: dict[str, str]) -> None:
    """Answer tasks until the pipe closes. Whatever ends a worker, it closes its agents first."""
    with suppress(EOFError, ConnectionError, KeyboardInterrupt), interruptible():
        signal.signal(signal.SIGINT, lambda *_: None)  # the main process decides; bots would inherit SIG_IGN
        task = pipe.recv()
        try:
            with Players(schedule) as players:
                for name in versions:
                    if players.versions[name] != versions[name]:
                        raise InputError(f"{name} changed while it was being measured; measure a copy of it")
                while True:
                    pipe.send(players.play(task))
                    task = pipe.recv()
        except InputError as error:
            pipe.send(error)
            while True:  # stay, so that the main process can tell this from a death
                pipe.recv()
