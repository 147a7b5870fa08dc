"""Many deals stepped in one call."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError, unknown
from .deals import Deals
from .match import MAX_DEALS, Match
from .names import generator, whole_number
from .observation import encoding
from .observation.full_state import full_states
from .rules import Rules, RulesLike
from .setups import Setup, pack, shuffled

EPISODES = ("deal", "match")
MAX_BATCH = 1_000_000


class Step(NamedTuple):
    """New arrays, one row a deal. Where `done` is set, the first three already belong to the next episode."""

    observation: np.ndarray  # uint8[n, size], for the seat to act
    action_mask: np.ndarray  # int8[n, 55]
    seat: np.ndarray  # int64[n], the seat to act
    rewards: np.ndarray  # float32[n, 4], by seat; zero unless done
    done: np.ndarray  # bool[n]; a match that is cut off at `max_deals` is done with zero rewards
    points: np.ndarray  # int64[n], the attackers' points; where a deal has just ended, its final points


class BatchEnv:
    """`num_deals` tables on the rules of `shuangsheng_v0`. It plays forced actions itself, and starts a new
    episode where one ends. `rules` may be a list, which is dealt out to the tables in turn.
    """

    def __init__(
        self,
        num_deals: int,
        rules: RulesLike | Sequence[RulesLike] = "app",
        seed: int | Sequence[int] | None = None,
        episode: str = "deal",
        max_deals: int = MAX_DEALS,
        observation: int = 0,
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

    @property
    def deals(self) -> Deals:
        """The engine's records, hidden cards included. Internal: their layout may change."""
        if self._deals is None:
            raise InputError("the batch has no deals yet; call reset() first")
        return self._deals

    def reset(self, seed: int | None = None, setups: Sequence[Setup] | None = None) -> Step:
        """Start every table anew, with random deals or with one chosen `Setup` each."""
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
        self._deals = Deals(self._rules, self._next_setups(self._rows) if setups is None else pack(setups))
        return self._outcome()

    def step(self, actions: ArrayLike) -> Step:
        """Take one action at each table. If any is illegal, raise `ValueError` and change nothing."""
        self.deals.act(self._rows, self._checked(actions))
        return self._outcome()

    def state(self) -> np.ndarray:
        """Each table's full state, all hands included, for a critic."""
        return full_states(self.deals.records, self._encoding)

    def _checked(self, actions: ArrayLike) -> np.ndarray:
        given = np.asarray(actions)
        if given.shape != (self.num_deals,) or given.dtype.kind not in "iu":
            raise InputError(
                f"actions must be {self.num_deals} whole numbers, not {given.dtype} of shape {given.shape}"
            )
        return self.deals.checked(self._rows, given)

    def _outcome(self) -> Step:
        deals = self.deals
        done, points = deals.over, deals.table["points"].copy()
        rewards = np.zeros((self.num_deals, 4), np.float32)
        if len(ended := np.flatnonzero(done)):
            if self.episode == "deal":
                rewards[ended] = deals.scores(ended)
            else:
                for row in ended.tolist():
                    match = self._matches[row]
                    match.record(int(deals.table["dealer"][row]), int(points[row]))
                    rewards[row] = match.rewards()
                    done[row] = not match.goes_on(self.max_deals)
                    if done[row]:
                        del self._matches[row]
            deals.restart(ended, self._next_setups(ended))
        return Step(*self._encoding.observe(deals.now), deals.now["seat"].copy(), rewards, done, points)

    def _next_setups(self, rows: np.ndarray) -> np.ndarray:
        if self.episode == "deal":
            return shuffled(self._rng, len(rows))
        matches = (self._matches.setdefault(row, Match(self._rules[row % len(self._rules)])) for row in rows.tolist())
        return pack([match.next_setup(self._rng) for match in matches])
