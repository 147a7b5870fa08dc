"""Where a run computes."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import psutil
import torch

from ..arena.machine import usable_cores
from ..errors import InputError, quoted
from .config import Config
from .own.classes import blamed


def physical_cores() -> int:
    """Hyper-threads add nothing to matrix products."""
    return min(usable_cores(), psutil.cpu_count(logical=False) or usable_cores())


def device_named(name: str) -> torch.device:
    kind, _, number = name.partition(":")
    if kind not in ("cpu", "cuda", "mps") or not (number or "0").isdecimal():
        raise InputError(f"device is {quoted(name)}; give cpu, cuda, cuda:N or mps")
    if kind == "cpu":
        return torch.device(kind)
    given = f"device is {quoted(name)}"
    if not getattr(torch.backends, kind).is_built():
        cure = "install a build that has it, from pytorch.org, or use --device cpu"
        raise InputError(f"{given}, but this PyTorch ({torch.__version__}) was built without {kind.upper()}; {cure}")
    if not (found := getattr(torch, kind).device_count()):
        raise InputError(f"{given}, which PyTorch does not find; check the GPU's driver, or use --device cpu")
    if int(number or 0) >= found:
        raise InputError(f"{given}, but PyTorch finds only {found}, counted from 0; write {kind}")
    index = int(number) if number else int(os.environ.get("LOCAL_RANK", "0")) % found
    device = torch.device(kind, index) if kind == "cuda" else torch.device(kind)
    with blamed(f"{given}, which cannot start", "check the GPU's driver and free memory, or use --device cpu"):
        torch.ones(1, device=device).sum().item()
    return device


def thread_count(config: Config, processes: int) -> int:
    """How many threads each of this machine's processes gets.

    On a CPU that is one, since further threads mostly wait for each other on a machine that has other work.
    Beside a GPU, the processes share out the cores to step the deals. `OMP_NUM_THREADS` overrides both.
    """
    share, asked = max(1, physical_cores() // processes), os.environ.get("OMP_NUM_THREADS", "")
    usual = 1 if config.device == "cpu" else share
    return config.threads or (min(share, int(asked)) if asked.isdecimal() else 0) or usual


@contextmanager
def computing_on(device: torch.device) -> Iterator[None]:
    """A GPU multiplies in TF32, which is several times as fast and exact enough to learn with."""
    if device.type != "cuda":
        yield
        return
    before = torch.get_float32_matmul_precision()
    torch.set_float32_matmul_precision("high")
    try:
        with torch.cuda.device(device):
            yield
    finally:
        torch.set_float32_matmul_precision(before)
