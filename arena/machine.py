"""How much of the machine this process may use. A container may be allowed less than it sees."""

import os
from contextlib import suppress
from pathlib import Path

import psutil

CGROUP_MEMORY_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def usable_bytes() -> int:
    """The memory that this process can still take."""
    limits, process = [psutil.virtual_memory().available], psutil.Process()
    for path in CGROUP_MEMORY_LIMITS:
        with suppress(OSError, ValueError):
            limits.append(int(Path(path).read_text()) - process.memory_info().rss)
    if hasattr(process, "rlimit") and (limit := process.rlimit(psutil.RLIMIT_AS)[0]) > 0:
        limits.append(limit - process.memory_info().vms)
    return min(limits)


def usable_cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        usable = min(usable, max(1, quota // period))
    return usable
