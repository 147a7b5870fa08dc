"""From a critic's guesses and a rollout's rewards to the targets that PPO learns from.

A *guess* is 11 numbers: the chance of each of `SCORES`, and a value for the reward that those do not account for.
"""

import numpy as np

from ...agents.evaluators.base import SCORES
from ..rollout import Rollout


def lambda_returns(rollout: Rollout, guesses: np.ndarray, rewards: np.ndarray, gae_lambda: float) -> np.ndarray:
    """For the team that acted, each decision's guess as the later guesses and the deal's end have it.

    `guesses` are for the team to act, and `rewards`, which the values stand for, for seats 0 and 2.
    """
    guesses, final = _turned(guesses, rollout.team), rollout.outcome.clip(SCORES[0], SCORES[-1])
    # Only where the learner starts a move: its guess at a half-built one is poor, and it learns no other's turns.
    trust = np.where(rollout.learner & rollout.fresh_move, 1 - gae_lambda, 0).astype(np.float32)[..., None]
    targets, ahead = np.empty_like(guesses[:-1]), guesses[-1]
    for time in reversed(range(len(targets))):
        ended = np.flatnonzero(rollout.done[time])
        targets[time] = ahead
        targets[time, ended] = final[time, ended, None] == np.r_[SCORES, 0]  # no score is 0
        targets[time, :, -1] += rewards[time]
        ahead = targets[time] + trust[time] * (guesses[time] - targets[time])
    return _turned(targets, rollout.team[:-1])


def _turned(guesses: np.ndarray, team: np.ndarray) -> np.ndarray:
    theirs = np.concatenate([guesses[..., -2::-1], -guesses[..., -1:]], axis=-1)
    return np.where(team[..., None] > 0, guesses, theirs)
