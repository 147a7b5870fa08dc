"""Moves that an agent would make, with what it expects of them and why."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..env.names import Move, Slots
from .evaluators.base import SCORES
from .reasons import Reason, reasons_for


class Candidate(NamedTuple):
    move: Move
    chance: float | None = None
    outcome: np.ndarray | None = None  # the chance of each of `SCORES`


@dataclass(frozen=True)
class Hint:
    """What an agent cannot know is None."""

    cards: list[str]  # none for a pass
    chance: float | None  # how much the policy likes the move: how often it would make it if it sampled
    win_chance: float | None  # of the deal, for the seat's team, after this move
    score: float | None  # the score that the team can then expect
    reasons: list[Reason]


def hint_of(sight: np.ndarray, option: Candidate, guess: Callable[[np.ndarray, int], np.ndarray]) -> Hint:
    """`guess` gives some worlds for a sight."""
    move, chance, outcome = option
    cards, reasons = Slots(sight[0]["table"]).names(move), reasons_for(sight, move, guess)
    if outcome is None:
        return Hint(cards, chance, None, None, reasons)
    return Hint(cards, chance, float(outcome[SCORES > 0].sum().clip(0, 1)), float(outcome @ SCORES), reasons)
