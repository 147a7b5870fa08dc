"""The three bases of agents: for views, for whole moves and for actions.

Inside the package, agents are handed *sights* (`env/engine/state.py`), which hold no hidden card.
"""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np

from ..env.names import Move, Slots, whole_number
from ..env.rules import OPTIONS, Rules, in_short
from ..env.sights import bit_rows, finished_moves
from ..env.views.offer import Offer
from ..env.views.reader import sight_of
from ..errors import InputError
from .hints import Hint, hints_of
from .search.appraisal import Candidate, by_figures
from .search.playouts import guess_worlds

MAX_HINTS = 1000


class RulesWarning(UserWarning):
    """A policy is playing under other rules than it was trained for."""


class BotError(InputError):
    """Somebody's bot gave no legal move. The message has its name, the reason and the view."""


class Agent:
    """A player for any seat of any number of deals. Subclass it and write `choose`, or get one from `load_agent`.

    An agent is a context manager, which calls `close` at the end.

    Args:
        name: The name that results show. The default is the class's `name`, or else the name of the class.
        version: A version or checksum that results carry. The default is the class's `version`, which is empty.
        trained_rules: The rules that the agent was trained under. Playing under others gives one warning. By default
            there are none, and no warning.
    """

    # A subclass need not call `__init__`.
    name = ""
    version = ""  # a version or checksum, so that a result says what played
    trained_rules: tuple[Rules, ...] = ()

    def __init__(self, name: str = "", version: str = "", trained_rules: Sequence[Rules] = ()) -> None:
        self.name = name or self.name or type(self).__name__
        self.version = version or self.version
        self.trained_rules = tuple(trained_rules or self.trained_rules)

    def choose(self, view: Mapping[str, Any]) -> list[str]:
        """Make a move.

        Args:
            view: All that the seat knows, as in docs/reference/protocol.md.

        Returns:
            The names of the whole move's cards. A pass is `[]`.

        Raises:
            InputError: The view is malformed or impossible.
        """
        raise InputError(f"{type(self).__name__} has no choose(self, view); write one that returns a list of cards")

    def hints(self, view: Mapping[str, Any], count: int = 3) -> list[Hint]:
        """Suggest some moves, with reasons.

        Args:
            view: All that the seat knows, as in docs/reference/protocol.md.
            count: The most hints to give, from 0 to 1,000. The default is 3.

        Returns:
            The move that `choose` makes, and then others, best first. There may be fewer than `count`.

        Raises:
            InputError: The view is malformed or impossible.
        """
        sight = sight_of(view)
        move = Offer.in_view(view, sight).checked(sight, self.choose(view))
        return hints_of(sight, [Candidate(move)], guess_worlds)[: _hint_count(count)]

    @cached_property
    def rng(self) -> np.random.Generator:
        """The agent's random generator, which `seed` restarts. It begins as if seeded with 0."""
        return np.random.default_rng(0)

    def seed(self, seed: int | Sequence[int] | None) -> None:
        """Restart the agent's random numbers.

        Args:
            seed: A whole number or several. With None, the numbers differ on every run.
        """
        if isinstance(self.rng, np.random.Generator):  # else a subclass has its own use for the name
            self.rng = np.random.default_rng(seed)

    def close(self) -> None:
        """End any process that the agent started."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _hint_count(count: int) -> int:
    return whole_number(count, "count", 0, MAX_HINTS)


class MoveAgent(Agent):
    """An agent that answers an array of sights with whole moves.

    The package seats only this kind. Callers read the attributes below, and never test an agent's class.
    """

    batch = 500  # how many decks it takes to play at full speed
    outside = False  # it runs in a process of its own, which may fail
    remembers = False  # it may keep what it is shown, so each seat needs a twin of it
    follows_deals = False  # it holds a process for each deal until `close`, so it is best given one at a time
    replaced = 0  # how many of its moves were illegal, and were replaced by the nearest legal one
    _warned = False

    def moves(self, sights: np.ndarray) -> np.ndarray:
        """The whole move, `int64[n, 2]` as in a `CARDS` field, in each sight. The sights stay as they are."""
        raise NotImplementedError

    def next_moves(self, sights: np.ndarray) -> list[Move]:
        """The moves that the agent would make next. Its random numbers stay as they are."""
        rng_state = self.rng.bit_generator.state
        moves = self.moves(sights).tolist()
        self.rng.bit_generator.state = rng_state
        return list(map(tuple, moves))

    def _read(self, view: Mapping[str, Any]) -> tuple[np.ndarray, Offer]:
        sight = sight_of(view)
        self.expect_rules(Rules.in_view(view))
        return sight, Offer.in_view(view, sight)

    def choose(self, view: Mapping[str, Any]) -> list[str]:
        sight, offer = self._read(view)
        move = offer.choice(sight, tuple(self.moves(sight)[0].tolist()), self.other_moves)
        return Slots(sight[0]["table"]).names(move)

    def hints(self, view: Mapping[str, Any], count: int = 3) -> list[Hint]:
        sight, offer = self._read(view)
        options = self.options(sight, max(1, _hint_count(count)))
        first = offer.choice(sight, options[0].move, self.other_moves)
        accepted = {each.move: each for each in options if offer.accepts(each.move)}
        options = [accepted.pop(first, Candidate(first)), *by_figures(accepted.values())]
        return hints_of(sight, options, self.guesses)[:count]

    def hints_at(self, sights: np.ndarray, count: int) -> list[Hint]:
        """Advice for the sights of `options`, ranked by its figures alone. The reasons are those of the first sight."""
        return hints_of(sights[:1], by_figures(self.options(sights, count)), self.guesses)

    def options(self, sights: np.ndarray, count: int) -> list[Candidate]:
        """Up to `count` moves for an array of one sight. The first is the one that the agent would make next.

        A seat that does not know who deals has a sight for each dealer. A move's figures are then the mean over these,
        and the first move is one that the agent would make in some of them.
        """
        return [Candidate(self.next_moves(sights)[0])]

    def guesses(self, sight: np.ndarray, count: int) -> np.ndarray:
        """Guess the hidden cards `count` times for an array of one sight, by the agent's belief if it has one."""
        return guess_worlds(sight, count)

    @property
    def by_action(self) -> ActionAgent | None:
        """The agent, if it can be asked for one action at a time."""
        return None

    def other_moves(self, sight: np.ndarray) -> Iterable[Move]:
        """What the agent would do if a host refused its move, best first."""
        return ()

    def twin(self) -> MoveAgent:
        """The same player, sharing no memory of play with this one."""
        return self

    def forget(self) -> None:
        """Drop all memory of play, before cards that it has seen come up again."""

    def supervise(self, move_seconds: float, show_stderr: bool) -> None:
        """Set how an outside agent's process is watched."""

    def expect_rules(self, rules: Rules) -> None:
        """Warn, once, if the agent never met one of the options' values in training."""
        if not self.trained_rules or self._warned:
            return
        if any(all(getattr(rules, name) != getattr(each, name) for each in self.trained_rules) for name in OPTIONS):
            self._warned = True
            trained = in_short(self.trained_rules)
            message = f"{self.name} was trained under {trained}, not {rules}; it plays, but perhaps less well"
            warnings.warn(message, RulesWarning, stacklevel=2)


class ActionAgent(MoveAgent):
    """An agent that builds each move one card at a time."""

    def actions(self, sights: np.ndarray) -> np.ndarray:
        """The next action, `int64[n]`, in each sight."""
        raise NotImplementedError

    def moves(self, sights: np.ndarray) -> np.ndarray:
        return finished_moves(sights, lambda unfinished, _: self.actions(unfinished))

    @property
    def by_action(self) -> Self:
        return self


def random_actions(masks: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """One of each row's allowed actions, all equally likely."""
    return ((1 + rng.random(masks.shape, np.float32)) * masks).argmax(axis=1)


class RandomAgent(ActionAgent):
    """Picks each card evenly among those allowed."""

    def __init__(self) -> None:
        super().__init__("random", "1")

    def actions(self, sights: np.ndarray) -> np.ndarray:
        return random_actions(bit_rows(sights["allowed"]), self.rng)
