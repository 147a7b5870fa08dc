"""The game for OpenSpiel. Importing this registers `python_shuangsheng`; it needs the `openspiel` extra."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pyspiel

from ..errors import InputError
from .game import Game
from .observation import encoding
from .rules import Rules
from .setups import PACK, Setup
from .terms import ACTIONS, CARD_NAMES, MAX_DECISIONS, RANK_NAMES
from .worlds.named import World, sample_hands

MOST_SCORE = 512  # above any deal's, with the largest kitty multiplier and penalties
Kind = pyspiel.GameType
GAME_TYPE = Kind(
    short_name="python_shuangsheng",
    long_name="Shuangsheng (Tractor)",
    dynamics=Kind.Dynamics.SEQUENTIAL,
    chance_mode=Kind.ChanceMode.EXPLICIT_STOCHASTIC,
    information=Kind.Information.IMPERFECT_INFORMATION,
    utility=Kind.Utility.ZERO_SUM,
    reward_model=Kind.RewardModel.TERMINAL,
    max_num_players=4,
    min_num_players=4,
    provides_information_state_string=True,
    provides_information_state_tensor=True,
    provides_observation_string=True,
    provides_observation_tensor=True,
    parameter_specification={"rules": "app", "observation": 1},
)
GAME_INFO = pyspiel.GameInfo(ACTIONS, len(CARD_NAMES), 4, -MOST_SCORE, MOST_SCORE, 0.0, MAX_DECISIONS)


class ShuangshengGame(pyspiel.Game):
    def __init__(self, params: Mapping[str, Any] | None = None) -> None:
        super().__init__(GAME_TYPE, GAME_INFO, params or {})
        self.rules = Rules.load(self.get_parameters()["rules"])
        self.encoding = encoding(self.get_parameters()["observation"])

    def new_initial_state(self) -> State:
        return State(self)

    def state_at(self, view: Mapping[str, Any], world: World, picked: Sequence[str] = ()) -> State:
        """A state at a view's position, in one of its worlds. Its `history()` starts there."""
        state = State(self)
        deal = state.deal = Game.at(view, world)
        for card in picked:
            deal.step(deal.slots.action_for(card))
        return state

    def max_chance_nodes_in_history(self) -> int:
        return 2 + len(PACK)

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> Observer:
        kind = iig_obs_type
        if params or (kind and not (kind.public_info and kind.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER)):
            raise InputError(
                "python_shuangsheng observes as one seat does; ask for public and single-player information"
            )
        return Observer(self.encoding.size)


class State(pyspiel.State):
    """Chance picks the level, the seat that draws first, and the deck card by card. Then `deal` is played."""

    def __init__(self, game: ShuangshengGame) -> None:
        super().__init__(game)
        self.drawn: list[int] = []
        self.deal: Any = None

    def current_player(self) -> int:
        return (
            pyspiel.PlayerId.CHANCE
            if not self.deal
            else pyspiel.PlayerId.TERMINAL
            if self.deal.over
            else self.deal.seat
        )

    def is_terminal(self) -> bool:
        return bool(self.deal and self.deal.over)

    def returns(self) -> list[float]:
        return [*map(float, self.deal.scores if self.deal else [0] * 4)]

    def chance_outcomes(self) -> list[tuple[int, float]]:
        lots = (range(len(RANK_NAMES)), range(4), PACK.tolist())[min(2, len(self.drawn))]
        left = Counter(lots) - Counter(self.drawn[2:])
        return [(outcome, count / left.total()) for outcome, count in left.items()]

    def _legal_actions(self, player: int) -> list[int]:
        return self.deal.allowed

    def _apply_action(self, action: int) -> None:
        if self.deal:
            return self.deal.step(action)
        self.drawn.append(action)
        if len(self.drawn) == 2 + len(PACK):
            (level, first, *deck), self.drawn = self.drawn, []
            setup = Setup(tuple(CARD_NAMES[card] for card in deck), RANK_NAMES[level], first, first if level else None)
            self.deal = Game(self.get_game().rules, setup)

    def _action_to_string(self, player: int, action: int) -> str:
        return (
            f"lot {action}"
            if player == pyspiel.PlayerId.CHANCE or not self.deal
            else self.deal.slots.action_name(action)
        )

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> State:
        """The same position with the cards that the seat to act cannot see dealt anew, by `sample_hands`."""
        if player != self.current_player():
            raise InputError(f"only the seat to act can resample, and that is not {player}")
        view = self.deal.view()
        return self.get_game().state_at(view, sample_hands(view, 1, int(sampler() * 2**53))[0], self.deal.picked)

    def seen_by(self, player: int) -> str:
        if not self.deal:
            return f"seat {player}, while {len(self.drawn)} lots are drawn"
        return json.dumps(self.deal.view(player) | {"picked": self.deal.picked * (player == self.deal.seat)})

    def __str__(self) -> str:
        return "\n".join([*map(self.seen_by, range(4)), str(self.deal.kitty if self.deal else self.drawn)])


class Observer:
    def __init__(self, size: int) -> None:
        self.tensor = np.zeros(size, np.float32)
        self.dict = {"observation": self.tensor}

    def set_from(self, state: State, player: int) -> None:
        self.tensor[:] = state.deal.observe(player, state.get_game().encoding.name)["observation"] if state.deal else 0

    def string_from(self, state: State, player: int) -> str:
        return state.seen_by(player)


pyspiel.register_game(GAME_TYPE, ShuangshengGame)
