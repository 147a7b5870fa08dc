"""95% intervals and verdicts.

The two plays of a deck have the same cards, so the *deck* is the unit of every sample here: its value is the mean
of its two plays. With whole matches, the unit is a pair of matches on the same decks.
"""

import math
from typing import NamedTuple

import numpy as np

RISK = 0.05
UNBOUNDED, RATE_RANGE, MATCH_SCORE_RANGE = (-math.inf, math.inf), (0.0, 1.0), (-1.0, 1.0)  # the possible values
SMALLEST_EDGE = 0.005  # in win rate; smaller ones count as this when more deals are advised
POWER_FACTOR = 2.0  # (2.8 / 1.96) ** 2: this many times the break-even sample shows an edge four times in five


class Estimate(NamedTuple):
    mean: float
    ci: float  # half the interval's width


class Scale(NamedTuple):
    """What a deck's value is measured in."""

    loss: float
    win: float
    widest: float  # no interval needs a larger half-width
    prior: float  # the sum of squares of about 100 decks; `anytime` is tightest from there to 100 times as many


WIN_RATE = Scale(0.0, 1.0, 1.0, 10.0)
SCORE = Scale(-1.0, 1.0, math.inf, 100.0)


def ends(mean: float, ci: float, possible: tuple[float, float]) -> tuple[float, float]:
    """The two ends of an interval, kept within the possible values."""
    return max(possible[0], mean - ci), min(possible[1], mean + ci)


def written(mean: float, ci: float | None, style: str, possible: tuple[float, float] = UNBOUNDED) -> str:
    """A mean with ± its interval. If that would reach beyond the possible values, both ends are written."""
    if ci is None:
        return f"{mean:{style}}"
    if (inside := ends(mean, ci, possible)) == (mean - ci, mean + ci):
        return f"{mean:{style}} ± {ci:{style.lstrip('+')}}"
    return f"{mean:{style}} ({inside[0]:{style}} to {inside[1]:{style}})"


def critical_value(units: int) -> float:
    """Student's t for a 95% interval over this many decks."""
    from scipy.special import stdtrit  # slow to import, and `ask` and `replay` need none of it

    return float(stdtrit(max(1, units - 1), 1 - RISK / 2))


def student(sums: np.ndarray, counts: np.ndarray, imagined: float) -> Estimate:
    """Student's interval for a mean, from each deck's sum and count.

    `imagined` is added to the sum of squares, so that a short or one-sided run never claims ±0.
    """
    decks, total = len(sums), float(counts.sum())
    mean = float(sums.sum()) / total
    squares = ((sums - mean * counts) ** 2).sum() + imagined
    return Estimate(mean, critical_value(decks) * math.sqrt(squares * decks / max(1, decks - 1)) / total)


def fixed(values: np.ndarray, scale: Scale, tries: np.ndarray | None = None) -> Estimate:
    """The interval for a sample whose size was chosen beforehand, with one imagined win and one imagined loss.

    With `tries`, each deck's value is a sum over that many tries.
    """
    tries = np.ones(len(values)) if tries is None else tries
    between = np.clip(values.sum() / tries.sum(), scale.loss, scale.win)
    mean, ci = student(values, tries, (scale.loss - between) ** 2 + (scale.win - between) ** 2)
    return Estimate(mean, min(scale.widest, ci))


def anytime(values: np.ndarray, scale: Scale, risk: float = RISK) -> Estimate:
    """An interval that may be looked at after every deck: Robbins' normal-mixture boundary.

    Between equal agents a deck's value is symmetric about even. With squares taken about even, the mixture is then
    a supermartingale, and the chance that the interval *ever* leaves out even is at most `risk`.
    """
    squares = scale.prior + float(((values - (scale.loss + scale.win) / 2) ** 2).sum())
    boundary = math.sqrt(squares * math.log(squares / scale.prior / risk**2))
    return Estimate(float(values.mean()), min(scale.widest, boundary / len(values)))


def proportion(wins: np.ndarray, tries: np.ndarray) -> Estimate | None:
    """Wins out of tries, where each deck gives any number of tries. None if there were none."""
    return fixed(wins, WIN_RATE, tries) if tries.any() else None


def leader(win_rate: Estimate) -> int | None:
    """0 or 1 if the first or the second side is shown to be stronger."""
    return None if abs(win_rate.mean - 0.5) <= win_rate.ci else int(win_rate.mean < 0.5)


def more_needed(win_rate: Estimate, played: int) -> int:
    """About how many more deals would decide, if the edge seen so far is the true one."""
    edge = max(abs(win_rate.mean - 0.5), SMALLEST_EDGE)
    more = max(played * (POWER_FACTOR * (win_rate.ci / edge) ** 2 - 1), played)
    return int(float(f"{more:.2g}"))
