"""The processes of one run: one alone, or several that it or `torchrun` started."""

import os
import socket
from collections.abc import Callable
from importlib import import_module
from typing import Any, Self, TypeVar

import torch
import torch.distributed as dist
from torch import Tensor

from ..errors import InputError

Value = TypeVar("Value")


class Ranks:
    """Rank 0, the chief, alone touches the run folder, so the machines need no shared disk."""

    def __init__(self, rank: int = 0, size: int = 1, meeting: str = "", here: int = 0) -> None:
        """The processes find each other through the file `meeting`, or else through `torchrun`'s variables."""
        self.rank, self.size, self._meeting, self.is_chief = rank, size, meeting, rank == 0
        self.here = here or size  # processes on this machine
        self._gpus: Any = None

    @classmethod
    def of_torchrun(cls) -> Self | None:
        if (size := int(os.environ.get("WORLD_SIZE", 1))) == 1:
            return None
        return cls(int(os.environ.get("RANK", 0)), size, here=int(os.environ.get("LOCAL_WORLD_SIZE", 1)))

    def __enter__(self) -> Self:
        if self.size > 1:
            # Any optimiser imports this module, whose default arguments keep the group that exists by then. A kept
            # group's threads outlive `destroy_process_group`, and now and then abort the process as Python exits.
            import_module("torch.distributed.nn")
            store = dist.FileStore(self._meeting, self.size) if self._meeting else None
            dist.init_process_group("gloo", store=store, rank=self.rank, world_size=self.size)
        return self

    def __exit__(self, *_: object) -> None:
        if self.size > 1:
            dist.destroy_process_group()

    def connect(self, device: torch.device) -> None:
        """Gradients go from GPU to GPU, by NCCL, if each process has its own. Otherwise they travel by the CPU."""
        gpus = self.gather((socket.gethostname(), device.index) if device.type == "cuda" else None)
        if self.size > 1 and all(gpus) and len(set(gpus)) == self.size and dist.is_nccl_available():
            self._gpus = dist.new_group(backend="nccl")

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
            flat = torch.cat([tensor.flatten() for tensor in tensors])
            dist.all_reduce(flat := flat if self._gpus else flat.cpu(), group=self._gpus)
            means = (flat / self.size).to(tensors[0].device).split([each.numel() for each in tensors])
            for tensor, mean in zip(tensors, means, strict=True):
                tensor.copy_(mean.view_as(tensor))
