"""Agents that score the allowed actions from an observation: the PyTorch policy, and an ONNX file."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from ..env.deals import take
from ..env.observation.observe_v0 import observe
from ..env.rules import Rules
from .base import Agent, bit_rows

Logits = Callable[[np.ndarray, np.ndarray], np.ndarray]  # observations and masks to float32[n, 55]


class PolicyAgent(Agent):
    """Picks the likeliest action, or samples at a temperature above 0."""

    def __init__(self, name: str, version: str, logits: Logits, trained_rules: Sequence[Rules] = ()) -> None:
        super().__init__(name, version, trained_rules)
        self.logits = logits
        self.temperature = 0.0

    def scores(self, sights: np.ndarray) -> np.ndarray:
        """The logits, `float64[n, 55]`, with -inf where an action is not allowed. A forced action needs no network."""
        allowed = sights["allowed"]
        scores = np.where(bit_rows(allowed), 0.0, -np.inf)
        if len(open_rows := np.flatnonzero(allowed & (allowed - 1))):
            scores[open_rows] += np.nan_to_num(self.logits(*observe(take(sights, open_rows))))
        return scores

    def actions(self, sights: np.ndarray) -> np.ndarray:
        scores = self.scores(sights)
        if self.temperature:
            scores += self.temperature * self.rng.gumbel(size=scores.shape)
        return scores.argmax(axis=1)
