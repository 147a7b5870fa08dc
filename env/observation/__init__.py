"""What a network is shown: a list of groups, or the number of such a list."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any, TypeAlias

import numpy as np

from ...errors import InputError, quoted, unknown
from ..engine.state import ACTIONS
from ..names import whole_number
from . import encoder, hidden
from .groups import GROUPS, NUMBERED
from .layout import Layout

ObservationLike: TypeAlias = int | Sequence[str]
EVERY_GROUP = GROUPS | hidden.GROUPS
REST_OF_STATE = ("hands", "seat")


class Encoding(Layout):
    """Writes its groups, and computes no others."""

    def __init__(self, names: tuple[str, ...]) -> None:
        super().__init__({name: EVERY_GROUP[name] for name in names})
        self.name: int | list[str] = NUMBERED.index(names) if names in NUMBERED else list(names)  # as files have it
        self._starts, self._hidden_starts = self.starts(GROUPS), self.starts(hidden.GROUPS)

    def write(self, sights: np.ndarray, observations: np.ndarray, masks: np.ndarray) -> None:
        encoder.write(sights, observations, masks, self._starts, np.zeros(1, encoder.SCRATCH))

    def observe(self, sights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The observations and action masks of an array of sights."""
        observations, masks = np.empty((len(sights), self.size), np.uint8), np.empty((len(sights), ACTIONS), np.int8)
        self.write(sights, observations, masks)
        return observations, masks

    def states(self, deals: np.ndarray, into: np.ndarray | None = None) -> np.ndarray:
        """The same for an array of deals, with the hidden groups filled in."""
        states = np.empty((len(deals), self.size), np.uint8) if into is None else into
        self.write(deals["now"], states, np.empty((len(deals), ACTIONS), np.int8))
        hidden.write(deals, states, self._hidden_starts, np.empty((4, 2), np.int64))
        return states

    def __reduce__(self) -> tuple[Callable[..., "Encoding"], tuple[tuple[str, ...]]]:
        return _encoding, (tuple(self.groups),)


@cache
def _encoding(names: tuple[str, ...]) -> Encoding:
    return Encoding(names)


def encoding(observation: object) -> Encoding:
    """For a policy, which may see no hidden group."""
    return _encoding(_names(observation, GROUPS))


def state_encoding(observation: object) -> Encoding:
    """For a critic. A list with no hidden group stands for the environment's `state()` with that observation."""
    names = _names(observation, EVERY_GROUP)
    return _encoding(names if hidden.GROUPS.keys() & names else names + REST_OF_STATE)


def observation_layout(observation: ObservationLike = 0) -> list[dict[str, Any]]:
    """Each part of the observation, in order: its `name`, `group`, `offset`, `shape`, `scale` and `meaning`."""
    return _encoding(_names(observation, EVERY_GROUP)).describe()


def observation_parts(values: np.ndarray, observation: ObservationLike = 0) -> dict[str, np.ndarray]:
    """The named parts of one observation, or of a batch of them."""
    return _encoding(_names(observation, EVERY_GROUP)).parts(values)


def _names(observation: object, allowed: Iterable[str]) -> tuple[str, ...]:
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
