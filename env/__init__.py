"""The game: rules, environments and observations. Nothing here imports torch."""

import pettingzoo

from . import shuangsheng_v0, shuangsheng_v1
from .batch import BatchEnv, Step
from .moves import IllegalMove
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
    "sample_hands",
    "shuangsheng_v0",
    "shuangsheng_v1",
]

for _name, _module in (("shuangsheng-v0", shuangsheng_v0), ("shuangsheng-v1", shuangsheng_v1)):
    if _name not in pettingzoo.aec_registry:
        pettingzoo.register("aec", _name, entry_point=_module.env)
