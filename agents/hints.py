"""Moves that an agent would make, with what it expects of them and why."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..env.names import Move, Slots
from .reasons import Reason, reasons_for
from .search.worth import SCORE, WIN


class Candidate(NamedTuple):
    move: Move
    chance: float | None = None
    prospect: np.ndarray | None = None  # see `search/worth.py`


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
    move, chance, prospect = option
    cards, reasons = Slots(sight[0]["table"]).names(move), reasons_for(sight, move, guess)
    if prospect is None:
        return Hint(cards, chance, None, None, reasons)
    return Hint(cards, chance, float(prospect[WIN].clip(0, 1)), float(prospect[SCORE]), reasons)
