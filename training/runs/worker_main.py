"""The program of a process that `launching.py` starts. Only its last word is heard, and only if it fails."""

import os
import sys
from contextlib import ExitStack, suppress
from typing import Any

from ..memory import within_memory
from ..ranks import Ranks
from .folder import RunFolder
from .launching import READY
from .loop import Stopped, trained

if __name__ == "__main__":
    os.write(1, READY)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    try:
        with Ranks(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3]) as ranks, within_memory(), ExitStack() as stack:
            plan, path = ranks.from_chief(tuple[Any, ...])
            with suppress(Stopped):
                trained(plan, ranks, RunFolder(path), False, stack)
    except Exception as error:
        os.write(2, f"\n{type(error).__name__}: {' '.join(str(error).split())[:300]}\n".encode())
        os._exit(1)
