"""A model as a checkpoint holds it, read without torch, which takes seconds to import."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeVar

import numpy as np

Value = TypeVar("Value")
OWN = "own"  # the `model` of a user's class
TORCHSCRIPT = "torchscript"  # among the graphs of a user's policy. It is a program, so it is only ever copied out


class Blob(NamedTuple):
    """A tensor's bytes."""

    dtype: str  # as torch names it; NumPy lacks some
    shape: tuple[int, ...]
    data: bytes

    @staticmethod
    def of(values: np.ndarray | bytes) -> Blob:
        array = np.frombuffer(values, np.uint8) if isinstance(values, bytes) else values
        return Blob(array.dtype.name, array.shape, array.tobytes())

    @property
    def array(self) -> np.ndarray:
        return np.frombuffer(self.data, self.dtype).reshape(self.shape)


Blobs = dict[str, Blob]


class Stored(NamedTuple):
    """A policy's network or its critic, whoever wrote it. It holds no code."""

    model: str  # a built-in network's name, or `OWN`
    observation: int | list[str]
    heads: list[str]
    settings: dict[str, Any]  # a built-in network's arguments; or a user's `class`, and the `checks` of its graphs
    weights: Blobs
    graphs: dict[str, bytes]  # as an `OnnxEvaluator` takes them


def digest(tensors: Blobs, header: Mapping[str, Any] | None = None) -> str:
    """The SHA-256 of some tensors, and of their file's header if its format covers that."""
    found = hashlib.sha256()
    for name in sorted(tensors):
        found.update(name.encode())
        found.update(tensors[name].data)
    if header and header["format"] > 1:
        forms = {name: [f"torch.{each.dtype}", *each.shape] for name, each in tensors.items()}
        found.update(json.dumps([header, forms], sort_keys=True).encode())
    return found.hexdigest()


def prefixed(prefix: str, named: Mapping[str, Value]) -> dict[str, Value]:
    return {prefix + name: each for name, each in named.items()}


def under(prefix: str, named: Mapping[str, Value]) -> dict[str, Value]:
    return {name.removeprefix(prefix): each for name, each in named.items() if name.startswith(prefix)}


def without(prefixes: str | tuple[str, ...], named: Mapping[str, Value]) -> dict[str, Value]:
    return {name: each for name, each in named.items() if not name.startswith(prefixes)}
