"""Does tasks on several cores, and gives their results in order.

The standard pools would hang here. `Pool` waits for ever for a worker that has died. `ProcessPoolExecutor` waits for
ever if a worker is stopped while it sends a result, since all its workers share one pipe.
"""

import multiprocessing
import os
import pickle
import signal
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager, suppress
from itertools import chain, islice
from multiprocessing.connection import wait
from typing import Any, TypeVar

from ..agents.outside.process import GRACE_SECONDS, descendants, kill_all
from ..errors import InputError
from ..signals import handled, interruptible, uninterrupted

Task = TypeVar("Task")
Result = TypeVar("Result")
MAX_WORKERS = 60  # Windows waits on at most 63 pipes
AHEAD = 4  # results a worker may be ahead of the oldest unfinished task, which bounds memory


def from_workers(
    job: AbstractContextManager[Callable[[Task], Result]], tasks: Iterator[Task], count: int
) -> Generator[Result, None, None]:
    """Each worker enters a copy of the job, and calls what that gives with one task after another."""
    context = multiprocessing.get_context("spawn")
    processes: list[Any] = []
    idle: list[Any] = []  # pipes to workers
    busy: dict[Any, int] = {}  # the same, with the number of the task that each has
    finished: dict[int, Result | InputError] = {}
    sent = given = 0
    first = list(islice(tasks, count))
    tasks = chain(first, tasks)
    try:
        for _ in first:
            ours, theirs = context.Pipe()
            idle.append(ours)
            process = context.Process(target=_work, args=(theirs,), daemon=True)
            # A worker inherits this, so that Ctrl-C during its imports prints no traceback.
            with theirs, handled(signal.SIG_IGN, (signal.SIGINT,)):
                process.start()
                processes.append(process)
        for pipe in idle:  # sending waits for a worker's imports, so all of them are started first
            pipe.send_bytes(pickle.dumps(job))  # the pipe's own pickler would share torch's tensors through files
        while True:
            while idle and sent < given + AHEAD * count and (task := next(tasks, None)):
                busy[pipe := idle.pop()] = sent
                pipe.send(task)
                sent += 1
            if not busy:
                return
            ready: list[Any] = wait(busy, timeout=0.2)  # on Windows, Ctrl-C does not end a wait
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


def _work(pipe: Any) -> None:
    """Answer tasks until the pipe closes. Unless its parent was killed, a worker leaves the job in good order."""
    threading.Thread(target=_die_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError, KeyboardInterrupt), interruptible():
        signal.signal(signal.SIGINT, lambda *_: None)  # the main process decides; bots would inherit SIG_IGN
        try:
            with pickle.loads(pipe.recv_bytes()) as do:
                while True:
                    pipe.send(do(pipe.recv()))
        except InputError as error:
            pipe.send(error)
            while True:  # stay, so that the main process can tell this from a death
                pipe.recv()


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
