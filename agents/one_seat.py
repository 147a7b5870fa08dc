"""One seat of the game as a Gymnasium environment, with agents in the other three.

| | |
| --- | --- |
| actions | `Discrete(55)`, as in `env.env`. `action_masks()` and `info["action_mask"]` say which are allowed |
| observation | `uint8[size]`, the `observation` of `env.env` |
| reward | at the end only: the seat's score for a deal, +1 or -1 for a match |
| illegal action | ends the episode with `lowest_reward`, and `info["illegal_action"]` gives the reason |
"""

import copy
from contextlib import ExitStack
from typing import Any, Self

import gymnasium
import numpy as np

from ..env import IllegalMove
from ..env.aec import ShuangshengEnv
from ..env.match import MAX_DEALS
from ..env.names import whole_number
from ..env.observation import ObservationLike
from ..env.rules import RulesLike
from ..env.setups import score_limit
from ..errors import unknown
from .loading import AgentLike, agent_of, seated

__all__ = ["OneSeatEnv"]

ON_ILLEGAL = ("terminate", "random", "raise")


class OneSeatEnv(gymnasium.Env):
    """The game as one learner sees it. `gymnasium.make("shuangsheng:Shuangsheng-v1")` makes one.

    Args:
        partner: The agent opposite the learner: an agent, its name, or a function of a view. The default is "best".
        opponents: The agent in the other two seats, given in the same way. The default is "best".
        rules: A preset's name, a `Rules` or a TOML file. The default is "app".
        episode: "deal" (the default) or "match".
        render_mode: None (the default), "ansi", "human" or "rgb_array".
        max_deals: A match is truncated after this many deals. The default is 200.
        seat: The learner's seat, from 0 (the default) to 3.
        on_illegal: What an action does if the mask forbids it. "terminate" (the default) ends the episode with
            `lowest_reward`. "random" takes a random allowed action instead. "raise" raises `IllegalMove`, and changes
            nothing.
        observation: An observation's number, or a list of groups. The default is the number in the id, or else 0.

    Attributes:
        table: The PettingZoo environment inside.
    """

    metadata = {name: ShuangshengEnv.metadata[name] for name in ("render_modes", "render_fps")}
    _forfeited = False  # an illegal action has ended the episode

    def __init__(
        self,
        partner: AgentLike = "best",
        opponents: AgentLike = "best",
        rules: RulesLike = "app",
        episode: str = "deal",
        render_mode: str | None = None,
        max_deals: int = MAX_DEALS,
        seat: int = 0,
        on_illegal: str = "terminate",
        observation: ObservationLike = 0,
    ) -> None:
        if on_illegal not in ON_ILLEGAL:
            raise unknown("on_illegal", on_illegal, ON_ILLEGAL)
        self.table = table = ShuangshengEnv(rules, episode, render_mode, max_deals, observation)
        self.seat, self.on_illegal, self.render_mode = whole_number(seat, "seat", 0, 3), on_illegal, render_mode
        self._name = name = table.possible_agents[seat]
        self.action_space = table.action_spaces[name]
        self.observation_space = table.observation_spaces[name]["observation"]
        self._given = partner, opponents
        self._load_agents()

    @property
    def lowest_reward(self) -> float:
        """No episode that is played to its end gives less, so an illegal action never pays."""
        table = self.table
        rules = table.game.rules if table.agents else table.rules  # a deal that starts from a view has the view's rules
        return -float(score_limit(rules) if table.episode == "deal" else 1)

    def _load_agents(self) -> None:
        partner, opponents = self._given
        with ExitStack() as stack:
            first = agent_of(partner, stack)
            self._agents = [first, seated(first if opponents == partner else opponents, stack)]
            for agent in self._agents:
                agent.expect_rules(self.table.rules)
            self._loaded = stack.pop_all()  # closes the agents given by name, and the opponents' twins

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.ndarray, dict[str, Any]]:
        """Start an episode, and let the agents play until the learner is to act.

        Args:
            seed: Seeds the decks and the agents. With None (the default), their random numbers go on.
            options: Fixes parts of the deal, as in the PettingZoo environment. The default is None.

        Returns:
            The observation, and an info with the `action_mask`.
        """
        super().reset(seed=seed)
        if seed is not None:
            for index, agent in enumerate(self._agents):
                agent.seed([seed, index])  # reaches a user's bot, which keeps its own random numbers
            # The decks have a stream of their own, so that a seed gives the same ones however they are played.
            seed = int(self.np_random.integers(2**63))
        self.table.reset(seed, options)
        self._forfeited = False
        return self._play_up_to_own_turn()

    def step(self, action: Any) -> tuple[np.ndarray, float, bool, bool, dict[str, Any]]:
        """Take the learner's action, and let the agents play until the learner is to act again.

        Args:
            action: A number from 0 to 54.

        Returns:
            The observation, the reward, terminated, truncated, and an info with the `action_mask`. After an illegal
            action, the info also has the reason as `illegal_action`.

        Raises:
            IllegalMove: The mask forbids the action, and `on_illegal` is "raise".
            ResetNeeded: No episode is under way.
        """
        table, name, refusal = self.table, self._name, {}
        if not table.agents or table.game.over or self._forfeited:
            raise gymnasium.error.ResetNeeded("no episode is under way; call reset()")
        try:
            table.step(action)
        except IllegalMove as error:
            if self.on_illegal == "raise":
                raise
            refusal = {"illegal_action": str(error)}
            if self.on_illegal == "random":
                table.step(self.np_random.choice(table.game.allowed))
            else:
                self._forfeited = True
        observation, info = self._play_up_to_own_turn()
        reward = self.lowest_reward if self._forfeited else float(table.rewards[name])
        return observation, reward, self._forfeited or table.terminations[name], table.truncations[name], info | refusal

    def _play_up_to_own_turn(self) -> tuple[np.ndarray, dict[str, Any]]:
        table = self.table
        while not (game := table.game).over and game.seat != self.seat:
            agent = self._agents[(game.seat - self.seat) % 2]
            # The random numbers stay with the environment, so that copies can share their agents.
            agent.rng = self.np_random
            table.play(game.slots.names(agent.moves(game.sight())[0]))
        seen = self._observe()
        return seen.pop("observation"), seen

    def _observe(self) -> dict[str, np.ndarray]:
        seen = self.table.observe(self._name)
        if self._forfeited:
            seen["action_mask"][:] = 0
        return seen

    def action_masks(self) -> np.ndarray:
        """Returns the allowed actions as `bool[55]`, which sb3-contrib asks for. None is allowed after the end."""
        return self._observe()["action_mask"].view(bool)

    def action_name(self, action: int) -> str:
        """Returns what `action` means under the present trump, such as "S10" or "DONE"."""
        return self.table.action_name(action)

    def action_for(self, name: str) -> int:
        """Returns the action that `name`, a card or "DONE", has under the present trump."""
        return self.table.action_for(name)

    def state(self) -> np.ndarray:
        """Returns the full state, for a critic: the observation, all hands, the kitty and the seat to act."""
        return self.table.state()

    def render(self) -> Any:
        """Returns the deal with every hand: text for "ansi", or a picture for "rgb_array". "human" prints the text."""
        return self.table.render()

    def close(self) -> None:
        """Close the agents that were given by name."""
        self._loaded.close()

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """A copy shares the agents, since a search makes many copies. The original closes the agents."""
        twin = memo[id(self)] = object.__new__(type(self))
        memo.update({id(agent): agent for agent in self._agents})
        vars(twin).update(copy.deepcopy(vars(self) | {"_loaded": ExitStack()}, memo))
        return twin

    def __getstate__(self) -> dict[str, Any]:
        """An agent may hold a process or a runtime, so an agent that was given by name is loaded again by name."""
        return vars(self) | {"_loaded": None, "_agents": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._load_agents()
