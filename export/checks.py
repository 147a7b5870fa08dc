"""Whether an exported file plays as its policy does."""

import numpy as np

from ..errors import InputError

TOLERANCE = 1e-4  # what another order of float32 sums may change a logit by, as a share of `logit_scale`


def logit_scale(logits: np.ndarray) -> np.ndarray:
    """For each row, the size of its best logit, and at least 1."""
    return np.maximum(1, np.abs(logits.max(axis=1, keepdims=True)))


def agreement(logits: np.ndarray, expected: np.ndarray) -> float:
    """The share of positions with the same best action."""
    return float((logits.argmax(axis=1) == expected.argmax(axis=1)).mean())


def same_logits(logits: np.ndarray, expected: np.ndarray) -> bool:
    """Whether all logits are the policy's up to rounding, so that only a tie can change an action."""
    margin = TOLERANCE * np.maximum(logit_scale(expected), np.abs(expected))
    return logits.shape == expected.shape and bool((np.abs(logits - expected) <= margin).all())


def checked_agreement(name: str, logits: np.ndarray, expected: np.ndarray) -> float:
    if not same_logits(logits, expected):
        raise InputError(
            f"{name} does not give the policy's logits, so nothing was written; "
            "upgrade torch, onnxscript and onnxruntime, and export again"
        )
    return agreement(logits, expected)
