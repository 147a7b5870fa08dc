"""Training's rewards, against the worth that a network is shown."""

import numpy as np
import pytest

from shuangsheng.agents.evaluators.base import SCORES
from shuangsheng.agents.search.worth import WORTH, at_end
from shuangsheng.env import Rules
from shuangsheng.env.deals import Deals
from shuangsheng.env.setups import shuffled
from shuangsheng.training.config import Config
from shuangsheng.training.rewards import Rewards


def ended_with(points, dealer, score_step=40):
    tables = Deals([Rules(score_step=score_step)], shuffled(np.random.default_rng(0), len(points))).table
    tables["points"], tables["dealer"] = points, dealer
    return tables


@pytest.mark.parametrize(("dealer", "side"), [(0, 1), (3, -1)])
def test_in_steps_of_40_a_single_deal_gives_its_score_and_the_bonus(dealer, side):
    rewards, tables = Rewards(Config(win_bonus=0.5), False), ended_with([0, 35, 75, 80, 120, 320], dealer)
    reward, score, outcome, explained = rewards.of_results(tables)
    assert (side * score).tolist() == (side * outcome).tolist() == [3, 2, 1, -1, -2, -7]
    assert (side * reward).tolist() == (side * explained).tolist() == [3.5, 2.5, 1.5, -1.5, -2.5, -7.5]
    assert rewards.of_outcomes(tables, np.arange(6) % 4).tolist() == [(SCORES + 0.5 * np.sign(SCORES)).tolist()]


@pytest.mark.parametrize("score_step", [40, 20])
@pytest.mark.parametrize("dealer", [0, 3])
def test_a_win_bonus_of_ten_thirds_makes_a_single_deals_reward_proportional_to_its_worth(score_step, dealer):
    tables = ended_with(range(-10, 260, 5), dealer, score_step)  # beyond these, the worth stays that of the last band
    reward, *_ = Rewards(Config(win_bonus=10 / 3), False).of_results(tables)
    assert reward == pytest.approx(10 / 3 * at_end(tables, 0)[:, WORTH])
