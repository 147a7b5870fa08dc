"""What a network is shown: a list of groups, or the number of such a list."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, TypeAlias

import numpy as np

from ...errors import InputError, quoted, unknown
from ..engine.state import ACTIONS
from ..names import whole_number
from . import encoder, hidden
from .groups import EVERY_GROUP, GROUPS, HIDDEN_GROUPS, NUMBERED, STARTS
from .odds import ODDS

ObservationLike: TypeAlias = int | Sequence[str]


class Encoding:
    """Some groups, laid end to end in an array of bytes. It writes these groups, and computes no others."""

    def __init__(self, names: tuple[str, ...]) -> None:
        self.name: int | list[str] = NUMBERED.index(names) if names in NUMBERED else list(names)  # as files have it
        self.groups = {name: EVERY_GROUP[name] for name in names}
        self.dtype: Any = np.dtype([field for name in names for field in EVERY_GROUP[name].fields])
        self.size: int = self.dtype.itemsize
        self._starts = np.full(1, -1, STARTS)
        for name, group in self.groups.items():
            self._starts[name] = self.offset_of(group.parts[0].name)

    def __reduce__(self) -> tuple[Any, ...]:
        return _encoding, (tuple(self.groups),)

    def write(self, sights: np.ndarray, observations: np.ndarray, masks: np.ndarray) -> None:
        """Fill a row of `observations` and of `masks` for each sight."""
        encoder.write(sights, observations, masks, self._starts, np.empty(1, ODDS))

    def observe(self, sights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The observations and action masks of an array of sights."""
        observations, masks = np.empty((len(sights), self.size), np.uint8), np.empty((len(sights), ACTIONS), np.int8)
        self.write(sights, observations, masks)
        return observations, masks

    def states(self, deals: np.ndarray, into: np.ndarray | None = None) -> np.ndarray:
        """The observations of an array of deals, with the hidden groups filled in."""
        states = np.empty((len(deals), self.size), np.uint8) if into is None else into
        self.write(deals["now"], states, np.empty((len(deals), ACTIONS), np.int8))
        hidden.write(deals, states, self._starts, np.empty((4, 2), np.int64))
        return states

    def offset_of(self, name: str) -> int:
        """Where a part starts in the flat observation."""
        return self.dtype.fields[name][1]

    def span(self, name: str) -> slice:
        """Where a part lies in the flat observation."""
        return slice(start := self.offset_of(name), start + self.dtype[name].itemsize)

    def rows(self, *groups: str) -> tuple[np.ndarray, np.ndarray]:
        """Where each row of some groups starts in the flat observation, and what a network multiplies it by."""
        starts: list[int] = []
        scales: list[float] = []
        for group in groups:
            for part in self.groups[group].parts:
                starts += range(self.size)[self.span(part.name)][:: self.groups[group].width]
                scales += [1 / part.scale] * part.rows
        return np.array(starts), np.array(scales, np.float32)

    def parts(self, observation: np.ndarray) -> dict[str, np.ndarray]:
        """The named parts of one observation, or of a batch of them."""
        if (shape := np.shape(observation))[-1:] != (self.size,):
            raise InputError(f"an observation is an array of {self.size} values, not one of shape {shape}")
        named = np.ascontiguousarray(observation, np.uint8).view(self.dtype)[..., 0]
        return {name: named[name] for name in self.dtype.names}

    def describe(self) -> list[dict[str, Any]]:
        """Every part's name, group, offset, shape, scale and meaning."""
        return [
            {
                "name": name,
                "group": group,
                "offset": self.offset_of(name),
                "shape": list(self.dtype[name].shape),
                "scale": scale,
                "meaning": meaning,
            }
            for group in self.groups
            for name, _, scale, meaning in self.groups[group].parts
        ]


@cache
def _encoding(names: tuple[str, ...]) -> Encoding:
    return Encoding(names)


def encoding(observation: object) -> Encoding:
    """The encoding for a policy, which may see no hidden group."""
    return _encoding(_names(observation, GROUPS))


def state_encoding(observation: object) -> Encoding:
    """The encoding for a critic. With no hidden group, it is the environment's `state()` for that observation."""
    names = _names(observation)
    return _encoding(names if HIDDEN_GROUPS.keys() & names else (*names, "hands", "seat"))


def observation_layout(observation: ObservationLike = 0) -> list[dict[str, Any]]:
    """Describe an observation's parts.

    Args:
        observation: An observation's number, or a list of groups, which may be hidden ones. The default is 0.

    Returns:
        A dict for each part, in order, with its `name`, `group`, `offset`, `shape`, `scale` and `meaning`.
    """
    return _encoding(_names(observation)).describe()


def observation_parts(values: np.ndarray, observation: ObservationLike = 0) -> dict[str, np.ndarray]:
    """Name the values of one observation, or of a batch of them.

    Args:
        values: An array whose last axis is the observation.
        observation: The number or the list of groups that `values` was made with. The default is 0.

    Returns:
        Each part's `uint8` values by its name, in the shape that `observation_layout` gives, after any batch axes.

    Raises:
        ValueError: The last axis is not of that observation's size.
    """
    return _encoding(_names(observation)).parts(values)


def _names(observation: object, allowed: Iterable[str] = EVERY_GROUP) -> tuple[str, ...]:
    if isinstance(observation, int | np.integer):
        return NUMBERED[whole_number(observation, "observation", 0, len(NUMBERED) - 1)]
    if not isinstance(observation, list | tuple) or not observation:
        raise InputError(
            f'observation is {quoted(observation)}; give 0, 1, 2 or a list of groups, as in ["cards", "bids"]'
        )
    for name in observation:
        if name not in list(allowed):
            raise unknown("observation group", name, allowed)
        if observation.count(name) > 1:
            raise InputError(f"observation has the group {name} twice; name it once")
    return tuple(observation)
