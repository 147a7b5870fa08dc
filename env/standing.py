"""From a deal's score to the teams' levels, and to their chances of winning the match. `Scoring.java` is a port."""

from functools import lru_cache
from itertools import product

import numpy as np

from .engine.options import OPTIONS, RANK_NAMES
from .engine.scoring import BAND_POINTS, SINGLE_DEAL, TARGET, defenders_score
from .engine.state import HOOK_LEVEL, NONE
from .rules import Rules, read_options

LEVELS = len(RANK_NAMES)  # a team at this level has gone past the last one, and has won
# Between equal players: how often the attackers end in each band, and how often they then hook at J.
TYPICAL = np.array([20, 40, 135, 190, 205, 165, 120, 62, 31, 15, 6, 4, 3, 4]) / 1000
HOOKS = np.where(BAND_POINTS < TARGET, 0.04, 0.13)
SETTLED = 1e-11  # `match_chances` looks one deal further ahead until no chance changes by this much
SCORING_OPTIONS = ("must_play", "score_step", "takeover_gain", "jack_hook", "last_level")


def levels_after(rules: Rules, defenders: int, attackers: int, points: int, hooked: bool) -> tuple[int, int]:
    """Both teams' levels after a deal. `LEVELS` wins the match."""
    score, defenders = defenders_score(points, rules.score_step), 0 if hooked else defenders
    if score > 0:
        return _raised(rules, defenders, score), attackers
    stays = RANK_NAMES[attackers] in rules.must_play
    return defenders, attackers if stays else _raised(rules, attackers, -score - 1 + rules.takeover_gain)


def _raised(rules: Rules, level: int, gain: int) -> int:
    for _ in range(gain):
        if level >= RANK_NAMES.index(rules.last_level):
            return LEVELS
        if RANK_NAMES[level := level + 1] in rules.must_play:
            break
    return level


def write_worth(tables: np.ndarray, rows: np.ndarray) -> None:
    """Set the `worth` of those rows of an array of `TABLE` that are in a match."""
    worth, standings = tables["worth"], tables[["level", "attackers_level", *SCORING_OPTIONS]]
    for row in rows.tolist():
        level, other, *codes = standings.item(row)
        if other != NONE:
            worth[row] = _match_worth(*codes)[level, other]


@lru_cache(maxsize=2048)
def _match_worth(*codes: int) -> np.ndarray:
    """`match_chances` under the codes of `SCORING_OPTIONS`, with a mean of 0 and the spread of a single deal's worth.

    A policy then sees figures of one size, in a match and outside it.
    """
    options = read_options(dict.fromkeys(OPTIONS, 0) | dict(zip(SCORING_OPTIONS, codes, strict=True)))
    chances = match_chances(Rules(**options))
    chances = chances - (chances[:, :, 0] @ TYPICAL)[:, :, None, None]
    spread = np.sqrt(chances[:, :, 0] ** 2 @ TYPICAL)[:, :, None, None]
    return chances * np.sqrt(np.cov(SINGLE_DEAL[0], aweights=TYPICAL, bias=True)) / spread


def match_chances(rules: Rules) -> np.ndarray:
    """The defenders' chance of the match, by their level, the attackers', whether they are hooked, and the band."""
    # Each team's next level depends on its own alone.
    outcomes = product(range(LEVELS), (False, rules.jack_hook), BAND_POINTS.tolist())
    levels = [levels_after(rules, at, at, points, hook and at == HOOK_LEVEL) for at, hook, points in outcomes]
    after = np.reshape(levels, (LEVELS, 2, -1, 2))
    defenders, attackers = np.broadcast_arrays(after[:, None, :, :, 0], after[None, :, :, :, 1])
    held = BAND_POINTS < TARGET
    dealers, others = np.where(held, defenders, attackers), np.where(held, attackers, defenders)
    before, weights = np.ones((LEVELS + 1, LEVELS)), (TYPICAL * [1 - HOOKS, HOOKS]).ravel()
    before[:LEVELS] = 0.5
    while True:
        chances = before[dealers, others]
        chances = np.where(held, chances, 1 - chances)
        change = chances.reshape(LEVELS, LEVELS, -1) @ weights - before[:LEVELS]
        before[:LEVELS] += change
        if np.abs(change).max() < SETTLED:
            return chances
