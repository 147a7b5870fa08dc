"""From a name, or a user's own bot, to an agent that can be seated."""

from __future__ import annotations

import math
import os
import re
from contextlib import ExitStack
from pathlib import Path
from typing import TypeAlias

from ..errors import InputError, quoted, unknown
from .base import Agent, MoveAgent, RandomAgent
from .checkpoints.file import load_checkpoint
from .checkpoints.onnx_agent import onnx_agent
from .checkpoints.playing import checkpoint_agent
from .difficulty import LEVELS, at_skill, skill_of
from .heuristic import HeuristicAgent
from .naming import NAMES, RULE_BOTS, checkpoint_path, parse_name
from .outside.botzone import BotzoneAgent
from .outside.command import read_command
from .outside.program import OutsideAgent, PythonAgent
from .own_bot import Choose, OwnBot
from .policy import PolicyAgent
from .search.expert import MAX_WORLDS, WORLDS, Expert
from .seating import BySeat

AgentLike: TypeAlias = Agent | Choose | str | os.PathLike[str]
EXPERT = re.compile(r"expert\s*(?:[:：](.*))?", re.IGNORECASE)


def agent_of(given: AgentLike, stack: ExitStack) -> MoveAgent:
    """Whatever Python callers may give as an agent. The stack closes one that is loaded here, and no other."""
    if isinstance(given, MoveAgent):
        return given
    if isinstance(given, type):
        raise InputError(f"{given.__name__} is a class; give an agent of it, as in {given.__name__}()")
    if isinstance(given, Agent) or callable(given):
        return OwnBot(given)
    return stack.enter_context(load_agent(given))


def seated(given: AgentLike, stack: ExitStack) -> MoveAgent:
    """The same, fit to play several seats of a deal."""
    agent = agent_of(given, stack)
    return stack.enter_context(BySeat(agent)) if agent.remembers else agent


def load_agent(name: str | os.PathLike[str]) -> MoveAgent:
    """The agent with a name of docs/reference/agents.md, such as `heuristic`, `best`, `best@0.5` or a path."""
    if not isinstance(name, str | os.PathLike):
        raise unknown("agent", name, NAMES)
    name = os.fspath(name).strip()
    kind, source, style = parse_name(name)
    if kind in RULE_BOTS and style is not None:
        raise InputError(f"{kind} has no temperature or difficulty; leave out the @, or use a policy, as in best@easy")
    match kind:
        case "random":
            return RandomAgent()
        case "heuristic":
            return HeuristicAgent()
        case "cmd":
            return OutsideAgent(name, *read_command(name, source))
        case "botzone":
            return BotzoneAgent(name, *read_command(name, source))
        case "py":
            return PythonAgent(name, source)
        case "android":
            from .outside.android import AndroidAgent

            return AndroidAgent(name, Path(os.path.expanduser(source)), "hard" if style is None else style)
    if style is not None and (skill := skill_of(style)) is not None:
        return at_skill(_load_policy(name, kind, source), skill)
    if style is not None and (search := EXPERT.fullmatch(style.strip())):
        worlds = WORLDS if search[1] is None else _worlds(search[1].strip())
        return Expert(_load_policy(name, kind, source), worlds)
    temperature = 0.0 if style is None else _temperature(style)
    agent = _load_policy(name, kind, source)
    agent.temperature = temperature
    return agent


def _load_policy(name: str, kind: str, source: str) -> PolicyAgent:
    path = checkpoint_path(source)
    if path.suffix.lower() == ".py":
        raise InputError(f'{path} is a program; write "cmd:python {path}", or py:{path}:NAME for a function in it')
    return onnx_agent(name, path) if kind == "onnx" else checkpoint_agent(name, load_checkpoint(path))


def _worlds(text: str) -> int:
    if not (text.isdecimal() and len(text) < 10 and 1 <= int(text) <= MAX_WORLDS):
        raise InputError(f"{quoted(text)} is not a number of worlds; write 1 to {MAX_WORLDS}, as in best@expert:64")
    return int(text)


def _temperature(style: str) -> float:
    try:
        temperature = float(style)
    except ValueError:
        temperature = math.nan
    if not 0 <= temperature < math.inf:
        cure = f"write a number from 0 up, as in best@0.5, or one of {', '.join(LEVELS)}, expert, skill:N"
        raise InputError(f"{quoted(style)} after @ is not a temperature or a difficulty; {cure}")
    return temperature
