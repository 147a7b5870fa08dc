"""Where a run computes."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager

import psutil
import torch

from ..arena.workers import usable_cores
from ..errors import InputError, quoted


def physical_cores() -> int:
    """Hyper-threads add nothing to matrix products."""
    return min(usable_cores(), psutil.cpu_count(logical=False) or usable_cores())


def device_named(name: str) -> torch.device:
    kind, _, number = name.partition(":")
    if kind not in ("cpu", "cuda", "mps") or not (number or "0").isdecimal():
        raise InputError(f"device is {quoted(name)}; give cpu, cuda, cuda:N or mps")
    found = {"cuda": torch.cuda.device_count, "mps": torch.mps.device_count}[kind]() if kind != "cpu" else 1
    if not found:
        raise InputError(f"device is {quoted(name)}, which this PyTorch does not find; use --device cpu")
    if int(number or 0) >= found:
        raise InputError(f"device is {quoted(name)}, but PyTorch finds only {found}, counted from 0; write {kind}")
    index = int(number) if number else int(os.environ.get("LOCAL_RANK", "0")) % found
    return torch.device(kind, index) if kind == "cuda" else torch.device(kind)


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
