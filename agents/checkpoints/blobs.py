"""Tensors without torch, which takes seconds to import."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple, TypeVar

import numpy as np

Value = TypeVar("Value")


class Blob(NamedTuple):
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


def prefixed(prefix: str, named: Mapping[str, Value]) -> dict[str, Value]:
    return {prefix + name: each for name, each in named.items()}


def under(prefix: str, named: Mapping[str, Value]) -> dict[str, Value]:
    return {name.removeprefix(prefix): each for name, each in named.items() if name.startswith(prefix)}


def without(prefixes: str | tuple[str, ...], named: Mapping[str, Value]) -> dict[str, Value]:
    return {name: each for name, each in named.items() if not name.startswith(prefixes)}
