"""`shuangsheng calibration`."""

import json

import numpy as np
import pytest

from shuangsheng.agents import load_agent
from shuangsheng.agents.evaluators.base import SCORES
from shuangsheng.arena import calibration
from shuangsheng.env import Rules


def test_a_critic_that_is_always_sure_to_win_is_off_by_half_however_the_deals_are_batched(monkeypatch):
    agent = load_agent("best")
    monkeypatch.setattr(agent.network.critic, "run", lambda _, states: [np.tile(SCORES == 1, (len(states), 1))])
    whole = calibration.calibration(agent, Rules(), 60, 0)
    (tenth,) = whole["critic"]
    assert tenth["from"] == 0.9 and tenth["mean"] == pytest.approx(0.5, abs=0.05)
    assert len(whole["outcome"]) == 10 and whole["belief"]["nats"] < whole["belief"]["nats_by_sizes"] - 0.1
    assert whole["outcome"][9]["mean"] == pytest.approx(0, abs=0.05)
    monkeypatch.setattr(calibration, "BATCH", 25)
    assert calibration.calibration(agent, Rules(), 60, 0)["critic"] == [pytest.approx(tenth, abs=0.01)]


def test_each_random_mix_gets_its_own_figures(shuangsheng):
    words = ["calibration", "best", "--rules", "random", "--mixes", 2, "--deals", 4]
    status, text, _ = shuangsheng(*words)
    assert status == 0 and [text.count(each) for each in ("4 deals under", "belief:", "outcome:", "critic:")] == [2] * 4
    first, second = json.loads(shuangsheng(*words, "--json")[1])["results"]
    assert first["rules"] != second["rules"] and f"{second['belief']['nats']:.3f} nats" in text


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["heuristic"], "has no belief"),
        (["best", "--mixes", 3], "add --rules random"),
        (["best", "--deals", 0], "--deals"),
        (["best", "--rules", "randum"], "unknown rules"),
    ],
)
def test_what_cannot_be_measured_is_refused(shuangsheng, words, cause):
    status, _, error = shuangsheng("calibration", *words)
    assert status == 2 and cause in error
