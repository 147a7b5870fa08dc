"""A user's `Agent` or function of a view, seated in this process."""

from __future__ import annotations

import copy
import io
import json
import pickle
import re
import socket
import subprocess
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from multiprocessing.process import BaseProcess
from types import BuiltinFunctionType, FunctionType
from typing import Any

import numpy as np

from ..env.moves import checked_move
from ..env.views.writer import view_of
from ..errors import InputError
from ..user_code import described
from .base import Agent, BotError, MoveAgent

Choose = Callable[[Mapping[str, Any]], Sequence[str]]
ATOMS = (type, FunctionType, BuiltinFunctionType, re.Pattern, str, bytes, int, float)
CHANNELS = (subprocess.Popen, socket.socket, BaseProcess, threading.Thread)
CURE = "make that part at its first move, or write a __deepcopy__ that makes a new one"


class OwnBot(MoveAgent):
    """A user's bot as a `MoveAgent`. Only its public names are touched, so all others are free for its own use."""

    batch, remembers = 1, True

    def __init__(self, bot: Agent | Choose) -> None:
        self._agent = bot if isinstance(bot, Agent) else Agent(getattr(bot, "__name__", type(bot).__name__))
        self._choose = bot.choose if isinstance(bot, Agent) else bot
        self._bot, self._may_close, agent = bot, True, self._agent
        super().__init__(str(agent.name or type(bot).__name__), str(agent.version), agent.trained_rules)

    def seed(self, seed: int | Sequence[int] | None) -> None:
        # One number, since that is all that `random.seed` takes.
        self._agent.seed(None if seed is None else int(np.random.SeedSequence(seed).generate_state(1)[0]))

    def close(self) -> None:
        if self._may_close:
            self._agent.close()

    def twin(self) -> OwnBot:
        shared = _Uncopyable(self.name, self._bot).found
        try:
            twin = OwnBot(copy.deepcopy(self._bot, dict(shared)))
        except Exception as error:
            raise InputError(f"{self.name} cannot be copied for each seat ({described(error)}); {CURE}") from error
        twin._may_close = not shared and twin._bot is not self._bot  # what it shares is the original's to close
        return twin

    def moves(self, sights: np.ndarray) -> np.ndarray:
        return np.array([self._move(sight) for sight in sights[:, None]], np.int64).reshape(-1, 2)

    def _move(self, sight: np.ndarray) -> tuple[int, int]:
        cards = self._choose(view_of(sight[0]))
        try:
            return checked_move(sight, cards.tolist() if isinstance(cards, np.ndarray) else cards)
        except InputError as error:
            view = json.dumps(view_of(sight[0]), separators=(",", ":"))
            raise BotError(f"{self.name} made an illegal move: {error}; it was given the view {view}") from None


class _Uncopyable(pickle.Pickler):
    """Finds the parts of a bot that its copies must share: a lock, a log file, a runtime's session."""

    def __init__(self, name: str, bot: object) -> None:
        super().__init__(io.BytesIO())
        self._name = name
        self.found: dict[int, object] = {}
        with suppress(pickle.PickleError):  # copying will say why
            self.dump(bot)

    def persistent_id(self, part: Any) -> int | None:
        """Give 0 for a part that the pickler should not look into, and None for one that it should."""
        if part is None or isinstance(part, ATOMS) or hasattr(type(part), "__deepcopy__"):
            return 0
        if isinstance(part, CHANNELS):
            raise InputError(f"{self._name} holds a {type(part).__name__}, which would be told every hand; {CURE}")
        try:
            part.__reduce_ex__(pickle.DEFAULT_PROTOCOL)
        except Exception:
            self.found[id(part)] = part
            return 0
        return None
