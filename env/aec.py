"""双升 (Tractor) as a PettingZoo AEC environment. docs/reference/environment.md is the full manual.

| | |
| --- | --- |
| agents | `player_0` to `player_3`; 0 and 2 are one team |
| actions | `Discrete(55)`: 0 to 53 add one card to the move, 54 is `DONE`. An agent often acts many times in a row |
| observation | `{"observation": uint8[size], "action_mask": int8[55]}`; `observation_parts` names the values |
| rewards | at the end only. A deal: each seat's score. A match: +1 or -1, and 0 if it is cut off at `max_deals` |
| illegal action | raises `ValueError` with the reason, and changes nothing |
"""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import logger, spaces
from pettingzoo import AECEnv
from pettingzoo.utils.env import AECIterable

from ..errors import InputError, quoted, unknown
from .batch import EPISODES
from .engine.state import ACTIONS
from .game import Game
from .match import MAX_DEALS, Match
from .names import generator, whole_number
from .observation import ObservationLike, encoding, state_encoding
from .rules import Rules, RulesLike
from .setups import Setup
from .worlds.named import sample_hands

AGENTS = [f"player_{seat}" for seat in range(4)]
SETUP_OPTIONS = Setup.__match_args__
RESET_OPTIONS = (*SETUP_OPTIONS, "view", "world")
NOT_RESET = "the environment has no deal yet; call reset() first"


def _seat_of(agent: str) -> int:
    if agent not in AGENTS:
        raise unknown("agent", agent, AGENTS)
    return AGENTS.index(agent)


def _checked_options(options: Any) -> Mapping[str, Any]:
    if options is None:
        return {}
    if not isinstance(options, Mapping):
        raise InputError(f"options must be a dict with any of {', '.join(RESET_OPTIONS)}, not {quoted(options)}")
    for name in options:
        # Wrappers may pass options of their own, as PettingZoo's api_test passes "options", so this only warns.
        if name not in (*RESET_OPTIONS, "options"):
            warnings.warn(f"reset ignores an {unknown('option', name, RESET_OPTIONS)}", stacklevel=3)
    return options


