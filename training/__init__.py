"""Self-play training: `train` runs it, and an `Algorithm` of one's own can extend `PPO` or take its place."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .algorithms.base import Algorithm
    from .algorithms.ppo import PPO
    from .api import Run, train
    from .rollout import Rollout

__all__ = ["PPO", "Algorithm", "Rollout", "Run", "train"]

_MODULES = {
    "PPO": ".algorithms.ppo",
    "Algorithm": ".algorithms.base",
    "Rollout": ".rollout",
    "Run": ".api",
    "train": ".api",
}


def __getattr__(name: str) -> Any:
    """Imported on first use, so that `train --help` and a typo in a config need not wait for torch."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_MODULES[name], __name__), name)
