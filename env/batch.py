"""Many deals stepped in one call."""

import os
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError, unknown
from .deals import Deals
from .match import MAX_DEALS, Match
from .names import generator, whole_number
from .observation import ObservationLike, encoding, state_encoding
from .rules import Rules, RulesLike
from .setups import Setup, pack, shuffled
from .terms import ACTIONS
from .views.reader import sight_of
from .views.writer import view_of
from .worlds.named import World, packed

EPISODES = ("deal", "match")
MAX_BATCH = 1_000_000
MAX_THREADS = 256


class Step(NamedTuple):
    """What `BatchEnv` returns: new arrays, with a row for each deal.

    Attributes:
        observation: `uint8[n, size]`, for the seat to act.
        action_mask: `int8[n, 55]`, with at least two actions allowed.
        seat: `int64[n]`, the seat to act.
        rewards: `float32[n, 4]`, by seat. They are zero unless `done`.
        done: `bool[n]`. An episode has just ended, and the first three arrays already belong to the next one. A match
            that is cut off at `max_deals` is done with zero rewards.
        points: `int64[n]`, the attackers' points. Where a deal has just ended, they are its final points.
    """

    observation: np.ndarray
    action_mask: np.ndarray
    seat: np.ndarray
    rewards: np.ndarray
    done: np.ndarray
    points: np.ndarray


