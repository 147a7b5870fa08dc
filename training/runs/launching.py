"""The further processes that a run starts for itself, one for each core."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil

from ...arena.machine import usable_bytes
from ...errors import InputError
from ..config import Config
from ..devices import physical_cores
from ..ranks import Ranks

MOST_PROCESSES = 16  # each has its own tables, so more would make the batches needlessly large
FEWEST_UPDATES = 24  # that a budget in steps must be left with
PROCESS_BYTES = 1.5e9  # of free memory, with its rollouts
INTERFACE = "GLOO_SOCKET_IFNAME"
READY = b"ready\n"


def processes_for(config: Config, has_objects: bool) -> int:
    """Python objects cannot be handed to another process, and Windows is untested."""
    if config.processes > 1 and has_objects:
        raise InputError("processes is above 1, but a class or an agent is given as an object; name it as py:FILE:NAME")
    if config.processes or config.threads or config.device != "cpu" or has_objects or os.name == "nt":
        return config.processes or 1
    fitting = usable_bytes() / PROCESS_BYTES
    worthwhile = config.steps / (FEWEST_UPDATES * config.tables * config.rollout) or MOST_PROCESSES
    return max(1, int(min(physical_cores(), MOST_PROCESSES, fitting, worthwhile)))


@contextmanager
def with_workers(count: int) -> Iterator[Ranks]:
    """This process is the chief. The others end with it, since they wait for it in every update."""
    if count == 1:
        yield Ranks()
        return
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        for name, addresses in psutil.net_if_addrs().items():  # no other machine has business with them
            if INTERFACE not in os.environ and any(each.address == "127.0.0.1" for each in addresses):
                os.environ[INTERFACE] = name
                stack.callback(os.environ.pop, INTERFACE)
        errors, workers = stack.enter_context((folder / "errors").open("ab")), []
        for rank in range(1, count):
            command = [
                sys.executable,
                "-m",
                f"{__package__}.worker_main",
                str(rank),
                str(count),
                str(folder / "meeting"),
            ]
            paths = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "PYTHONSAFEPATH": "1"}
            worker = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=errors,
                env=paths,
                start_new_session=True,
            )
            workers.append(stack.enter_context(worker))
            stack.callback(worker.kill)
        try:
            if not all(worker.stdout and worker.stdout.readline() == READY for worker in workers):
                raise RuntimeError
            with Ranks(0, count, str(folder / "meeting")) as ranks:
                yield ranks
        except RuntimeError:
            for worker in workers:
                with suppress(subprocess.TimeoutExpired):
                    if worker.wait(1 / count):
                        said = (folder / "errors").read_text(errors="replace").splitlines() or ["it was killed"]
                        cure = "mend that or add --processes 1, and --resume"
                        raise InputError(f"one of the run's processes failed ({said[-1]}); {cure}") from None
            raise
