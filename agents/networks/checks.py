"""Whether a graph gives what its module gives."""

from functools import cache

import numpy as np

from ...env import BatchEnv
from ...env.rules import PRESETS
from ...env.sights import joined, take

# What another order of float32 sums may change a logit by, as a share of `logit_scale`. Where large terms cancel, the
# shipped policy's logits move by 2e-4.
TOLERANCE = 1e-3


@cache
def trial_deals() -> np.ndarray:
    """256 positions from all over a deal, in a random order."""
    batch, rng, seen = BatchEnv(32, list(PRESETS.values()), seed=0), np.random.default_rng(0), []
    step = batch.reset()
    for number in range(128):
        seen += [take(batch.deals.records, np.arange(32))] * (number % 16 == 0)
        step = batch.step((step.action_mask * (1 + rng.random(step.action_mask.shape))).argmax(axis=1))
    return take(joined(seen), rng.permutation(256))


def logit_scale(logits: np.ndarray) -> np.ndarray:
    """For each row, the size of its best logit, and at least 1."""
    return np.maximum(1, np.abs(logits.max(axis=1, keepdims=True)))


def agreement(logits: np.ndarray, expected: np.ndarray) -> float:
    """The share of positions with the same best action."""
    return float((logits.argmax(axis=1) == expected.argmax(axis=1)).mean())


def same_outputs(found: np.ndarray, expected: np.ndarray) -> bool:
    """Whether they are equal up to rounding, so that only a tie can change an action."""
    margin = TOLERANCE * np.maximum(logit_scale(expected), np.abs(expected))
    return found.shape == expected.shape and bool((np.abs(found - expected) <= margin).all())
