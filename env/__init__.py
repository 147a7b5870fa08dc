"""The game: rules, environments and observations. Nothing here imports torch."""

import sys
from functools import partial, partialmethod
from types import ModuleType

import pettingzoo

from . import aec
from .aec import ShuangshengEnv
from .batch import BatchEnv, Step
from .moves import IllegalMove
from .observation import observation_layout, observation_parts
from .rules import Rules
from .setups import Setup
from .views.reader import encode
from .worlds.named import World, sample_hands

__all__ = [
    "BatchEnv",
    "IllegalMove",
    "Rules",
    "Setup",
    "Step",
    "World",
    "encode",
    "env",
    "observation_layout",
    "observation_parts",
    "sample_hands",
    "shuangsheng_v0",
    "shuangsheng_v1",
]

env = ShuangshengEnv


def _numbered(number: int) -> ModuleType:
    """PettingZoo's form of an environment: a module in which the observation is already chosen."""
    name = f"{__name__}.shuangsheng_v{number}"
    module = sys.modules[name] = ModuleType(name, aec.__doc__)
    metadata = {**ShuangshengEnv.metadata, "name": f"shuangsheng_v{number}"}
    start = partialmethod(ShuangshengEnv.__init__, observation=number)
    raw_env = type("raw_env", (ShuangshengEnv,), {"__module__": name, "__init__": start, "metadata": metadata})
    vars(module).update(
        env=raw_env,
        raw_env=raw_env,
        observation_layout=partial(observation_layout, observation=number),
        observation_parts=partial(observation_parts, observation=number),
    )
    if f"shuangsheng-v{number}" not in pettingzoo.aec_registry:
        pettingzoo.register("aec", f"shuangsheng-v{number}", entry_point=raw_env)
    return module


shuangsheng_v0, shuangsheng_v1 = _numbered(0), _numbered(1)
