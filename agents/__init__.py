"""Whatever picks a move. `load_agent` turns a name into one."""

from .base import Agent
from .loading import load_agent

__all__ = ["Agent", "load_agent"]
