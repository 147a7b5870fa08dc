"""One seat of the game as a Gymnasium environment, with agents in the other three.

| | |
| --- | --- |
| actions | `Discrete(55)`, as in `env.env`. `action_masks()` and `info["action_mask"]` say which are allowed |
| observation | `uint8[size]`, the `observation` of `env.env` |
| reward | at the end only: the seat's score for a deal, +1 or -1 for a match |
| illegal action | a random allowed action is taken in its place, and `info["illegal_action"]` gives the reason |
"""

from __future__ import annotations

import copy
from contextlib import ExitStack
from typing import Any

import gymnasium
import numpy as np

from ..env import IllegalMove
from ..env.aec import TableEnv
from ..env.match import MAX_DEALS
from ..env.names import whole_number
from ..env.observation import ObservationLike
from ..env.rules import RulesLike
from ..errors import unknown
from .loading import AgentLike, agent_of, seated

__all__ = ["OneSeatEnv"]

ILLEGAL_ANSWERS = ("random", "raise")


class OneSeatEnv(gymnasium.Env):
    """`partner` and `opponents` are agents, their names, or functions of a view. With `on_illegal="raise"`, an
    illegal action raises `ValueError` and changes nothing. The others are as in `env.env`.
    """

    metadata = {name: TableEnv.metadata[name] for name in ("render_modes", "render_fps")}

    def __init__(
        self,
        partner: AgentLike = "best",
        opponents: AgentLike = "best",
        rules: RulesLike = "app",
        episode: str = "deal",
        render_mode: str | None = None,
        max_deals: int = MAX_DEALS,
        seat: int = 0,
        on_illegal: str = "random",
        observation: ObservationLike = 0,
    ) -> None:
        if on_illegal not in ILLEGAL_ANSWERS:
            raise unknown("on_illegal", on_illegal, ILLEGAL_ANSWERS)
        self.table = TableEnv(rules, episode, render_mode, max_deals, observation)
        self.seat, self.on_illegal, self.render_mode = whole_number(seat, "seat", 0, 3), on_illegal, render_mode
        self._name = self.table.possible_agents[self.seat]
        self.action_space = self.table.action_spaces[self._name]
        self.observation_space = self.table.observation_spaces[self._name]["observation"]
        self._given = (partner, opponents)
        self._load_agents()

    def _load_agents(self) -> None:
        partner, opponents = self._given
        with ExitStack() as stack:
            first = agent_of(partner, stack)
            self._agents = [first, seated(first if opponents == partner else opponents, stack)]
            for agent in self._agents:
                agent.expect_rules(self.table.rules)
            self._loaded = stack.pop_all()  # those given by name, and the opponents' twins

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.ndarray, dict[str, Any]]:
        super().reset(seed=seed)
        # The table has a stream of its own, so that a seed gives the same decks however they are played.
        self.table.reset(seed=None if seed is None else int(self.np_random.integers(2**63)), options=options)
        for index, agent in enumerate(self._agents if seed is not None else ()):
            agent.seed([seed or 0, index])  # reaches a user's bot, which keeps its own random numbers
        return self._play_up_to_own_turn()

    def step(self, action: Any) -> tuple[np.ndarray, float, bool, bool, dict[str, Any]]:
        table, refusal = self.table, {}
        if not table.agents or table.game.over:
            raise gymnasium.error.ResetNeeded("no episode is under way; call reset()")
        try:
            table.step(action)
        except IllegalMove as error:
            if self.on_illegal == "raise":
                raise
            refusal = {"illegal_action": str(error)}
            table.step(self.np_random.choice(np.flatnonzero(self.action_masks())))
        observation, info = self._play_up_to_own_turn()
        reward = float(table.rewards[self._name])
        return observation, reward, table.terminations[self._name], table.truncations[self._name], info | refusal

    def _play_up_to_own_turn(self) -> tuple[np.ndarray, dict[str, Any]]:
        table = self.table
        while not (game := table.game).over and game.seat != self.seat:
            agent = self._agents[(game.seat - self.seat) % 2]
            # The random numbers stay with the environment, so that copies can share their agents.
            agent.rng = self.np_random
            table.play(game.slots.names(agent.moves(game.sight())[0]))
        seen = table.observe(self._name)
        return seen["observation"], {"action_mask": seen["action_mask"]}

    def action_masks(self) -> np.ndarray:
        """`bool[55]`: the allowed actions, as sb3-contrib asks for them. All false once the episode is over."""
        return self.table.observe(self._name)["action_mask"].view(np.bool_)

    def action_name(self, action: int) -> str:
        return self.table.action_name(action)

    def action_for(self, name: str) -> int:
        return self.table.action_for(name)

    def state(self) -> np.ndarray:
        """The full state, for a critic."""
        return self.table.state()

    def render(self) -> Any:
        return self.table.render()

    def close(self) -> None:
        """Close the agents that were given by name."""
        self._loaded.close()

    def __deepcopy__(self, memo: dict[int, Any]) -> OneSeatEnv:
        """A copy with the same agents, since search makes many copies. The original closes them."""
        twin = memo[id(self)] = object.__new__(type(self))
        memo.update({id(agent): agent for agent in self._agents})
        twin.__dict__.update(copy.deepcopy({**self.__dict__, "_loaded": ExitStack()}, memo))
        return twin

    def __getstate__(self) -> dict[str, Any]:
        """An agent may hold a process or a runtime, so those given by name are loaded again by name."""
        return {name: value for name, value in self.__dict__.items() if name not in ("_loaded", "_agents")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._load_agents()
