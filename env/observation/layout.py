"""Named parts, laid end to end in an array of bytes."""

from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ...errors import InputError

Written: TypeAlias = Any  # in compiled code, one record of a group's dtype


class Part(NamedTuple):
    name: str
    rows: int
    scale: int  # a large but usual value: networks divide by it
    meaning: str


class Group(NamedTuple):
    """One block of rows, all of one width."""

    parts: tuple[Part, ...]
    width: int

    @property
    def fields(self) -> list[tuple[str, type, tuple[int, ...]]]:
        return [(part.name, np.uint8, tuple(n for n in (part.rows, self.width) if n > 1)) for part in self.parts]


class Layout:
    def __init__(self, groups: Mapping[str, Group]) -> None:
        self.groups = groups
        self.dtype = np.dtype([field for group in groups.values() for field in group.fields])
        self.size = self.dtype.itemsize

    def offset_of(self, name: str) -> int:
        """Where a part starts in the flat observation."""
        assert self.dtype.fields is not None
        return self.dtype.fields[name][1]

    def span(self, name: str) -> slice:
        """Where a part lies in the flat observation."""
        return slice(self.offset_of(name), self.offset_of(name) + self.dtype[name].itemsize)

    def group_slice(self, group: str) -> slice:
        """Where a group lies in the flat observation."""
        parts, width = self.groups[group]
        start = self.offset_of(parts[0].name)
        return slice(start, start + width * sum(part.rows for part in parts))

    def starts(self, groups: Mapping[str, Group]) -> np.ndarray:
        """Where each of these groups starts, or -1 if it is left out."""
        return np.array([self.group_slice(name).start if name in self.groups else -1 for name in groups], np.int64)

    def rows(self, *groups: str) -> tuple[np.ndarray, np.ndarray]:
        """Where each row of some groups starts in the flat observation, and what a network multiplies it by."""
        starts = [np.arange(self.size)[self.group_slice(group)][:: self.groups[group][1]] for group in groups]
        return np.concatenate(starts), np.concatenate([self.scales(group) for group in groups]).astype(np.float32)

    def scales(self, group: str) -> list[float]:
        """What a network multiplies each row of a group by."""
        return [1 / part.scale for part in self.groups[group][0] for _ in range(part.rows)]

    def parts(self, observation: np.ndarray) -> dict[str, np.ndarray]:
        """The named parts of one observation, or of a batch of them."""
        if (shape := np.shape(observation))[-1:] != (self.size,):
            raise InputError(f"an observation is an array of {self.size} values, not one of shape {shape}")
        named = np.ascontiguousarray(observation, np.uint8).view(self.dtype)[..., 0]
        return {name: named[name] for name in self.dtype.names or ()}

    def describe(self) -> list[dict[str, Any]]:
        """Every part's name, group, offset, shape, scale and meaning."""
        return [
            {
                "name": part.name,
                "group": group,
                "offset": self.offset_of(part.name),
                "shape": list(self.dtype[part.name].shape),
                "scale": part.scale,
                "meaning": part.meaning,
            }
            for group, (parts, _) in self.groups.items()
            for part in parts
        ]
