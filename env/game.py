"""One deal, in card names: what the AEC environment, replays and the browser table are built on."""

from collections.abc import Mapping, Sequence
from copy import copy
from typing import Any, Self

import numpy as np

from ..errors import InputError
from .deals import Deals
from .engine.cards import CARD_NAMES
from .engine.queries import last_multiplier
from .engine.state import ACTIONS, DONE, DRAWN, NONE, OVER
from .moves import check_action, checked_move
from .names import Slots, action_number
from .observation import ObservationLike, encoding, state_encoding
from .rules import Rules, RulesLike
from .setups import Setup, pack
from .sights import is_drawing
from .views.reader import sight_of
from .views.writer import view_of
from .worlds.named import World, packed

PHASES = ("bid", "bury", "play", "over")
_ONLY_ROW = np.zeros(1, np.int64)
_AS_ARRAY = [np.array([action], np.int64) for action in range(ACTIONS)]


class Game:
    """A deal in progress, hidden cards included. `env.game` and `Record.replay` give one."""

    _setup: Setup | None

    def __init__(self, rules: RulesLike, setup: Setup) -> None:
        """The game asks for every card, and for a bid whenever a seat has one."""
        self.rules, self._setup = Rules.load(rules), setup
        self._hold(Deals([self.rules], pack([setup]), skip_forced=False))

    @classmethod
    def at(cls, view: Mapping[str, Any], world: World) -> Self:
        """The deal that goes on from a view, under its rules, with the hidden cards of one of its worlds."""
        game, sight = object.__new__(cls), sight_of(view)
        game.rules, game._setup = Rules.in_view(view), None
        game._hold(Deals.in_worlds(sight, packed(sight, [world]), skip_forced=False))
        return game

    @property
    def setup(self) -> Setup:
        """How the deal started. Raises `ValueError` for a deal that started from a view."""
        if self._setup is None:
            raise InputError("a deal that started from a view has no deck to record; start it with reset()")
        return self._setup

    def _hold(self, deals: Deals) -> None:
        self._deals, self._sights = deals, deals.now
        self.record, self._now = deals.records[0], self._sights[0]
        self.table = self._now["table"]
        # Every step reads these, and `item` on a view is ten times as fast as a record's field.
        self._seat, self._allowed = self._sights["seat"], self._sights["allowed"]
        self._phase = self._sights["table"]["phase"]

    def __getstate__(self) -> tuple[Rules, Setup | None, Deals]:
        return self.rules, self._setup, copy(self._deals)

    def __setstate__(self, state: tuple[Rules, Setup | None, Deals]) -> None:
        self.rules, self._setup, deals = state
        self._hold(deals)

    @property
    def seat(self) -> int:
        """The seat to act."""
        return self._seat.item()

    @property
    def phase(self) -> str:
        """One of "bid", "bury", "play" and "over"."""
        return PHASES[self._phase.item()]

    @property
    def over(self) -> bool:
        """Whether the last trick has been played."""
        return self._phase.item() == OVER

    @property
    def dealer(self) -> int | None:
        """The dealer's seat, or None while a first deal has no bid."""
        return None if self.table["dealer"] == NONE else int(self.table["dealer"])

    @property
    def drawing(self) -> bool:
        """Whether this is the bidding before any burial."""
        return bool(is_drawing(self.table))

    @property
    def turn(self) -> int:
        """How many questions have been answered, passes included."""
        return self._deals.turns.item()

    @property
    def dealt(self) -> int:
        """Cards drawn so far."""
        return int(self.table["dealt"])

    @property
    def points(self) -> int:
        """The attackers' points; once the deal is over, with the kitty's."""
        return int(self.table["points"])

    @property
    def kitty_points(self) -> int:
        """What the attackers scored from the kitty, after multiplying."""
        return int(self.table["kitty_points"])

    @property
    def kitty_multiplier(self) -> int:
        """The multiplier that the latest lead sets."""
        return last_multiplier(self._sights)

    @property
    def winner(self) -> int | None:
        """The seat that wins the present trick so far; between tricks, the winner of the last."""
        return int(self.table["winner"]) if self.table["plays"] else None

    @property
    def scores(self) -> list[int]:
        """Each seat's score; zeros until the deal is over."""
        return self._deals.scores(_ONLY_ROW)[0].tolist()

    @property
    def picked(self) -> list[str]:
        """The half-built move of the seat to act."""
        return self.slots.names(self._now["picked"])

    @property
    def allowed(self) -> list[int]:
        """The actions that the seat to act may take."""
        allowed = self._allowed.item()
        return [action for action in range(ACTIONS) if allowed >> action & 1]

    @property
    def slots(self) -> Slots:
        """Translates between card names and actions, under the present trump."""
        return Slots(self.table)

    def hand(self, seat: int) -> list[str]:
        """Returns the names of `seat`'s cards: the side suits and then the trumps, each from low to high."""
        return self.slots.names(self.record["hands"][seat])

    @property
    def kitty(self) -> list[str]:
        """The last 8 cards of the deck at first, none while a seat holds them, and then the buried cards."""
        if self.drawing:
            return [CARD_NAMES[card] for card in self.record["deck"][DRAWN:]]
        return self.slots.names(self.record["buried"])

    def sight(self, seat: int | None = None) -> np.ndarray:
        """Returns what `seat` knows, as a new array of one `SIGHT` record. The default is the seat to act."""
        return self._deals.sight_of(self.seat if seat is None else seat)

    def view(self, seat: int | None = None) -> dict[str, Any]:
        """Returns the view (docs/reference/protocol.md) of `seat`, by default the seat to act.

        The view's `ask` is None when it is not that seat's turn.
        """
        return view_of(self.sight(seat)[0])

    def observe(self, seat: int, observation: ObservationLike = 0) -> dict[str, np.ndarray]:
        """Returns `seat`'s `observation` and `action_mask`, for an observation's number (0 by default) or groups."""
        observations, masks = encoding(observation).observe(self._sights if seat == self.seat else self.sight(seat))
        return {"observation": observations[0], "action_mask": masks[0]}

    def state(self, observation: ObservationLike = 0) -> np.ndarray:
        """Returns the full state, for a critic, with an observation's number (0 by default) or groups."""
        return state_encoding(observation).states(self._deals.records)[0]

    def step(self, action: Any) -> None:
        """Take one action. An illegal one raises `ValueError` and changes nothing."""
        action = action_number(action)
        if not self._allowed.item() >> action & 1:
            check_action(self._now, action)
        self._deals.act(_ONLY_ROW, _AS_ARRAY[action])

    def play(self, cards: Sequence[str]) -> None:
        """Make the whole move `cards`, in place of any half-built one. An empty list passes a bid."""
        self._now["picked"] = checked_move(self._sights, cards)
        self._deals.act(_ONLY_ROW, _AS_ARRAY[DONE])
