"""The agents that the page may choose from. A request never adds to them."""

from collections.abc import Sequence
from contextlib import ExitStack

import numpy as np

from ..agents.base import MoveAgent
from ..agents.loading import seated
from ..agents.naming import parse_name
from .session import Bots

BUILT_IN = ("best@expert", "best", "best@normal", "heuristic", "best@easy", "random")  # the strongest first


def runs_code(name: str) -> bool:
    """Whether an agent is a program, which only a command line may name."""
    return parse_name(name).kind in ("cmd", "py", "botzone", "android")


class Lineup(ExitStack):
    """Loads each agent when it is first wanted, and closes them all at the end."""

    def __init__(self, seed: int | None = None) -> None:
        super().__init__()
        self.names = list(BUILT_IN)  # the menu, which gains each agent that is seated
        self._rng = np.random.default_rng(None if seed is None else [seed, 1])  # apart from the decks' stream
        self._loaded: dict[str, MoveAgent] = {}

    def agent(self, name: str) -> MoveAgent:
        if (name := name.strip()) not in self._loaded:
            agent = self._loaded[name] = seated(name, self)
            agent.seed(int(self._rng.integers(2**63)))
        return self._loaded[name]

    def bots(self, names: Sequence[str]) -> Bots:
        """The partner and the opponents with these two names."""
        bots = Bots(*map(self.agent, names))
        self.names = list(dict.fromkeys(self.names + bots.names))
        return bots
