"""Intervals, verdicts and ratings, against simulated matches whose truth is known."""

import math

import numpy as np
import pytest
from scipy import stats

from shuangsheng.arena import intervals
from shuangsheng.arena.intervals import SCORE, WIN_RATE, Estimate
from shuangsheng.arena.report.ratings import ratings


def decks(rng, win_rate, size, decisive=0.4):
    """Each deck's share of wins: `decisive` of them go to one side both times, and the luck cancels in the rest."""
    both = win_rate - (1 - decisive) / 2
    return rng.choice([0.0, 0.5, 1.0], size, p=[decisive - both, 1 - decisive, both])


def covers(estimate, truth):
    return abs(estimate.mean - truth) <= estimate.ci


@pytest.mark.parametrize(("truth", "decisive", "count"), [(0.5, 0.4, 100), (0.58, 0.3, 500), (0.95, 0.92, 500)])
def test_the_interval_covers_the_truth_95_times_in_100(truth, decisive, count):
    matches = decks(np.random.default_rng(0), truth, (3000, count), decisive)
    assert 0.93 <= np.mean([covers(intervals.fixed(match, WIN_RATE), truth) for match in matches]) <= 0.97


def test_the_interval_is_students_over_decks():
    scores = np.random.default_rng(0).normal(0.2, 1.3, 2000)
    low, high = stats.ttest_1samp(scores, 0).confidence_interval()
    assert intervals.fixed(scores, SCORE) == pytest.approx((scores.mean(), (high - low) / 2), rel=1e-3)


def test_a_short_clean_sweep_is_no_proof():
    """The sign test, too, needs six decks in a row."""
    leaders = [intervals.leader(intervals.fixed(np.ones(count), WIN_RATE)) for count in range(1, 8)]
    assert leaders == [None] * 5 + [0, 0]
    assert intervals.leader(intervals.fixed(np.zeros(6), WIN_RATE)) == 1


def ever_decides(interval, match):
    looks = (intervals.leader(interval(match[:count], WIN_RATE)) for count in range(10, len(match), 50))
    return next((ahead for ahead in looks if ahead is not None), None)


def test_repeated_looks_fool_the_fixed_interval_but_not_the_anytime_one():
    matches = decks(np.random.default_rng(1), 0.5, (400, 3000))
    assert np.mean([ever_decides(intervals.anytime, match) is not None for match in matches]) <= 0.05
    assert np.mean([ever_decides(intervals.fixed, match) is not None for match in matches]) > 0.15


def test_repeated_looks_find_a_real_edge():
    matches = decks(np.random.default_rng(2), 0.44, (50, 3000))
    assert {ever_decides(intervals.anytime, match) for match in matches} == {1}


def test_the_advised_deals_usually_decide():
    rng = np.random.default_rng(3)
    seen = Estimate(0.52, intervals.fixed(decks(rng, 0.52, 250), WIN_RATE).ci)
    longer = decks(rng, 0.52, (500, 250 + intervals.more_needed(seen, 500) // 2))
    assert 0.7 < np.mean([intervals.leader(intervals.fixed(match, WIN_RATE)) == 0 for match in longer]) < 0.9


def test_a_share_with_uneven_tries_is_covered():
    rng = np.random.default_rng(4)
    tries = rng.choice([0, 1, 2], (2000, 300), p=[0.1, 0.8, 0.1])
    wins = tries * (rng.random(tries.shape) < 0.6)  # a deck's tries go the same way
    assert 0.93 <= np.mean([covers(intervals.proportion(*each), 0.6) for each in zip(wins, tries, strict=True)]) <= 0.97
    assert intervals.proportion(np.zeros(3), np.zeros(3)) is None


def test_winning_three_in_four_is_191_rating_points():
    first, second = ratings(2, [(0, 1)], [np.tile([1.0, 0.5], 5000)])
    assert first.mean == pytest.approx(-second.mean)
    assert first.mean - second.mean == pytest.approx(400 * math.log10(3), abs=0.1)


def test_ratings_cover_the_truth_when_all_pairs_share_their_luck():
    rng, truth, pairs = np.random.default_rng(5), np.array([120.0, -20.0, -100.0]), [(0, 1), (0, 2), (1, 2)]
    chances = np.array([[1 / (1 + 10 ** ((truth[b] - truth[a]) / 400))] for a, b in pairs])
    hits = []
    for _ in range(1000):
        wins = ((rng.random(300) < chances) * 1.0 + (rng.random((3, 300)) < chances)) / 2
        hits.append([covers(*each) for each in zip(ratings(3, pairs, list(wins)), truth, strict=True)])
    assert all(0.93 <= rate <= 0.97 for rate in np.mean(hits, axis=0))


def test_clean_sweeps_have_finite_ratings_in_order():
    rated = ratings(3, [(0, 1), (0, 2), (1, 2)], [np.ones(5000)] * 3)
    assert np.isfinite(rated).all()
    assert rated[0].mean > rated[1].mean > rated[2].mean