class BatchEnv:
    """Many deals, stepped in one call. It plays forced actions itself, and starts a new episode where one ends.

    Args:
        num_deals: The number of rows, up to 1,000,000.
        rules: A preset's name, a `Rules` or a TOML file, or a list of these, which is dealt out to the rows in turn.
            The default is "app".
        seed: Seeds the decks. The default is None.
        episode: "deal" (the default) or "match".
        max_deals: A match is cut off after this many deals. The default is 200.
        observation: An observation's number, or a list of groups. The default is 0.
        threads: How many threads share each step. The results are the same with any number. The default is 1.
    """

    def __init__(
        self,
        num_deals: int,
        rules: RulesLike | Sequence[RulesLike] = "app",
        seed: int | Sequence[int] | None = None,
        episode: str = "deal",
        max_deals: int = MAX_DEALS,
        observation: ObservationLike = 0,
        threads: int = 1,
    ) -> None:
        if episode not in EPISODES:
            raise unknown("episode", episode, EPISODES)
        self.num_deals = whole_number(num_deals, "num_deals", 1, MAX_BATCH)
        self.episode = episode
        self.max_deals = whole_number(max_deals, "max_deals", 1, 2**31)
        self._encoding = encoding(observation)
        several = rules if isinstance(rules, Sequence) and not isinstance(rules, str) else [rules]
        if not several:
            raise InputError("rules is an empty list; give at least one")
        self._rules = [Rules.load(each) for each in several]
        self._rng = generator(seed)
        self._rows = np.arange(num_deals, dtype=np.int64)
        self._matches: dict[int, Match] = {}
        self._deals: Deals | None = None
        self._position: Deals | None = None  # where every episode starts, if not at a new deal
        self._threads = min(self.num_deals, whole_number(threads, "threads", 1, MAX_THREADS))

    @classmethod
    def from_view(
        cls, view: Mapping[str, Any], worlds: Sequence[World], observation: ObservationLike = 0, threads: int = 1
    ) -> Self:
        """Make a batch in which every episode starts at one position.

        Args:
            view: The position, as in docs/reference/protocol.md. The batch plays under the view's rules.
            worlds: Worlds that `sample_hands` gave for the view.
            observation: An observation's number, or a list of groups. The default is 0.
            threads: How many threads share each step. The default is 1.

        Returns:
            A batch with a row for each world.
        """
        sight = sight_of(view)
        hidden = packed(sight, worlds)
        batch = cls(len(hidden), Rules.in_view(view), observation=observation, threads=threads)
        batch._position = Deals.in_worlds(sight, hidden)
        batch._deals = batch._position.copy(batch._rows)
        return batch

    @property
    def deals(self) -> Deals:
        """The engine's records, hidden cards included. Internal: their layout may change."""
        if self._deals is None:
            raise InputError("the batch has no deals yet; call reset() first")
        return self._deals

    def reset(self, seed: int | None = None, setups: Sequence[Setup] | None = None) -> Step:
        """Start a new episode in every row.

        Args:
            seed: Seeds the decks. With None (the default), their random numbers go on.
            setups: One `Setup` for each row. With None (the default), the deals are random.

        Returns:
            The first `Step`.
        """
        if setups is not None and self._position is not None:
            raise InputError("a batch from a view always starts at that view; leave out setups")
        if setups is not None and not (
            self.episode == "deal"
            and isinstance(setups, Sequence)
            and len(setups) == self.num_deals
            and all(isinstance(setup, Setup) for setup in setups)
        ):
            raise InputError(f'setups needs episode="deal" and one Setup for each of the {self.num_deals} deals')
        if seed is not None:
            self._rng = generator(seed)
        self._matches.clear()
        if self._position is None:
            self._deals = Deals(self._rules, self._next_setups(self._rows) if setups is None else pack(setups))
        else:
            self._deals = self._position.copy(self._rows)
        return self._step(None)

    def step(self, actions: ArrayLike) -> Step:
        """Take one action in each row.

        Args:
            actions: A whole number for each row.

        Returns:
            The next `Step`.

        Raises:
            IllegalMove: A row's mask forbids its action. No deal has changed.
        """
        given = np.asarray(actions)
        if given.shape != (self.num_deals,) or given.dtype.kind not in "iu":
            raise InputError(
                f"actions must be {self.num_deals} whole numbers, not {given.dtype} of shape {given.shape}"
            )
        return self._step(self.deals.checked(self._rows, given))

    def state(self) -> np.ndarray:
        """Returns each row's full state, for a critic: the observation, all hands, the kitty and the seat to act."""
        return state_encoding(self._encoding.name).states(self.deals.records)

    def view(self, row: int) -> dict[str, Any]:
        """Returns the view (docs/reference/protocol.md) of the seat to act in `row`, without any half-built move."""
        return view_of(self.deals.now[whole_number(row, "row", 0, self.num_deals - 1)])

    def _step(self, actions: np.ndarray | None) -> Step:
        deals, count = self.deals, self.num_deals
        if actions is not None:
            self._share(deals.act, self._rows, actions)
        step = Step(
            np.empty((count, self._encoding.size), np.uint8), np.empty((count, ACTIONS), np.int8), *deals.report()
        )
        if len(ended := step.done.nonzero()[0]):
            self._go_on(ended, step)
        self._share(self._encoding.write, deals.now, step.observation, step.action_mask)
        return step

    def _share(self, work: Callable[..., None], *arrays: np.ndarray) -> None:
        """Have each thread do the work on its own rows of the arrays."""
        if self._threads == 1:
            return work(*arrays)
        own, *others = zip(*(np.array_split(array, self._threads) for array in arrays), strict=True)
        jobs = [_helper(os.getpid(), number).submit(work, *parts) for number, parts in enumerate(others)]
        try:
            work(*own)
        finally:
            for job in jobs:
                job.result()

    def _go_on(self, ended: np.ndarray, step: Step) -> None:
        """Start the deals that follow finished ones. In a match, only its last deal is rewarded."""
        deals = self.deals
        for row in ended.tolist() if self.episode == "match" else ():
            match = self._matches[row]
            match.record_table(deals.table[row])
            step.rewards[row], step.done[row] = match.rewards(), not match.goes_on(self.max_deals)
            if step.done[row]:
                del self._matches[row]
        if self._position is None:
            deals.restart(ended, self._next_setups(ended))
        else:
            deals.replace(ended, self._position.copy(ended))
        step.seat[ended] = deals.now["seat"][ended]

    def _next_setups(self, rows: np.ndarray) -> np.ndarray:
        if self.episode == "deal":
            return shuffled(self._rng, len(rows))
        matches = (self._matches.setdefault(row, Match(self._rules[row % len(self._rules)])) for row in rows.tolist())
        return pack([match.next_setup(self._rng) for match in matches])


@cache
def _helper(process: int, number: int) -> ThreadPoolExecutor:
    """Threads do not survive a fork, so each process has its own helpers."""
    return ThreadPoolExecutor(1, f"shuangsheng-{number}")
