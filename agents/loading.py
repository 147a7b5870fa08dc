"""From a name to an agent, for every command."""

from __future__ import annotations

import math
import os
from pathlib import Path

from ..errors import InputError, quoted, unknown
from .base import Agent, RandomAgent
from .heuristic import HeuristicAgent
from .policy import PolicyAgent

BEST_FILE = "best.safetensors"
SHIPPED = Path(__file__).parent.parent / "checkpoints" / BEST_FILE
NAMES = ("random", "heuristic", "best", "a checkpoint file", "a run folder", "an .onnx file")


def load_agent(name: str | os.PathLike[str]) -> Agent:
    """The agent with a name such as `heuristic`, `best`, `best@0.5` or a path. docs/agents.md lists them all."""
    name = os.fspath(name).strip()
    if name.lower() == "random":
        return RandomAgent()
    if name.lower() == "heuristic":
        return HeuristicAgent()
    source, style = (name, "") if "@" not in name or os.path.exists(name) else name.rsplit("@", 1)
    agent = _load_policy(name, source)
    if source != name:
        agent.temperature = _temperature(style)
    return agent


def checkpoint_path(name: str) -> Path:
    """The file behind `best`, a checkpoint file or a run folder."""
    if name.lower() == "best":
        return SHIPPED
    path = Path(os.path.expanduser(name))
    if name and os.path.isdir(path):
        if not (path / BEST_FILE).is_file():
            raise InputError(f"{path} holds no {BEST_FILE}; give a run folder of `shuangsheng train`, or a file")
        return path / BEST_FILE
    if os.path.isfile(path):
        return path
    if path.suffix or len(path.parts) > 1:
        raise InputError(f"there is no file or run folder {quoted(name)}; check the path")
    raise unknown("agent", name, NAMES)


def _load_policy(name: str, source: str) -> PolicyAgent:
    path = checkpoint_path(source)
    from .checkpoint import load_checkpoint  # imports torch, which other agents do without

    checkpoint = load_checkpoint(path)
    return PolicyAgent(name, checkpoint.checksum, checkpoint.network.numpy_logits, checkpoint.rules)


def _temperature(style: str) -> float:
    try:
        temperature = float(style)
    except ValueError:
        temperature = math.nan
    if not 0 <= temperature < math.inf:
        raise InputError(f"{quoted(style)} after @ is not a temperature; write a number from 0 up, as in best@0.5")
    return temperature
