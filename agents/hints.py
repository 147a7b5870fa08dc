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
    legal = [are_legal(sight, np.array([each.move]))[0] for each in options]
    legal_options, hints = [each for each, is_legal in zip(options, legal, strict=True) if is_legal], []
    for index, option in enumerate(options):
        said = reasons_for(sight, option.move, guess) if legal[index] else []
        if legal[0] and not index:
            said = [
                *in_favour(sight, option, legal_options[1:]),
                *sorted(said, key=lambda each: each.code in DRAWBACKS),
            ]
            said = [reason("nothing_better")] * (option.prospect is not None and said[0].code in DRAWBACKS) + said
        elif legal[0] and legal[index]:
            said = [*against(sight, option, options[0]), *said]
        win, score = (None, None) if option.prospect is None else option.prospect[[WIN, SCORE]].tolist()
        hints.append(
            Hint(Slots(sight[0]["table"]).names(option.move), option.chance, win, score, said, option.is_level)
        )
    return hints
