"""A user's `Agent` or function of a view, seated in this process."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from ..env.moves import checked_move
from ..env.views import view_of
from ..errors import InputError
from .base import Agent, BotError, MoveAgent

Choose = Callable[[Mapping[str, Any]], Sequence[str]]


class OwnBot(MoveAgent):
    """It touches only the bot's public names, so that all others are free for the bot's own use."""

    batches = False

    def __init__(self, bot: Agent | Choose) -> None:
        self._agent = bot if isinstance(bot, Agent) else Agent(getattr(bot, "__name__", type(bot).__name__))
        self._choose = bot.choose if isinstance(bot, Agent) else bot
        agent = self._agent
        super().__init__(str(agent.name or type(bot).__name__), str(agent.version), agent.trained_rules)

    def seed(self, seed: int | Sequence[int] | None) -> None:
        # One number, since that is all that `random.seed` takes.
        self._agent.seed(None if seed is None else int(np.random.SeedSequence(seed).generate_state(1)[0]))

    def close(self) -> None:
        self._agent.close()

    def moves(self, sights: np.ndarray) -> np.ndarray:
        return np.array([self._move(sight) for sight in sights[:, None]], np.int64).reshape(-1, 2)

    def _move(self, sight: np.ndarray) -> tuple[int, int]:
        cards = self._choose(view_of(sight[0]))
        try:
            return checked_move(sight, cards.tolist() if isinstance(cards, np.ndarray) else cards)
        except InputError as error:
            view = json.dumps(view_of(sight[0]), separators=(",", ":"))
            raise BotError(f"{self.name} made an illegal move: {error}; it was given the view {view}") from None
