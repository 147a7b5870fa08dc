"""The game: rules, environments and observations. Nothing here imports torch."""

import pettingzoo

from . import shuangsheng_v0
from .batch import BatchEnv, Step
from .moves import IllegalMove
from .rules import Rules
from .setups import Setup
from .view_reader import encode

__all__ = ["BatchEnv", "IllegalMove", "Rules", "Setup", "Step", "encode", "shuangsheng_v0"]

if "shuangsheng-v0" not in pettingzoo.aec_registry:
    pettingzoo.register("aec", "shuangsheng-v0", entry_point=shuangsheng_v0.env)
