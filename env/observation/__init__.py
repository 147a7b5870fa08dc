"""What a network is shown of a sight. Others know an encoding by its number, and look it up here."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..engine.state import ACTIONS
from ..names import whole_number
from . import layout_v0, layout_v1, observe_v0, observe_v1
from .layout import Layout


class Encoding(NamedTuple):
    version: int
    layout: Layout
    write: Callable[[np.ndarray, np.ndarray, np.ndarray], None]  # fills observations and masks from sights

    def observe(self, sights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The observations and action masks of an array of sights."""
        observations = np.empty((len(sights), self.layout.size), np.uint8)
        masks = np.empty((len(sights), ACTIONS), np.int8)
        self.write(sights, observations, masks)
        return observations, masks

    def __reduce__(self) -> tuple[Callable[[int], "Encoding"], tuple[int]]:
        return encoding, (self.version,)


ENCODINGS = (Encoding(0, layout_v0.LAYOUT, observe_v0.write), Encoding(1, layout_v1.LAYOUT, observe_v1.write))
LATEST = len(ENCODINGS) - 1


def encoding(version: object) -> Encoding:
    return ENCODINGS[whole_number(version, "observation", 0, LATEST)]
