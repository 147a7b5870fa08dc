"""Weaker players from the one policy. `Difficulty.java` in the export has the same definition."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..env.sights import take
from ..errors import InputError, unknown
from .base import MoveAgent
from .policy import PolicyAgent, policy_of


class Level(NamedTuple):
    """The last two are shares of the *spread*, from the best allowed action's logit to the worst's.

    In plain logits, a level would hardly weaken a policy that is sure of itself, and would ruin one that is not.
    """

    counts_cards: bool  # remembers the cards of earlier tricks
    reads_players: bool  # remembers what each seat showed, led, discarded and ran out of
    temperature: float
    plausible: float  # an action whose logit is further than this below the best is never taken


LEVELS = {
    "easy": Level(counts_cards=False, reads_players=False, temperature=0.5, plausible=0.6),
    "normal": Level(counts_cards=True, reads_players=False, temperature=0.25, plausible=0.4),
    "hard": Level(counts_cards=True, reads_players=True, temperature=0.0, plausible=0.0),
}
OF_PLAYERS = (  # the fields of a table that tell who did what
    *("known", "void", "no_pairs", "leads", "discards"),
    *("last_led", "last_discarded", "last_step", "passed_over", "card_log", "failed_throws"),
)


def level_name(level: str) -> str:
    """A key of `LEVELS`, from a name in any letter case."""
    if (name := level.strip().lower()) not in LEVELS:
        raise unknown("difficulty", level, LEVELS)
    return name


def at_level(agent: MoveAgent, level: str) -> PolicyAgent:
    """A new agent that plays the agent's policy at a level of `LEVELS`."""
    if (policy := policy_of(agent)) is None:
        raise InputError(f"{agent.name} has no difficulty levels; use a trained policy, as in best@easy")
    return _LevelAgent(policy, LEVELS[level_name(level)])


def remembered(sights: np.ndarray, level: Level) -> np.ndarray:
    """Copies of the sights without what a player of the level forgets. The allowed actions stay the same."""
    sights = take(sights, np.arange(len(sights)))
    table = sights["table"]
    if not level.counts_cards:
        table["played"] = table["trick"]
    if not level.reads_players:
        for memory in OF_PLAYERS:
            table[memory] = 0
    return sights


class _LevelAgent(PolicyAgent):
    def __init__(self, agent: PolicyAgent, level: Level) -> None:
        super().__init__(agent.name, agent.version, agent.network, agent.trained_rules)
        self.level, self.temperature = level, level.temperature

    def scores(self, sights: np.ndarray) -> np.ndarray:
        scores = super().scores(remembered(sights, self.level))
        gaps = scores.max(axis=1, keepdims=True) - scores
        spread = np.where(np.isfinite(gaps), gaps, 0).max(axis=1, keepdims=True)
        gaps /= np.where(spread > 0, spread, 1)
        return np.where(gaps <= self.level.plausible, -gaps, -np.inf)
