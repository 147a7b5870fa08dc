"""From a name to an agent, for every command."""

from __future__ import annotations

import math
import os
from pathlib import Path

from ..errors import InputError, quoted, unknown
from .base import Agent, RandomAgent
from .difficulty import LEVELS, at_level, level_name
from .heuristic import HeuristicAgent
from .outside.program import PythonAgent, command_agent
from .policy import PolicyAgent

BEST_FILE = "best.safetensors"
SHIPPED = Path(__file__).parent.parent / "checkpoints" / BEST_FILE
RULE_BOTS = {"random": RandomAgent, "heuristic": HeuristicAgent}
NAMES = (
    *(*RULE_BOTS, "best"),
    *("a checkpoint file", "a run folder", "an .onnx file", "android:DIR", "cmd:COMMAND", "py:module:name"),
)


def load_agent(name: str | os.PathLike[str]) -> Agent:
    """The agent with a name such as `heuristic`, `best`, `best@0.5` or a path. docs/agents.md lists them all."""
    if not isinstance(name, str | os.PathLike):
        raise unknown("agent", name, NAMES)
    name = os.fspath(name).strip()
    if name.lower() in RULE_BOTS:
        return RULE_BOTS[name.lower()]()
    kind, colon, rest = name.partition(":")
    match kind.lower() + colon:
        case "cmd:":
            return command_agent(name, rest)
        case "py:":
            return PythonAgent(name, rest)
        case "android:":
            from .outside.android import AndroidAgent

            folder, level = _styled(rest.strip())
            return AndroidAgent(name, Path(os.path.expanduser(folder)), "hard" if level is None else level_name(level))
    source, style = _styled(name)
    if source.lower() in RULE_BOTS:
        raise InputError(
            f"{source} has no temperature or difficulty; leave out the @, or use a policy, as in best@easy"
        )
    if style is not None and style.strip().lower() in LEVELS:
        return at_level(_load_policy(name, source), style)
    temperature = 0.0 if style is None else _temperature(style)
    agent = _load_policy(name, source)
    agent.temperature = temperature
    return agent


def checkpoint_path(name: str) -> Path:
    """The file behind `best`, a checkpoint file or a run folder."""
    if name.lower() == "best":
        return SHIPPED
    path = Path(os.path.expanduser(name))
    if name and os.path.isdir(path):
        if (path / BEST_FILE).is_file():
            return path / BEST_FILE
        exported = path / "policy.onnx"
        cure = f"give {exported}" if exported.is_file() else "give a run folder of `shuangsheng train`, or a file"
        raise InputError(f"{path} holds no {BEST_FILE}; {cure}")
    if os.path.isfile(path):
        return path
    if " + " in name:
        raise InputError(f"{quoted(name)} is a team, which only `evaluate` takes; name one agent")
    if path.suffix or len(path.parts) > 1:
        raise InputError(f"there is no file or run folder {quoted(name)}; check the path")
    raise unknown("agent", name, NAMES)


def _styled(name: str) -> tuple[str, str | None]:
    """A name, and what follows its last @. A path may have an @ of its own."""
    source, at, style = name.rpartition("@")
    if not at or os.path.exists(os.path.expanduser(name)) or "/" in style or os.sep in style:
        return name, None
    return source, style


def _load_policy(name: str, source: str) -> PolicyAgent:
    path = checkpoint_path(source)
    # Each kind imports a heavy library that the other agents do without.
    if path.suffix.lower() == ".onnx":
        from .models.onnx_file import onnx_agent

        return onnx_agent(name, path)
    if path.suffix.lower() == ".py":
        raise InputError(f'{path} is a program; write "cmd:python {path}", or py:{path}:NAME for a function in it')
    from .models.checkpoint import load_checkpoint

    checkpoint = load_checkpoint(path)
    return PolicyAgent(name, checkpoint.checksum, checkpoint.network.numpy_logits, checkpoint.rules)


def _temperature(style: str) -> float:
    try:
        temperature = float(style)
    except ValueError:
        temperature = math.nan
    if not 0 <= temperature < math.inf:
        cure = f"write a number from 0 up, as in best@0.5, or one of {', '.join(LEVELS)}"
        raise InputError(f"{quoted(style)} after @ is not a temperature or a difficulty; {cure}")
    return temperature
