"""Ctrl-C and SIGTERM, both as `KeyboardInterrupt`, and held back where a step must not be cut in two."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

STOPPING: tuple[signal.Signals, ...] = (signal.SIGINT, signal.SIGTERM)
# SIGHUP means that the terminal was closed. Under `nohup` it stays ignored.
if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
    STOPPING += (signal.SIGHUP,)


@contextmanager
def handled(handler: Any, numbers: tuple[signal.Signals, ...] = STOPPING) -> Iterator[None]:
    """Set a handler for some signals until the block ends."""
    is_main = threading.current_thread() is threading.main_thread()  # no other thread may set a handler
    before = {number: signal.signal(number, handler) for number in numbers if is_main}
    try:
        yield
    finally:
        for number, earlier in before.items():
            signal.signal(number, earlier)


@contextmanager
def interruptible() -> Iterator[None]:
    """The first signal raises `KeyboardInterrupt`. Later ones are ignored, so that cleaning up can finish."""
    caught: list[int] = []

    def interrupt(number: int, _: object) -> None:
        caught.append(number)
        if len(caught) == 1:
            raise KeyboardInterrupt

    try:
        with handled(interrupt):
            yield
    except Exception as error:
        if caught:  # compiled code may wrap the interrupt in an error of its own
            raise KeyboardInterrupt from error
        raise


@contextmanager
def noted() -> Iterator[list[int]]:
    """Signals are only listed, so that a loop can save before it stops. A second Ctrl-C stops it at once."""
    caught: list[int] = []

    def note(number: int, _: object) -> None:
        if number == signal.SIGINT and number in caught:
            raise KeyboardInterrupt
        caught.append(number)

    with handled(note):
        yield caught


@contextmanager
def uninterrupted() -> Iterator[None]:
    """A signal takes effect when the block ends."""
    caught: list[int] = []
    with handled(lambda number, _: caught.append(number)):
        yield
    if caught:
        signal.raise_signal(caught[0])
