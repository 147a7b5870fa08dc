"""Shuangsheng: environments, training and bots for the card game 双升 (Tractor)."""

import importlib
import os

import gymnasium

__version__ = "0.2.0"
__all__ = ["__version__"]

# ONNX Runtime reports its use to its maker unless this is set before it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

if "Shuangsheng-v0" not in gymnasium.registry:
    for _number in (0, 1):
        gymnasium.register(
            f"Shuangsheng-v{_number}",
            "shuangsheng.agents.one_seat:OneSeatEnv",
            kwargs={"observation": _number},
            order_enforce=False,  # it checks its own calls, and Gymnasium's wrappers would hide `action_masks`
            disable_env_checker=True,
        )
    # The number picks an observation and outdates nothing, so Gymnasium must not rank them.
    gymnasium.spec("Shuangsheng-v1").version = None


def __getattr__(name: str) -> object:
    """Makes `shuangsheng.training` and its like work after a plain `import shuangsheng`."""
    if name not in ("agents", "arena", "env", "export", "training"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return importlib.import_module(f".{name}", __name__)
