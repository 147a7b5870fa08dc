"""Agents that score the allowed actions from an observation: a PyTorch model, or an ONNX file."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol, Self

import numpy as np

from ..env.observation import Encoding
from ..env.rules import Rules
from ..env.sights import bit_rows, has_choice, take
from .base import ActionAgent

MASKED = -1e9  # the logit of an action that a network rules out; finite, so that an empty mask gives no NaN


class Network(Protocol):
    @property
    def encoding(self) -> Encoding: ...

    def numpy_logits(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        """`float32[n, 55]`."""


def considered(logits: np.ndarray, masks: np.ndarray) -> np.ndarray:
    """The allowed actions that a network has not ruled out, as ours does rash throws; all, if it left none."""
    kept = (masks != 0) & (logits != MASKED)
    return np.where(kept.any(axis=1, keepdims=True), kept, masks != 0)


class PolicyAgent(ActionAgent):
    """Picks the likeliest action, or samples at a temperature above 0."""

    def __init__(self, name: str, version: str, network: Network, trained_rules: Sequence[Rules] = ()) -> None:
        super().__init__(name, version, trained_rules)
        self.network = network
        self.temperature = 0.0

    @property
    def policy(self) -> Self:
        return self

    def scores(self, sights: np.ndarray) -> np.ndarray:
        """The logits, `float64[n, 55]`, with -inf where an action is not `considered`. Forced ones need no network."""
        scores = np.where(bit_rows(sights["allowed"]), 0.0, -np.inf)
        if len(open_rows := np.flatnonzero(has_choice(sights))):
            inputs = self.network.encoding.observe(take(sights, open_rows))
            logits = np.nan_to_num(self.network.numpy_logits(*inputs))
            scores[open_rows] += np.where(considered(logits, inputs[1]), logits, -np.inf)
        return scores

    def actions(self, sights: np.ndarray) -> np.ndarray:
        scores = self.scores(sights)
        if self.temperature:
            scores += self.temperature * self.rng.gumbel(size=scores.shape)
        return scores.argmax(axis=1)