class ShuangshengEnv(AECEnv):
    """The PettingZoo environment, which `shuangsheng_v1.env()` and `shuangsheng.env.env()` make.

    It checks its own actions and call order, so it needs none of PettingZoo's wrappers.

    Args:
        rules: A preset's name, a `Rules` or a TOML file. The default is "app".
        episode: "deal" (the default) or "match".
        render_mode: None (the default), "ansi", "human" or "rgb_array".
        max_deals: A match is truncated after this many deals. The default is 200.
        observation: An observation's number, or a list of groups. The default is 0, and 1 in `shuangsheng_v1`.
    """

    metadata: dict[str, Any] = {
        "name": "shuangsheng",
        "render_modes": ["ansi", "human", "rgb_array"],
        "render_fps": 2,
        "is_parallelizable": False,
    }

    def __init__(
        self,
        rules: RulesLike = "app",
        episode: str = "deal",
        render_mode: str | None = None,
        max_deals: int = MAX_DEALS,
        observation: ObservationLike = 0,
    ) -> None:
        super().__init__()
        if episode not in EPISODES:
            raise unknown("episode", episode, EPISODES)
        if render_mode is not None and render_mode not in self.metadata["render_modes"]:
            raise unknown("render_mode", render_mode, self.metadata["render_modes"])
        self.rules, self.episode, self.render_mode = Rules.load(rules), episode, render_mode
        self.max_deals = whole_number(max_deals, "max_deals", 1, 2**31)
        self.possible_agents = list(AGENTS)
        self.action_spaces = {agent: spaces.Discrete(ACTIONS) for agent in AGENTS}
        self._encoding = encoding(observation)
        size = self._encoding.size
        self.observation_spaces: dict[str, Any] = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 255, (size,), np.uint8), action_mask=spaces.Box(0, 1, (ACTIONS,), np.int8)
            )
            for agent in AGENTS
        }
        self.state_space = spaces.Box(0, 255, (state_encoding(observation).size,), np.uint8)
        self.match: Match | None = None
        self.agents: list[str] = []
        self.agent_selection = AGENTS[0]
        self._game: Game | None = None
        self._rng = np.random.default_rng()

    @property
    def game(self) -> Game:
        """The deal being played, hidden cards included. Raises `ValueError` before the first `reset`."""
        if self._game is None:
            raise InputError(NOT_RESET)
        return self._game

    def observation_space(self, agent: str) -> spaces.Space:
        """Returns the space of `agent`'s observations: a dict of `observation` and `action_mask`."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space:
        """Returns the space of `agent`'s actions, `Discrete(55)`."""
        return self.action_spaces[agent]

    def action_name(self, action: int) -> str:
        """Returns what `action` means under the present trump, such as "S10" or "DONE"."""
        return self.game.slots.action_name(action)

    def action_for(self, name: str) -> int:
        """Returns the action that `name`, a card or "DONE", has under the present trump."""
        return self.game.slots.action_for(name)

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start an episode.

        Args:
            seed: Seeds the decks. With None (the default), their random numbers go on.
            options: Fixes any of `deck`, `level`, `first`, `dealer` and `attackers_level`, as in `Setup`. In their
                place, `view` and perhaps `world` give a position to go on from. The default is None.

        Raises:
            ValueError: An option's value is wrong. Nothing has changed.
        """
        rng, fixed = self._rng if seed is None else generator(seed), _checked_options(options)
        start = self._at_view if "view" in fixed or "world" in fixed else self._dealt
        self._game, self._rng = start(fixed, rng), rng
        self.agents = list(AGENTS)
        self.agent_selection = AGENTS[self._game.seat]
        self.rewards = dict.fromkeys(AGENTS, 0)
        self._cumulative_rewards = dict.fromkeys(AGENTS, 0)
        self.terminations = dict.fromkeys(AGENTS, False)
        self.truncations = dict.fromkeys(AGENTS, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in AGENTS}
        if self.render_mode == "human":
            self.render()

    def _dealt(self, fixed: Mapping[str, Any], rng: np.random.Generator) -> Game:
        if self.episode == "deal":
            return Game(self.rules, Setup.shuffled(rng, fixed))
        setup = Setup.shuffled(rng, {**fixed, "level": fixed.get("level") or "2"})
        self.match = Match.starting_with(self.rules, setup)
        return Game(self.rules, self.match.dealt_from(setup))

    def _at_view(self, fixed: Mapping[str, Any], rng: np.random.Generator) -> Game:
        if self.episode != "deal" or "view" not in fixed or fixed.keys() & SETUP_OPTIONS:
            raise InputError('to start from a position, use episode="deal" and give only a view, and perhaps a world')
        return Game.at(fixed["view"], fixed.get("world") or sample_hands(fixed["view"], 1, int(rng.integers(2**63)))[0])

    def observe(self, agent: str) -> dict[str, np.ndarray]:
        """Returns `agent`'s `observation` and `action_mask`, as new arrays. The mask is all 0 out of turn."""
        return self.game.observe(_seat_of(agent), self._encoding.name)

    def view(self, agent: str | None = None) -> dict[str, Any]:
        """Show the position as one seat sees it, without any half-built move.

        Args:
            agent: The seat's agent. The default, None, is the one to act.

        Returns:
            A view, as in docs/reference/protocol.md.
        """
        return self.game.view(None if agent is None else _seat_of(agent))

    def agent_iter(self, max_iter: int = 2**63) -> AECIterable:
        """Returns an iterator of the agent to act, until the episode ends or `max_iter` (2**63) steps are made."""
        if self._game is None:
            raise InputError(NOT_RESET)
        return super().agent_iter(max_iter)

    def last(self, observe: bool = True) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """Returns the observation, reward, termination, truncation and info of the agent to act.

        Args:
            observe: If false, the observation is None. The default is true.
        """
        if not self.agents:
            raise InputError(
                NOT_RESET if self._game is None else "the deal is over, and every agent has left; call reset()"
            )
        return super().last(observe)

    def state(self) -> np.ndarray:
        """Returns the full state, for a critic: the observation, all hands, the kitty and the seat to act."""
        return self.game.state(self._encoding.name)

    def step(self, action: Any) -> None:
        """Take one action for the agent to act.

        Args:
            action: A number from 0 to 54, or None for an agent whose episode has ended.

        Raises:
            IllegalMove: The mask forbids the action. Nothing has changed.
        """
        game = self.game
        if not self.agents:
            raise InputError("the episode is over; call reset()")
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        game.step(action)
        self._move_on(game)

    def play(self, cards: Sequence[str]) -> None:
        """Make a whole move for the agent to act, in place of any half-built one.

        Args:
            cards: The cards' names. An empty list passes a bid.

        Raises:
            IllegalMove: The rules forbid the move. Nothing has changed.
        """
        self.game.play(cards)
        self._move_on(self.game)

    def _move_on(self, game: Game) -> None:
        if self.render_mode == "human" and not game.picked:
            self.render()
        if game.over:
            self._end_deal(game)
        self.agent_selection = AGENTS[self.game.seat]

    def _end_deal(self, game: Game) -> None:
        rewards, ended = game.scores, self.terminations
        if (match := self.match) is not None:
            match.record_table(game.table)
            if match.goes_on(self.max_deals):
                self._game = Game(self.rules, match.next_setup(self._rng))
                return
            rewards, ended = match.rewards(), self.truncations if match.winner is None else self.terminations
        ended.update(dict.fromkeys(AGENTS, True))
        self.rewards = dict(zip(AGENTS, rewards, strict=True))
        self._accumulate_rewards()

    def render(self) -> str | np.ndarray | None:
        """Returns the deal with every hand: text for "ansi", or a picture for "rgb_array". "human" prints the text."""
        if self.render_mode is None:
            logger.warn("render() does nothing, since the environment was made with no render_mode")
            return None
        if self.render_mode == "rgb_array":
            from .render.picture import deal_picture

            return deal_picture(self.game, self.match)
        from .render.text import deal_text

        text = deal_text(self.game, self.match)
        if self.render_mode == "ansi":
            return text
        print(text)
        return None

    def close(self) -> None:
        """Does nothing, since the environment holds nothing open."""
