"""Whether a run's settings fit the machine's memory, found out before any of it is taken."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from ..env.observation import state_encoding
from ..errors import InputError
from .algorithms.base import Algorithm
from .config import Config

CGROUP_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
BESIDE_AN_OBSERVATION = 1200  # bytes for each decision: the mask, the targets and their copies
COPIES_OF_WEIGHTS = 12  # gradients, the optimiser's moments, the average, and all of them again while saving


@contextmanager
def within_memory() -> Iterator[None]:
    """On the CPU, torch has no error class for it, and other words on each system."""
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        words = "allocate memory|not enough memory|out of memory|bad[_ ]alloc"
        if isinstance(error, RuntimeError) and not re.search(words, str(error)):
            raise
        raise InputError("the memory ran out; lower --tables or --minibatch, and --resume") from None


def usable_bytes() -> int:
    limits, process = [psutil.virtual_memory().available], psutil.Process()
    for path in CGROUP_LIMITS:
        with suppress(OSError, ValueError):
            limits.append(int(Path(path).read_text()) - process.memory_info().rss)
    if hasattr(process, "rlimit") and (limit := process.rlimit(psutil.RLIMIT_AS)[0]) > 0:
        limits.append(limit - process.memory_info().vms)
    return min(limits)


def check_memory(config: Config, algorithm: Algorithm, processes: int) -> None:
    size = algorithm.policy.encoding.size + sum(state_encoding(each).size for each in algorithm.state_groups().values())
    decisions, weights = config.tables * config.rollout, sum(each.numel() for each in algorithm.parameters())
    # One position's floats, as the backward pass keeps them, for a policy and a critic.
    floats = (
        5 * config.suit_width * (8 + 2 * config.depth) + config.width * (8 + 4 * config.depth) + 60 * config.card_width
    )
    pool = config.pool_size if config.past_share or config.stranger_share else 0
    needs = {
        "--tables or --rollout": decisions * (size + BESIDE_AN_OBSERVATION) + config.tables * floats,
        "--minibatch or the layers' widths": min(decisions, config.minibatch)
        * config.drawn_share
        * (size + 4 * floats),
        "--width, --depth or --pool-size": 4 * weights * (COPIES_OF_WEIGHTS + 3 * pool),
    }
    if (needed := processes * sum(needs.values())) > (free := usable_bytes()):
        largest = max(needs, key=needs.__getitem__)
        sizes = f"about {needed / 1e9:.1f} GB of memory, and {free / 1e9:.1f} GB is free"
        raise InputError(f"these settings need {sizes}; lower {largest}")
