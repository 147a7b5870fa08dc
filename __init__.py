"""Shuangsheng: environments, training and bots for the card game 双升 (Tractor)."""

import gymnasium

__version__ = "0.1.0"
__all__ = ["__version__"]

if "Shuangsheng-v0" not in gymnasium.registry:
    # It checks its own calls. Gymnasium's wrappers would hide `action_masks`.
    gymnasium.register(
        "Shuangsheng-v0", "shuangsheng.agents.one_seat:OneSeatEnv", order_enforce=False, disable_env_checker=True
    )
