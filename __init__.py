"""Shuangsheng: environments, training and bots for the card game 双升 (Tractor)."""

import gymnasium

__version__ = "0.1.0"
__all__ = ["__version__"]

if "Shuangsheng-v0" not in gymnasium.registry:
    gymnasium.register("Shuangsheng-v0", entry_point="shuangsheng.agents.one_seat:OneSeatEnv")
