"""Many deals stepped in one call."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError, unknown
from .deals import Deals
from .match import MAX_DEALS, Match
from .names import generator, whole_number
from .observation import ObservationLike, encoding, state_encoding
from .rules import Rules, RulesLike
from .setups import Setup, pack, shuffled
from .sights import take
from .terms import ACTIONS
from .views.reader import sight_of
from .views.writer import view_of
from .worlds.named import World, packed

EPISODES = ("deal", "match")
MAX_BATCH = 1_000_000
MAX_THREADS = 256
HEAD_START = 96  # tables that the calling thread is spared, since it alone starts the new deals


class Step(NamedTuple):
    """New arrays, one row a deal. Where `done` is set, the first three already belong to the next episode."""

    observation: np.ndarray  # uint8[n, size], for the seat to act
    action_mask: np.ndarray  # int8[n, 55]
    seat: np.ndarray  # int64[n], the seat to act
    rewards: np.ndarray  # float32[n, 4], by seat; zero unless done
    done: np.ndarray  # bool[n]; a match that is cut off at `max_deals` is done with zero rewards
    points: np.ndarray  # int64[n], the attackers' points; where a deal has just ended, its final points


class BatchEnv:
    """`num_deals` tables. It plays forced actions itself, and starts a new
    episode where one ends. `rules` may be a list, which is dealt out to the tables in turn. `threads` share
    the tables, and change no result.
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
        self._shares = _shares(self.num_deals, whole_number(threads, "threads", 1, MAX_THREADS))

    @classmethod
    def from_view(
        cls, view: Mapping[str, Any], worlds: Sequence[World], observation: ObservationLike = 0, threads: int = 1
    ) -> BatchEnv:
        """A table for each of `sample_hands`' worlds, at the view's position. Every episode starts there."""
        sight = sight_of(view)
        hidden = packed(sight, worlds)
        batch = cls(len(hidden), Rules.in_view(view), observation=observation, threads=threads)
        batch._position = Deals.in_worlds(take(sight, np.zeros(len(hidden), np.int64)), hidden)
        batch._deals = batch._position.copy(batch._rows)
        return batch

    @property
    def deals(self) -> Deals:
        """The engine's records, hidden cards included. Internal: their layout may change."""
        if self._deals is None:
            raise InputError("the batch has no deals yet; call reset() first")
        return self._deals

    def reset(self, seed: int | None = None, setups: Sequence[Setup] | None = None) -> Step:
        """Start every table anew, with random deals or with one chosen `Setup` each."""
        if setups is not None and self._position is not None:
            raise InputError("a batch from a view always starts at that view; leave out setups")
        if setups is not None and not (
            self.episode == "deal"
            and isinstance(setups, Sequence)
            and len(setups) == self.num_deals
            and all(isinstance(setup, Setup) for setup in setups)
        ):
            raise InputError(f'setups needs episode="deal" and one Setup for each of the {self.num_deals} tables')
        if seed is not None:
            self._rng = generator(seed)
        self._matches.clear()
        if self._position is None:
            self._deals = Deals(self._rules, self._next_setups(self._rows) if setups is None else pack(setups))
        else:
            self._deals = self._position.copy(self._rows)
        return self._step(None)

    def step(self, actions: ArrayLike) -> Step:
        """Take one action at each table. If any is illegal, raise `ValueError` and change nothing."""
        return self._step(self._checked(actions))

    def state(self) -> np.ndarray:
        """Each table's full state, all hands included, for a critic."""
        return state_encoding(self._encoding.name).states(self.deals.records)

    def view(self, row: int) -> dict[str, Any]:
        """What the seat to act at one table sees, as in docs/reference/protocol.md, without any half-built move."""
        return view_of(self.deals.now[whole_number(row, "row", 0, self.num_deals - 1)])

    def _checked(self, actions: ArrayLike) -> np.ndarray:
        given = np.asarray(actions)
        if given.shape != (self.num_deals,) or given.dtype.kind not in "iu":
            raise InputError(
                f"actions must be {self.num_deals} whole numbers, not {given.dtype} of shape {given.shape}"
            )
        return self.deals.checked(self._rows, given)

    def _step(self, actions: np.ndarray | None) -> Step:
        deals, count = self.deals, self.num_deals
        step = Step(
            *(np.empty((count, self._encoding.size), np.uint8), np.empty((count, ACTIONS), np.int8)),
            *(np.empty(count, np.int64), np.zeros((count, 4), np.float32)),
            *(np.empty(count, np.bool_), np.empty(count, np.int64)),
        )

        def move(rows: slice) -> None:
            if actions is not None:
                deals.act(self._rows[rows], actions[rows])
            deals.read_standing(rows, step.seat, step.done, step.points)

        def observe(rows: slice) -> None:
            self._encoding.write(deals.now[rows], step.observation[rows], step.action_mask[rows])

        own, *others = self._shares
        helpers = [(_helper(os.getpid(), number), rows) for number, rows in enumerate(others)]
        moved, observed = ([helper.submit(work, rows) for helper, rows in helpers] for work in (move, observe))
        try:
            move(own)
            observe(own)
            for each in moved:
                each.result()
            # The new deals are made on the side, while the helpers still read the old ones.
            if len(ended := np.flatnonzero(step.done)):
                successors = self._settle(ended, step)
                seen = self._encoding.observe(successors.now)
            for each in observed:
                each.result()
        except BaseException:
            wait(observed)
            raise
        if len(ended):
            deals.replace(ended, successors)
            (step.observation[ended], step.action_mask[ended]), step.seat[ended] = seen, successors.now["seat"]
        return step

    def _settle(self, ended: np.ndarray, step: Step) -> Deals:
        """Enter the rewards of finished deals, and give the deals that follow them."""
        deals = self.deals
        if self.episode == "deal":
            step.rewards[ended] = deals.scores(ended)
        else:
            for row in ended.tolist():
                match = self._matches[row]
                match.record_table(deals.table[row])
                step.rewards[row] = match.rewards()
                step.done[row] = not match.goes_on(self.max_deals)
                if step.done[row]:
                    del self._matches[row]
        return (
            deals.successors(ended, self._next_setups(ended)) if self._position is None else self._position.copy(ended)
        )

    def _next_setups(self, rows: np.ndarray) -> np.ndarray:
        if self.episode == "deal":
            return shuffled(self._rng, len(rows))
        matches = (self._matches.setdefault(row, Match(self._rules[row % len(self._rules)])) for row in rows.tolist())
        return pack([match.next_setup(self._rng) for match in matches])


def _shares(count: int, threads: int) -> list[slice]:
    """Each thread's tables, the calling thread's first."""
    spared = min(HEAD_START, count // threads // 2)
    ends = {0, *((count + spared) * number // threads - spared for number in range(1, threads + 1))}
    return [slice(*bounds) for bounds in pairwise(sorted(ends))]


@cache
def _helper(process: int, number: int) -> ThreadPoolExecutor:
    """One thread, which works in order. Threads do not survive a fork, so each process has its own."""
    return ThreadPoolExecutor(1, f"shuangsheng-{number}")
