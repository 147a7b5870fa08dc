"""Whatever picks a move. `load_agent` turns a name into one."""

from .base import Agent, BotError
from .evaluators.base import Evaluator
from .hints import Hint
from .loading import load_agent
from .reason_words import Reason
from .rulebook import check_move, is_trump, legal_moves, sort_cards, trick_winner

__all__ = [
    "Agent",
    "BotError",
    "Evaluator",
    "Hint",
    "Reason",
    "check_move",
    "is_trump",
    "legal_moves",
    "load_agent",
    "sort_cards",
    "trick_winner",
]
