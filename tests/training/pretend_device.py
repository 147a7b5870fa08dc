"""A device for machines that have none. Its tensors say that they are on `meta`, and hold real numbers.

It refuses what a GPU refuses, and counts what would make Python wait for one.
"""

from collections import Counter

import torch
from torch.utils._python_dispatch import TorchDispatchMode, return_and_correct_aliasing
from torch.utils._pytree import tree_leaves, tree_map

DEVICE = torch.device("meta")
aten = torch.ops.aten
COPIES = (aten._to_copy, aten.copy_)
INDEXING = (aten.index, aten.index_put, aten.index_put_, aten._index_put_impl_)
WAITING = (aten._local_scalar_dense, aten.nonzero, aten.equal, aten.masked_select, aten._unique2, aten.is_nonzero)


class Far(torch.Tensor):
    @staticmethod
    def __new__(cls, real):
        form = {"strides": real.stride(), "storage_offset": real.storage_offset(), "dtype": real.dtype}
        far = torch.Tensor._make_wrapper_subclass(cls, real.shape, device=DEVICE, **form)
        far.real_numbers = real
        return far

    def __tensor_flatten__(self):
        return ["real_numbers"], None

    @staticmethod
    def __tensor_unflatten__(parts, *_):
        return Far(parts["real_numbers"])

    @classmethod
    def __torch_dispatch__(cls, operation, types, args=(), kwargs=None):
        raise AssertionError("a tensor has outlived its device")


class PretendDevice(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.waits, self.operations = Counter(), 0

    def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
        kwargs, kind = dict(kwargs or {}), operation.overloadpacket
        tensors = [each for each in tree_leaves((args, kwargs)) if isinstance(each, torch.Tensor)]
        far = [each for each in tensors if isinstance(each, Far)]
        target = args[0].device if kind is aten.copy_ else kwargs.get("device")
        if not far and target != DEVICE:
            return operation(*args, **kwargs)
        self.operations += 1
        source = args[kind is aten.copy_] if kind in COPIES else None
        if source is not None and target not in (None, source.device):
            is_queued = target == DEVICE and (kwargs.get("non_blocking") or args[2:] == (True,))
            self.waits[f"copy to {target}"] += not is_queued
        elif kind in WAITING or (kind in INDEXING and any(each.dtype == torch.bool for each in tensors[1:])):
            self.waits[str(kind)] += 1
        if kind not in COPIES and any(each.dim() and not isinstance(each, Far) for each in tensors):
            raise RuntimeError(f"{operation} mixes tensors of the CPU and of the device")
        real_args, real_kwargs = tree_map(lambda each: getattr(each, "real_numbers", each), (args, kwargs))
        result = operation(*real_args, **real_kwargs | ({"device": torch.device("cpu")} if "device" in kwargs else {}))
        if target not in (None, DEVICE):
            return result
        wrapped = tree_map(lambda each: Far(each) if isinstance(each, torch.Tensor) else each, result)
        return return_and_correct_aliasing(operation, args, kwargs, wrapped)
