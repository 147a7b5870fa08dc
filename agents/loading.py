"""From a name, or a user's own bot, to an agent that can be seated."""

import os
import re
from contextlib import ExitStack, suppress
from math import inf
from pathlib import Path
from typing import TypeAlias

from ..errors import InputError, quoted, unknown
from .base import Agent, MoveAgent, RandomAgent
from .checkpoints.file import load_checkpoint
from .checkpoints.onnx_agent import onnx_agent
from .checkpoints.playing import checkpoint_agent
from .difficulty import LEVELS, SkillAgent, skill_of
from .heuristic import HeuristicAgent
from .naming import NAMES, RULE_BOTS, checkpoint_path, parse_name
from .outside.botzone import BotzoneAgent
from .outside.command import read_command
from .outside.program import OutsideAgent, PythonAgent
from .own_bot import Choose, OwnBot
from .policy import PolicyAgent
from .search.expert import MAX_WORLDS, Expert
from .search.playouts import WORLDS
from .seating import BySeat

AgentLike: TypeAlias = Agent | Choose | str | os.PathLike[str]


def agent_of(given: AgentLike, stack: ExitStack) -> MoveAgent:
    """Turn whatever Python callers may give into an agent. The stack closes it only if it is loaded here."""
    if isinstance(given, MoveAgent):
        return given
    if isinstance(given, type):
        raise InputError(f"{given.__name__} is a class; give an agent of it, as in {given.__name__}()")
    if isinstance(given, Agent) or callable(given):
        return OwnBot(given)
    return stack.enter_context(load_agent(given))


def seated(given: AgentLike, stack: ExitStack) -> MoveAgent:
    """`agent_of`, for an agent that will play several seats of one deal."""
    agent = agent_of(given, stack)
    return stack.enter_context(BySeat(agent)) if agent.remembers else agent


def load_agent(name: str | os.PathLike[str]) -> MoveAgent:
    """Load an agent by its name.

    Args:
        name: A name of docs/reference/agents.md, such as `heuristic`, `best`, `best@expert` or a checkpoint's path.

    Returns:
        An `Agent`. Close it, or use it in a `with` statement, to end any process that it starts.

    Raises:
        InputError: The name is unknown, or its file cannot be used.
    """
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
    path = checkpoint_path(source)
    if path.suffix.lower() == ".py":
        raise InputError(f'{path} is a program; write "cmd:python {path}", or py:{path}:NAME for a function in it')
    policy = onnx_agent(name, path) if kind == "onnx" else checkpoint_agent(name, load_checkpoint(path))
    return policy if style is None else _in_style(policy, style)


def _in_style(policy: PolicyAgent, style: str) -> MoveAgent:
    """The policy at the difficulty, with the search or at the temperature that follows its name's @."""
    if (skill := skill_of(style)) is not None:
        return SkillAgent(policy, skill)
    if search := re.fullmatch(r"(?i)expert\s*(?:[:：]\s*(.*))?", style.strip()):
        worlds = str(WORLDS) if search[1] is None else search[1]
        if not (re.fullmatch(r"\d{1,9}", worlds) and 1 <= int(worlds) <= MAX_WORLDS):
            raise InputError(
                f"{quoted(worlds)} is not a number of worlds; write 1 to {MAX_WORLDS}, as in best@expert:64"
            )
        return Expert(policy, int(worlds))
    with suppress(ValueError):
        policy.temperature = float(style)
        if 0 <= policy.temperature < inf:
            return policy
    cure = f"write a number from 0 up, as in best@0.5, or one of {', '.join(LEVELS)}, expert, skill:N"
    raise InputError(f"{quoted(style)} after @ is not a temperature or a difficulty; {cure}")
