"""Whatever picks a move. `load_agent` turns a name into one."""

from .base import Agent, BotError
from .hints import Hint
from .loading import load_agent
from .reasons import Reason
from .rulebook import check_move, legal_moves

__all__ = ["Agent", "BotError", "Hint", "Reason", "check_move", "legal_moves", "load_agent"]
