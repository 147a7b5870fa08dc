"""Moves that an agent would make, with what it expects of them and why."""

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
        chance: How often the policy would make the move if it sampled. Only its 32 likeliest beginnings are counted,
            so the figure is too low for a move of many cards.
        win_chance: The team's chance of winning the deal after this move.
        score: The score that the team can expect after this move.
        reasons: Why to make the move or not, the weightiest first.
        about_equal: Whether the move is too close to the first hint to call. It then shows that hint's figures.
        is_better: Whether the move does clearly better than the first hint, which is the agent's own move.
    """

    cards: list[str]
    chance: float | None
    win_chance: float | None
    score: float | None
    reasons: list[Reason]
    about_equal: bool = False
    is_better: bool = False


def hints_of(
    sight: np.ndarray, options: Sequence[Candidate], guess: Callable[[np.ndarray, int], np.ndarray]
) -> list[Hint]:
    """Give each option its reasons. The first option is compared with the others, and each of those with the first.

    `guess` gives some worlds for a sight. The first move may be one that only a host's own rules allow. It then gets
    no reasons, and the others are not compared with it.
    """
    first, names, hints = options[0], Slots(sight[0]["table"]).names, []
    is_legal = are_legal(sight, np.array([first.move]))[0]
    for option in options:
        said = reasons_for(sight, option.move, guess) if is_legal or option is not first else []
        if is_legal and option is first:
            said = in_favour(sight, first, options[1:]) + sorted(said, key=lambda each: each.code in DRAWBACKS)
            is_best = np.isfinite(first.score) and not any(each.beats(first) for each in options)
            if is_best and said[0].code in DRAWBACKS:
                said.insert(0, reason("nothing_better"))
        elif is_legal:
            said = against(sight, option, first) + said
        chance, win_chance, score = map(_known, (option.chance, option.win_chance, option.score))
        is_tied = option is not first and option.ties(first)
        hints.append(Hint(names(option.move), chance, win_chance, score, said, is_tied, option.beats(first)))
    return hints


def _known(figure: float) -> float | None:
    return None if np.isnan(figure) else figure
