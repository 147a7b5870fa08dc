"""Whatever picks a move. `load_agent` turns a name into one."""

from .base import Agent
from .legal import check_move, legal_moves
from .loading import load_agent
from .outside import BotError

__all__ = ["Agent", "BotError", "check_move", "legal_moves", "load_agent"]
