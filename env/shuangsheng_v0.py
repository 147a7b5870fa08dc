"""双升 (Tractor) as a PettingZoo AEC environment. docs/reference/environment.md is the full manual.

| | |
| --- | --- |
| agents | `player_0` to `player_3`; 0 and 2 are one team |
| actions | `Discrete(55)`: 0 to 53 add one card to the move, 54 is `DONE`. An agent often acts many times in a row |
| observation | `{"observation": uint8[size], "action_mask": int8[55]}`; `observation_parts` names the values |
| rewards | at the end only. A deal: each seat's score. A match: +1 or -1, and 0 if it is cut off at `max_deals` |
| illegal action | raises `ValueError` with the reason, and changes nothing |

`reset(options=...)` takes `deck`, `level`, `first`, `dealer` and `attackers_level`, each of them optional.
"""

from typing import Any

import numpy as np

from .aec import TableEnv
from .match import MAX_DEALS
from .observation import encoding
from .rules import RulesLike

__all__ = ["env", "observation_layout", "observation_parts", "raw_env"]


class raw_env(TableEnv):
    observation_version = 0
    metadata = {**TableEnv.metadata, "name": "shuangsheng_v0"}


def observation_layout() -> list[dict[str, Any]]:
    """Each part of the observation, in order: its `name`, `group`, `offset`, `shape`, `scale` and `meaning`."""
    return encoding(0).layout.describe()


def observation_parts(observation: np.ndarray) -> dict[str, np.ndarray]:
    """The named parts of one observation, or of a batch of them."""
    return encoding(0).layout.parts(observation)


def env(
    rules: RulesLike = "app", episode: str = "deal", render_mode: str | None = None, max_deals: int = MAX_DEALS
) -> raw_env:
    """Make the environment. `rules` is a preset's name, a `Rules` or a TOML file; `episode` is "deal" or "match"."""
    return raw_env(rules, episode, render_mode, max_deals)
