"""Moves that an agent would make, with what it expects of them and why."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ..env.moves import are_legal
from ..env.names import Slots
from .comparisons import against, in_favour
from .reason_words import DRAWBACKS, Reason, reason
from .reasons import reasons_for
from .search.appraisal import Candidate
from .search.worth import SCORE, WIN


@dataclass(frozen=True)
class Hint:
    """What an agent cannot know is None."""

    cards: list[str]  # none for a pass
    chance: float | None  # how much the policy likes the move: how often it would make it if it sampled
    win_chance: float | None  # of the deal, for the seat's team, after this move
    score: float | None  # the score that the team can then expect
    reasons: list[Reason]
    about_equal: bool = False  # it cannot be told from the first hint, and has its figures


def hints_of(
    sight: np.ndarray, options: Sequence[Candidate], guess: Callable[[np.ndarray, int], np.ndarray]
) -> list[Hint]:
    """The first is compared with the others, and they with it. `guess` gives some worlds for a sight."""
    legal = [are_legal(sight, np.array([each.move]))[0] for each in options]
    ours, hints = [each for each, is_legal in zip(options, legal, strict=True) if is_legal], []
    for index, option in enumerate(options):
        said = reasons_for(sight, option.move, guess) if legal[index] else []  # else a host's rules allow it
        if legal[0] and not index:
            said = [*in_favour(sight, option, ours[1:]), *sorted(said, key=lambda each: each.code in DRAWBACKS)]
            said = [reason("nothing_better")] * (option.prospect is not None and said[0].code in DRAWBACKS) + said
        elif legal[0] and legal[index]:
            said = [*against(sight, option, options[0]), *said]
        win, score = (None, None) if option.prospect is None else option.prospect[[WIN, SCORE]].tolist()
        hints.append(
            Hint(Slots(sight[0]["table"]).names(option.move), option.chance, win, score, said, option.is_level)
        )
    return hints
