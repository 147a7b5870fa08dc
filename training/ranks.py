"""The processes of one run: one alone, or several that `torchrun` started."""

from __future__ import annotations

import os
from collections.abc import Callable
from importlib import import_module
from typing import Any, Self, TypeVar

import psutil
import torch
import torch.distributed as dist
from torch import Tensor

from ..errors import InputError, quoted

Value = TypeVar("Value")


class Ranks:
    """Rank 0, the chief, alone touches the run folder, so the machines need no shared disk."""

    def __init__(self) -> None:
        self.size = int(os.environ.get("WORLD_SIZE", 1))
        self.rank = int(os.environ.get("RANK", 0)) if self.size > 1 else 0
        self.here = int(os.environ.get("LOCAL_WORLD_SIZE", 1))  # processes on this machine
        self.is_chief = self.rank == 0

    def __enter__(self) -> Self:
        if self.size > 1:
            # Any optimiser imports this module, whose default arguments keep the group that exists by then. A kept
            # group's threads outlive `destroy_process_group`, and now and then abort the process as Python exits.
            import_module("torch.distributed.nn")
            dist.init_process_group("gloo")
        return self

    def __exit__(self, *_: object) -> None:
        if self.size > 1:
            dist.destroy_process_group()

    def from_chief(self, work: Callable[[], Value]) -> Value:
        """Do work on the chief, and give its result or its error to every process."""
        if self.size == 1:
            return work()
        box: list[Any] = [None, None]
        if self.is_chief:
            try:
                box[0] = work()
            except (InputError, OSError) as error:
                box[1] = error
        dist.broadcast_object_list(box)
        if box[1] is not None:
            raise box[1]
        return box[0]

    def gather(self, value: Value) -> list[Value]:
        """Every process's value, by rank."""
        values = [value] * self.size
        if self.size > 1:
            dist.all_gather_object(values, value)
        return values

    def average(self, tensors: list[Tensor]) -> None:
        if self.size > 1 and tensors:
            flat = torch.cat([tensor.flatten() for tensor in tensors]).cpu()
            dist.all_reduce(flat)
            for tensor, mean in zip(tensors, (flat / self.size).split([each.numel() for each in tensors]), strict=True):
                tensor.copy_(mean.view_as(tensor))

    def threads(self) -> int:
        """This process's share of the machine's cores. Hyper-threads add nothing to matrix products."""
        usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        cores = min(usable, psutil.cpu_count(logical=False) or usable)
        return max(1, cores // self.here)


def device_named(name: str) -> torch.device:
    kind, _, number = name.partition(":")
    if kind not in ("cpu", "cuda", "mps") or not (number or "0").isdecimal():
        raise InputError(f"device is {quoted(name)}; give cpu, cuda, cuda:N or mps")
    found = {"cuda": torch.cuda.device_count, "mps": torch.mps.device_count}[kind]() if kind != "cpu" else 1
    if not found:
        raise InputError(f"device is {quoted(name)}, which this PyTorch does not find; use --device cpu")
    if int(number or 0) >= found:
        raise InputError(f"device is {quoted(name)}, but PyTorch finds only {found}, counted from 0; write {kind}")
    # Gradients travel by the CPU, so processes may share a GPU.
    index = int(number) if number else int(os.environ.get("LOCAL_RANK", "0")) % found
    return torch.device(kind, index) if kind == "cuda" else torch.device(kind)
