"""Shuangsheng: environments, training and bots for the card game 双升 (Tractor)."""

import importlib
import os
import warnings

import gymnasium

__version__ = "0.1.0"
__all__ = ["__version__"]

# ONNX Runtime reports its use to its maker unless this is set before it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

for _name, _entry in (("Shuangsheng-v0", "OneSeatEnv"), ("Shuangsheng-v1", "OneSeatEnvV1")):
    if _name not in gymnasium.registry:
        # It checks its own calls. Gymnasium's wrappers would hide `action_masks`.
        gymnasium.register(
            _name, f"shuangsheng.agents.one_seat:{_entry}", order_enforce=False, disable_env_checker=True
        )
# Gymnasium takes any version but the highest for outdated. Ours are all kept.
warnings.filterwarnings("ignore", ".*Shuangsheng-v0 is out of date", DeprecationWarning)


def __getattr__(name: str) -> object:
    """Makes `shuangsheng.training` and its like work after a plain `import shuangsheng`."""
    if name not in ("agents", "arena", "env", "export", "training"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return importlib.import_module(f".{name}", __name__)
