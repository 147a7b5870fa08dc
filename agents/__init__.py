"""Whatever picks a move. `load_agent` turns a name into one."""

from .base import Agent
from .loading import load_agent
from .outside.program import BotError
from .rulebook import check_move, legal_moves

__all__ = ["Agent", "BotError", "check_move", "legal_moves", "load_agent"]
