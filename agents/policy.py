"""Agents that score the allowed actions from an observation: the PyTorch policy, and an ONNX file."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from ..env.deals import take
from ..env.engine.observe_v0 import observe
from ..env.engine.state import DONE
from ..env.rules import Rules
from .base import Agent

Logits = Callable[[np.ndarray, np.ndarray], np.ndarray]  # observations and masks to float32[n, 55]


class PolicyAgent(Agent):
    """Picks the likeliest action, or samples at a temperature above 0."""

    def __init__(self, name: str, version: str, logits: Logits, trained_rules: Sequence[Rules] = ()) -> None:
        super().__init__(name, version, trained_rules)
        self.logits = logits
        self.temperature = 0.0

    def actions(self, sights: np.ndarray) -> np.ndarray:
        allowed = sights["allowed"]
        actions = np.log2(allowed & -allowed).round().astype(np.int64).clip(0, DONE)
        if len(open_rows := np.flatnonzero(allowed & (allowed - 1))):
            observations, masks = observe(take(sights, open_rows))
            logits = np.nan_to_num(self.logits(observations, masks))
            if self.temperature:
                logits = logits + self.temperature * self.rng.gumbel(size=logits.shape)
            actions[open_rows] = np.where(masks, logits, -np.inf).argmax(axis=1)
        return actions
