"""Real positions to check an export on."""

from collections.abc import Sequence

import numpy as np

from ..agents.base import ActionAgent, random_actions
from ..env.deals import Deals
from ..env.rules import Rules
from ..env.setups import shuffled
from ..env.sights import bit_rows, has_choice, joined, take
from ..env.terms import CARD_NAMES, DRAWN, NONE, RANK_NAMES

RANDOM_SHARE = 0.3  # of the actions, so that odd moves turn up too


def sample_sights(agent: ActionAgent, rules: Sequence[Rules], count: int, seed: int) -> np.ndarray:
    """The sight before every action of `count` deals, half-built moves included. The rules take turns."""
    rng = np.random.default_rng(seed)
    setups = shuffled(rng, count)
    setups["attackers_level"] = rng.integers(NONE, len(RANK_NAMES), size=count)
    for row in np.flatnonzero(rng.random(count) < 0.3):
        setups["deck"][row] = _deck_rich_in_tractors(rng)
    deals, seen = Deals(rules, setups, skip_forced=False), []
    for rows in deals.until_over():
        sights = deals.sights(rows)
        seen.append(sights)
        at_random = random_actions(bit_rows(sights["allowed"]), rng)
        actions = np.where(rng.random(len(rows)) < RANDOM_SHARE, at_random, agent.actions(sights))
        deals.act(rows, actions)
    return joined(seen)


def choices_among(sights: np.ndarray, count: int) -> np.ndarray:
    """Up to `count` of the sights in which two actions or more are allowed, drawn at random."""
    return take(sights, np.random.default_rng(0).permutation(np.flatnonzero(has_choice(sights)))[:count])


def _deck_rich_in_tractors(rng: np.random.Generator) -> np.ndarray:
    """A badly shuffled deck. Fair ones too seldom reach the rules for long tractors and throws."""
    cards = np.repeat(np.arange(len(CARD_NAMES)), 2)
    runs = np.split(cards, np.sort(rng.choice(np.arange(1, len(cards)), 20, replace=False)))
    cards = np.concatenate([runs[index] for index in rng.permutation(len(runs))])
    return np.concatenate([cards[:DRAWN].reshape(4, -1).T.ravel(), cards[DRAWN:]])
