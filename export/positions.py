"""Real positions to check an export on."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

import numpy as np

from ..agents.base import Agent, bit_rows, random_actions
from ..env.deals import Deals
from ..env.engine.cards import CARD_NAMES, RANK_NAMES
from ..env.engine.deal import advance
from ..env.engine.state import DRAWN, NONE, SIGHT
from ..env.rules import FIRST_DEALERS, KITTY_MULTIPLIERS, Rules
from ..env.setups import shuffled

RANDOM_SHARE = 0.3  # of the actions, so that odd moves turn up too
_BOTH = (False, True)
EVERY_OPTION = [
    Rules(*options, must_play=RANK_NAMES[index % 13 :: 1 + index % 5] if index % 3 else ())
    for index, options in enumerate(itertools.product(_BOTH, _BOTH, FIRST_DEALERS, _BOTH, _BOTH, KITTY_MULTIPLIERS))
]


def sample_sights(agent: Agent, rules: Sequence[Rules], count: int, seed: int) -> np.ndarray:
    """The sight before every action of `count` deals, half-built moves included. The rules take turns."""
    rng = np.random.default_rng(seed)
    setups = shuffled(rng, count)
    setups["attackers_level"] = rng.integers(NONE, len(RANK_NAMES), size=count)
    for row in np.flatnonzero(rng.random(count) < 0.3):
        setups["deck"][row] = _deck_rich_in_tractors(rng)
    deals, seen = Deals(list(rules), setups), []
    while len(rows := np.flatnonzero(~deals.over)):
        sights = deals.sights(rows)
        seen.append(sights.tobytes())
        at_random = random_actions(bit_rows(sights["allowed"]), rng)
        actions = np.where(rng.random(len(rows)) < RANDOM_SHARE, at_random, agent.actions(sights))
        advance(deals.records, rows, actions, False)
    return np.frombuffer(bytearray().join(seen), SIGHT)


def _deck_rich_in_tractors(rng: np.random.Generator) -> np.ndarray:
    """A badly shuffled deck. Fair ones too seldom reach the rules for long tractors and throws."""
    cards = np.repeat(np.arange(len(CARD_NAMES)), 2)
    runs = np.split(cards, np.sort(rng.choice(np.arange(1, len(cards)), 20, replace=False)))
    cards = np.concatenate([runs[index] for index in rng.permutation(len(runs))])
    return np.concatenate([cards[:DRAWN].reshape(4, -1).T.ravel(), cards[DRAWN:]])
