"""Ratings on the Elo scale, by the Bradley-Terry model, with an average of 0."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from ..intervals import Estimate, critical_value

ELO = 400 / math.log(10)


def ratings(count: int, pairs: Sequence[tuple[int, int]], wins: Sequence[np.ndarray]) -> list[Estimate]:
    """Each of `count` teams' rating, from the first team's win rate in each deck of each pair.

    All pairs play the same decks, so their errors are not independent. The interval therefore comes from how far
    each deck, with all its pairs together, pulls the ratings (the sandwich estimator).
    """
    design = np.zeros((len(pairs), count))
    for row, pair in zip(design, pairs, strict=True):
        row[list(pair)] = 1, -1
    results = np.array(wins)
    decks = results.shape[1]
    rates = (results.sum(axis=1) + 0.5) / (decks + 1)  # one imagined even deck keeps a clean sweep finite
    strengths = np.zeros(count)
    for _ in range(100):  # Newton's method
        expected = expit(design @ strengths)
        # Adding a constant makes the matrix invertible, and changes no step: each one sums to 0.
        response = np.linalg.solve(design.T * (expected * (1 - expected)) @ design + 1, design.T)
        step = response @ (rates - expected)
        strengths += step / max(1.0, np.abs(step).max())
        if np.abs(step).max() < 1e-10:
            break
    pulls = response @ (results - results.mean(axis=1, keepdims=True))
    imagined = response**2 @ (rates**2 + (1 - rates) ** 2)  # a win and a loss, as in `intervals.fixed`
    errors = np.sqrt(((pulls**2).sum(axis=1) + imagined) / decks / max(1, decks - 1))
    widths = ELO * critical_value(decks) * errors
    return [Estimate(*each) for each in zip((ELO * strengths).tolist(), widths.tolist(), strict=True)]
