"""The agents that the page may choose from. Only the command line adds to them."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Self

import numpy as np

from ..agents.base import MoveAgent
from ..agents.loading import seated
from ..arena.reviewing.judge import advisor_of

BUILT_IN = ("best@expert", "best", "best@normal", "heuristic", "best@easy", "random")  # the strongest first


class Lineup:
    """Loads each agent when it is first wanted, and closes them all at the end."""

    def __init__(self, given: Sequence[str] = (), seed: int | None = None) -> None:
        self.names = list(dict.fromkeys([*BUILT_IN, *(name.strip() for name in given)]))
        self._given = [name.strip() for name in given]
        self._rng = np.random.default_rng(None if seed is None else [seed, 1])  # apart from the decks' stream
        self._loaded: dict[str, MoveAgent] = {}
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def agent(self, name: str) -> MoveAgent:
        """One of `names`, or another name from the command line."""
        if (name := name.strip()) not in self._loaded:
            agent = self._loaded[name] = seated(name, self._stack)
            agent.seed(int(self._rng.integers(2**63)))
            if "torch" in sys.modules:
                sys.modules["torch"].set_num_threads(1)  # one position at a time: more threads only spin
        return self._loaded[name]

    def key_of(self, agent: MoveAgent) -> str | int:
        """For a save: a built-in name, or a place on the command line. It is never a command."""
        name = next(name for name, loaded in self._loaded.items() if loaded is agent)
        return name if name in BUILT_IN else self._given.index(name)

    def by_key(self, key: str | int) -> MoveAgent:
        return self.agent(self._given[key] if isinstance(key, int) else BUILT_IN[BUILT_IN.index(key)])

    def advisor(self, name: str) -> MoveAgent:
        """The one agent behind hints and reviews."""
        return advisor_of(self.agent(name))
