"""The game for OpenSpiel. Importing this registers `python_shuangsheng`; it needs the `openspiel` extra."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pyspiel

from ..errors import InputError
from .game import Game
from .observation import encoding
from .rules import Rules
from .setups import PACK, Setup, score_limit
from .terms import ACTIONS, CARD_NAMES, MAX_DECISIONS, RANK_NAMES
from .worlds.named import World, sample_hands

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
    provides_information_state_tensor=False,
    provides_observation_string=True,
    provides_observation_tensor=True,
    parameter_specification={"rules": "app", "observation": 1},
)


class ShuangshengGame(pyspiel.Game):
    """One deal as an OpenSpiel game. `pyspiel.load_game("python_shuangsheng", params)` makes one.

    Args:
        params: `rules`, a preset's name or a TOML file ("app" by default), and `observation`, the number of the
            observation tensor (1 by default).
    """

    def __init__(self, params: Mapping[str, Any]) -> None:
        self.rules, self.encoding = Rules.load(params["rules"]), encoding(params["observation"])
        limit = score_limit(self.rules)
        info = pyspiel.GameInfo(ACTIONS, len(CARD_NAMES), 4, -limit, limit, 0.0, MAX_DECISIONS)
        super().__init__(GAME_TYPE, info, params)

    def __reduce__(self) -> tuple[Any, ...]:
        """OpenSpiel's own pickle leaves out a game's Python attributes."""
        return ShuangshengGame, (self.get_parameters(),)

    def new_initial_state(self) -> "State":
        """Returns a state in which chance has drawn nothing yet."""
        return State(self)

    def state_at(self, view: Mapping[str, Any], world: World, picked: Sequence[str] = ()) -> "State":
        """Start at a position.

        Args:
            view: The position, as a view of the protocol.
            world: One of the worlds that `sample_hands` gives for the view.
            picked: The cards of a half-built move. The default is none.

        Returns:
            A state whose `history()`, like each seat's memory, starts at the position.
        """
        state = State(self)
        deal = state.deal = Game.at(view, world)
        for card in picked:
            deal.step(deal.slots.action_for(card))
        return state

    def max_chance_nodes_in_history(self) -> int:
        """Returns 110: the level, the seat that draws first, and the cards."""
        return 2 + len(PACK)

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> "Observer":
        """Returns one seat's observer, of information states if `iig_obs_type` asks for perfect recall.

        Raises:
            InputError: There are `params`, or the type is not that of one seat's public and private information.
        """
        kind = iig_obs_type
        if params or (kind and not (kind.public_info and kind.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER)):
            raise InputError(
                "python_shuangsheng observes as one seat does; ask for public and single-player information"
            )
        return Observer(None if kind and kind.perfect_recall else self.encoding.size)


class State(pyspiel.State):
    """Chance picks the level, the seat that draws first, and the deck card by card. Then `deal` is played."""

    def __init__(self, game: ShuangshengGame) -> None:
        super().__init__(game)
        self.drawn: list[int] = []
        self.deal: Any = None
        self.memories = [""] * 4  # each seat's own draws and actions, in order, which its view leaves out

    def current_player(self) -> int:
        if not self.deal:
            return pyspiel.PlayerId.CHANCE
        return pyspiel.PlayerId.TERMINAL if self.deal.over else self.deal.seat

    def is_terminal(self) -> bool:
        return bool(self.deal and self.deal.over)

    def returns(self) -> list[float]:
        return [*map(float, self.deal.scores if self.deal else [0] * 4)]

    def chance_outcomes(self) -> list[tuple[int, float]]:
        left = ([1] * len(RANK_NAMES), [1] * 4, [2] * len(CARD_NAMES))[min(2, len(self.drawn))]
        for card in self.drawn[2:]:
            left[card] -= 1
        total = sum(left)
        return [(outcome, count / total) for outcome, count in enumerate(left) if count]

    def _legal_actions(self, player: int) -> list[int]:
        return self.deal.allowed

    def _apply_action(self, action: int) -> None:
        if deal := self.deal:
            seat, dealt, note = deal.seat, deal.dealt, deal.slots.action_name(action)
            # What a seat saw at an earlier play follows from its view. For a bid or a burial, that needs a note.
            if deal.phase != "play" and not deal.picked:
                note = f"({deal.table['bids']} bids, hand {' '.join(deal.hand(seat))}) {note}"
            deal.step(action)
            self.memories[seat] += f"{note}, "
            self._note_draws(dealt)
            return
        self.drawn.append(action)
        if len(self.drawn) == 2 + len(PACK):
            (level, first, *deck), self.drawn = self.drawn, []
            setup = Setup(tuple(CARD_NAMES[card] for card in deck), RANK_NAMES[level], first, first if level else None)
            self.deal = Game(self.get_game().rules, setup)
            self._note_draws(0)

    def _note_draws(self, start: int) -> None:
        deal = self.deal
        for index in range(start, deal.dealt):
            self.memories[(deal.table["first"] + index) % 4] += f"drew {CARD_NAMES[deal.record['deck'][index]]}, "

    def _action_to_string(self, player: int, action: int) -> str:
        if player == pyspiel.PlayerId.CHANCE or not self.deal:
            return f"lot {action}"
        return self.deal.slots.action_name(action)

    def information_state_tensor(self, *_: Any, **__: Any) -> None:
        """Raises `InputError`, where OpenSpiel would return an empty list."""
        raise InputError("no tensor of python_shuangsheng has perfect recall; use observation_tensor()")

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> "State":
        """Deal anew the cards that the seat to act cannot see.

        Args:
            player: The seat to act.
            sampler: Gives a random number from 0 to 1.

        Returns:
            A state with the same information state for that seat. The other seats' memories start at this position.
        """
        if player != self.current_player():
            raise InputError(f"only the seat to act can resample, and that is not {player}")
        view = self.deal.view()
        state = self.get_game().state_at(view, sample_hands(view, 1, int(sampler() * 2**53))[0], self.deal.picked)
        state.memories[player] = self.memories[player]
        return state

    def seen_by(self, player: int) -> str:
        """Returns a seat's observation string: its view and its half-built move, as JSON."""
        if not self.deal:
            return f"seat {player}, while {len(self.drawn)} lots are drawn"
        return json.dumps(self.deal.view(player) | {"picked": self.deal.picked * (player == self.deal.seat)})

    def __str__(self) -> str:
        return "\n".join([*map(self.seen_by, range(4)), str(self.deal.kitty if self.deal else self.drawn)])


class Observer:
    """Gives observations, with a tensor of `size`. With no size it gives information states, which are only strings."""

    def __init__(self, size: int | None) -> None:
        self.tensor = np.zeros(size, np.float32) if size else None
        self.dict = {"observation": self.tensor} if size else {}

    def set_from(self, state: State, player: int) -> None:
        if self.tensor is not None:
            deal = state.deal
            self.tensor[:] = deal.observe(player, state.get_game().encoding.name)["observation"] if deal else 0

    def string_from(self, state: State, player: int) -> str:
        return state.seen_by(player) + ("" if self.dict else f"\n{state.memories[player]}")


pyspiel.register_game(GAME_TYPE, ShuangshengGame)
