"""`shuangsheng_v0` with observation 1, which also holds the whole history of the deal. Nothing else differs."""

from typing import Any

import numpy as np

from .aec import TableEnv
from .match import MAX_DEALS
from .observation import encoding
from .rules import RulesLike

__all__ = ["env", "observation_layout", "observation_parts", "raw_env"]


class raw_env(TableEnv):
    observation_version = 1
    metadata = {**TableEnv.metadata, "name": "shuangsheng_v1"}


def observation_layout() -> list[dict[str, Any]]:
    """Each part of the observation, in order: its `name`, `group`, `offset`, `shape`, `scale` and `meaning`."""
    return encoding(1).layout.describe()


def observation_parts(observation: np.ndarray) -> dict[str, np.ndarray]:
    """The named parts of one observation, or of a batch of them."""
    return encoding(1).layout.parts(observation)


def env(
    rules: RulesLike = "app", episode: str = "deal", render_mode: str | None = None, max_deals: int = MAX_DEALS
) -> raw_env:
    """Make the environment. `rules` is a preset's name, a `Rules` or a TOML file; `episode` is "deal" or "match"."""
    return raw_env(rules, episode, render_mode, max_deals)
