"""Turns a lack of memory into a message that names the settings to lower."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from ..arena.machine import usable_bytes
from ..errors import InputError
from .rollout import Rollout


@contextmanager
def within_memory() -> Iterator[None]:
    """On the CPU, torch has no error class for a failed allocation, and other words for it on each system."""
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        words = "allocate memory|not enough memory|out of memory|bad[_ ]alloc"
        if isinstance(error, RuntimeError) and not re.search(words, str(error)):
            raise
        raise InputError("the memory ran out; lower --tables or --minibatch, and --resume") from None


def check_memory(rollout: Rollout, processes: int) -> None:
    """Refuses rollouts that cannot fit. Their arrays take no memory until they are written."""
    needed, free = processes * sum(each.nbytes for each in rollout.arrays().values()), usable_bytes()
    if needed > free:
        sizes = f"{needed / 1e9:.1f} GB of memory, and {free / 1e9:.1f} GB is free"
        raise InputError(f"the rollouts need {sizes}; lower --tables, --rollout or --processes")
