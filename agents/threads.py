"""Keeps torch to one thread while agents play."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def one_torch_thread() -> Iterator[None]:
    """More would fight the other workers, and round sums differently. After a fork they would wait for ever."""
    torch = sys.modules.get("torch")
    if torch is None or (threads := torch.get_num_threads()) == 1:
        yield
        return
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)
