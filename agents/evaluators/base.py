"""What an agent asks of a network, whether that is compiled, a PyTorch model or an ONNX file."""

from __future__ import annotations

from typing import Protocol

import numpy as np

from ...env.deals import Deals
from ...env.observation import Encoding
from ...env.sights import bit_rows, has_choice, take

MASKED = -1e9  # the logit of an action that a network rules out; finite, so that an empty mask gives no NaN
SCORES = np.array([-5, -4, -3, -2, -1, 1, 2, 3, 4, 5])  # of an outcome; the two ends take in all beyond them
SHOWN_TRUST = 0.99  # of a belief in a shown card, which a dealer may have buried


class Heads(Protocol):
    def beliefs(self, observations: np.ndarray) -> np.ndarray:
        """`[n, 4, 54]`: the chance of each place for one unseen copy of a card; all 0 if there is none."""

    def prospects(self, deals: Deals) -> np.ndarray:
        """The chance of each of `SCORES` for the seat to act. The deals' hidden cards are guessed ones."""


class Network(Protocol):
    @property
    def encoding(self) -> Encoding: ...

    @property
    def heads(self) -> Heads | None: ...

    def numpy_logits(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        """`float32[n, 55]`."""


def considered(logits: np.ndarray, masks: np.ndarray) -> np.ndarray:
    """The allowed actions that a network has not ruled out, as ours does rash throws; all, if it left none."""
    kept = (masks != 0) & (logits != MASKED)
    return np.where(kept.any(axis=1, keepdims=True), kept, masks != 0)


def action_scores(network: Network, sights: np.ndarray) -> np.ndarray:
    """The logits, `float64[n, 55]`, with -inf where an action is not `considered`. Forced ones need no network."""
    scores = np.where(bit_rows(sights["allowed"]), 0.0, -np.inf)
    if len(open_rows := np.flatnonzero(has_choice(sights))):
        inputs = network.encoding.observe(take(sights, open_rows))
        logits = np.nan_to_num(network.numpy_logits(*inputs))
        scores[open_rows] += np.where(considered(logits, inputs[1]), logits, -np.inf)
    return scores
