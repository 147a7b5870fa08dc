"""Shuangsheng: environments, training and bots for the card game 双升 (Tractor)."""

import importlib
import os

import gymnasium

__version__ = "0.1.0"
__all__ = ["__version__"]

# ONNX Runtime reports its use to its maker unless this is set before it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

if "Shuangsheng-v0" not in gymnasium.registry:
    # It checks its own calls. Gymnasium's wrappers would hide `action_masks`.
    gymnasium.register(
        "Shuangsheng-v0", "shuangsheng.agents.one_seat:OneSeatEnv", order_enforce=False, disable_env_checker=True
    )


def __getattr__(name: str) -> object:
    """Makes `shuangsheng.training` and its like work after a plain `import shuangsheng`."""
    if name not in ("agents", "arena", "env", "export", "training"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return importlib.import_module(f".{name}", __name__)
