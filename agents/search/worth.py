"""What each result of a deal is worth to a seat: by itself, or for the chance of winning a match."""

from __future__ import annotations

from functools import cache

import numpy as np

from ...env.match import level_after
from ...env.rules import Rules, read_options
from ...env.terms import NONE, RANK_NAMES
from ..evaluators.base import SCORES

SINGLE_DEAL = np.sign(SCORES) + 0.3 * SCORES  # winning comes first
# How often the defenders get each of `SCORES` between equal players.
TYPICAL = np.array([0.005, 0.015, 0.05, 0.15, 0.29, 0.33, 0.145, 0.015, 0, 0])
LEVELS = len(RANK_NAMES)
ROUNDS = 300  # deals ahead; hardly any match lasts half as long


def worth_of_scores(sight: np.ndarray) -> np.ndarray:
    """For each of `SCORES`. In a match it is scaled to a single deal's spread, which a policy's logits are used to."""
    table = sight[0]["table"]
    if table["attackers_level"] == NONE or table["dealer"] == NONE:
        return SINGLE_DEAL
    chances = match_chances(Rules(must_play=read_options(table)["must_play"]))[table["level"], table["attackers_level"]]
    worth = chances * _spread(SINGLE_DEAL) / _spread(chances)
    return -worth[::-1] if (sight["seat"][0] - table["dealer"]) % 2 else worth


def _spread(worth: np.ndarray) -> float:
    return float(np.sqrt(np.cov(worth, aweights=TYPICAL, bias=True)))


@cache
def match_chances(rules: Rules) -> np.ndarray:
    """The defenders' chance of the match, by their level, the attackers' level and their score in this deal."""

    def reached(level: str, score: int) -> int:
        name = level_after(rules, level, score if score > 0 else -score - 1, score > 0)
        return LEVELS if name is None else RANK_NAMES.index(name)

    winners = np.array([[reached(level, score) for score in SCORES.tolist()] for level in RANK_NAMES])
    levels, before = np.arange(LEVELS), np.full((LEVELS + 1, LEVELS), 0.5)
    before[LEVELS] = 1
    for _ in range(ROUNDS):
        held, lost = before[winners[:, None], levels[:, None]], 1 - before[winners, levels[:, None, None]]
        after = np.where(SCORES > 0, held, lost)
        before[:LEVELS] = after @ TYPICAL
    return after
