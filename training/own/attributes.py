"""What modules keep outside their `state_dict`: plain attributes, and buffers that are not persistent."""

import io
import json
from collections.abc import Collection, Iterator
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ...agents.networks.model import tensor_bytes
from ...errors import InputError
from .checksums import checksum

TORCHS_OWN = {*vars(nn.Module()), "_flat_weight_refs", "_graphs"}  # and the caches of recurrent layers and models
KEEPABLE = "numbers, arrays, tensors, and lists and dicts of them, or an object with state_dict and load_state_dict"
DTYPES = {str(each): each for each in vars(torch).values() if isinstance(each, torch.dtype)}


class Attributes:
    """Follows those of a module and its submodules. Only what has changed since they were built is kept."""

    def __init__(self, module: nn.Module, label: str, skipped: Collection[str] = ()) -> None:
        self._module, self._label, self._skipped = module, label, skipped
        self._shapes = self._saved_shapes()
        self._far: dict[str, tuple[Tensor, int, str]] = {}  # by path: a tensor off the CPU, its version and checksum
        self._first = {path: (found, type(value)) for path, value, found in self._found()}

    def _saved_shapes(self) -> set[tuple[str, object]]:
        return {(name, getattr(value, "shape", ())) for name, value in self._module.state_dict().items()}

    def _found(self) -> Iterator[tuple[str, Any, str]]:
        root, saved = self._module, self._module.state_dict(keep_vars=True)
        fixed = {*map(id, [*root.modules(), *saved.values(), *(getattr(root, name, root) for name in self._skipped)])}
        values: dict[str, Any] = {path: buffer for path, buffer in root.named_buffers() if path not in saved}
        for prefix, module in root.named_modules():
            values |= {f"{prefix}.{name}".lstrip("."): each for name, each in vars(module).items()}
        for path, value in values.items():
            if path not in self._skipped and path.rpartition(".")[2] not in TORCHS_OWN:
                tensor, version, found = self._far.get(path, (None, None, ""))
                if tensor is None or tensor is not value or version != tensor._version:  # else spare the device a wait
                    found = checksum(value, fixed)
                if isinstance(value, Tensor) and not value.is_cpu:
                    self._far[path] = value, value._version, found
                yield path, value, found

    def packed(self) -> bytes:
        """Empty if nothing has changed. Raises `InputError` at a change that `unpack` could not bring back."""
        for name, _ in sorted(self._saved_shapes() ^ self._shapes):
            raise InputError(f"{self._label} adds or resizes {name} as it trains; make it whole in __init__")
        arrays: list[np.ndarray] = []
        tree = {}
        for path, value, found in self._found():
            first_checksum, first_type = self._first.get(path, (None, None))
            try:
                if found != first_checksum:
                    tree[path] = _in_place(value, arrays) if type(value) is first_type else _plain(value, arrays)
            except TypeError as error:
                lost = f"{self._label} changes {path}, and a saved run cannot keep a {error}"
                raise InputError(f"{lost}; use {KEEPABLE}") from None
        file = io.BytesIO()
        for array in (np.frombuffer(json.dumps(tree).encode(), np.uint8), *arrays) if tree else ():
            np.save(file, array, allow_pickle=False)
        return file.getvalue()


def _in_place(value: Any, arrays: list[np.ndarray]) -> Any:
    """Of an attribute whose like `__init__` makes, so that only its content is needed."""
    if hasattr(value, "load_state_dict"):
        return {"state": _plain(dict(value.state_dict()), arrays)}
    return {"items": _plain(dict(value), arrays)} if isinstance(value, dict) else _plain(value, arrays)


def _plain(value: Any, arrays: list[np.ndarray]) -> Any:
    """As JSON, with its arrays set aside in order."""
    kind = type(value)
    if value is None or kind in (bool, int, float, str):
        return value
    if kind in (list, tuple, dict):
        return {kind.__name__: [_plain(each, arrays) for each in (value.items() if kind is dict else value)]}
    if kind is Tensor:
        arrays.append(tensor_bytes(value))
        return {"tensor": [str(value.dtype), list(value.shape), value.is_cpu]}
    if isinstance(value, np.ndarray | np.generic) and not value.dtype.hasobject:
        arrays.append(np.asarray(value))
        return {"array": isinstance(value, np.generic)}
    raise TypeError(kind.__name__)


def unpack(packed: bytes, module: nn.Module) -> None:
    file, device = io.BytesIO(packed), next(module.parameters()).device

    def built(tree: Any) -> Any:
        match tree:
            case {"list": items}:
                return [*map(built, items)]
            case {"tuple": items}:
                return (*map(built, items),)
            case {"dict": items}:
                return dict(map(built, items))
            case {"tensor": [dtype, shape, is_cpu]}:
                tensor = torch.empty(shape, dtype=DTYPES[dtype])
                tensor_bytes(tensor)[:] = np.load(file)
                return tensor if is_cpu else tensor.to(device)
            case {"array": is_number}:
                return np.load(file)[()] if is_number else np.load(file)
        return tree

    for path, tree in json.loads(np.load(file).tobytes()).items() if packed else ():
        prefix, _, name = path.rpartition(".")
        owner = module.get_submodule(prefix)
        match tree:
            case {"state": state}:
                getattr(owner, name).load_state_dict(built(state))
            case {"items": items}:
                getattr(owner, name).clear()
                getattr(owner, name).update(built(items))
            case _:
                setattr(owner, name, built(tree))
