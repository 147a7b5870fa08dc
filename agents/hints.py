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


@dataclass(frozen=True)
class Hint:
    """A suggested move. A figure that the agent cannot know is None.

    Attributes:
        cards: The whole move. It is empty for a pass.
        chance: How often the policy would make the move if it sampled.
        win_chance: The team's chance of winning the deal after this move.
        score: The score that the team can expect after this move.
        reasons: Why to make the move or not, the weightiest first.
        about_equal: Whether the move cannot be told from the first hint. It then has that hint's two figures.
    """

    cards: list[str]
    chance: float | None
    win_chance: float | None
    score: float | None
    reasons: list[Reason]
    about_equal: bool = False


def hints_of(
    sight: np.ndarray, options: Sequence[Candidate], guess: Callable[[np.ndarray, int], np.ndarray]
) -> list[Hint]:
    """Give each option its reasons. The first option is compared with the others, and each of those with the first.

    `guess` gives some worlds for a sight. A move that only a host's own rules allow gets no reasons.
    """
    first, legal = options[0], {each.move for each in options if are_legal(sight, np.array([each.move]))[0]}

    def reasons(option: Candidate) -> list[Reason]:
        said = reasons_for(sight, option.move, guess) if option.move in legal else []
        if not legal >= {first.move, option.move}:
            return said
        if option is not first:
            return against(sight, option, first) + said
        said.sort(key=lambda each: each.code in DRAWBACKS)
        said[:0] = in_favour(sight, first, [each for each in options[1:] if each.move in legal])
        return [reason("nothing_better"), *said] if np.isfinite(first.score) and said[0].code in DRAWBACKS else said

    names = Slots(sight[0]["table"]).names
    return [
        Hint(
            names(each.move),
            _known(each.chance),
            _known(each.win_chance),
            _known(each.score),
            reasons(each),
            each.is_tied,
        )
        for each in options
    ]


def _known(figure: float) -> float | None:
    return None if np.isnan(figure) else figure
