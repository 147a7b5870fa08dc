"""Whatever picks a move. `load_agent` turns a name into one."""

from .base import Agent, BotError
from .loading import load_agent
from .rulebook import check_move, legal_moves

__all__ = ["Agent", "BotError", "check_move", "legal_moves", "load_agent"]
