"""What we offer to other libraries, against the real ones. CI must have them all."""

import importlib
import os
import runpy
import sys

import numpy as np
import pytest
from paths import EXAMPLES

from shuangsheng.arena import duel
from shuangsheng.env import shuangsheng_v0


def needed(library):
    return importlib.import_module(library) if os.environ.get("CI") else pytest.importorskip(library)


@pytest.mark.parametrize(
    ("library", "example"),
    [("sb3_contrib", "maskable_ppo.py"), ("tianshou", "tianshou_ppo.py"), ("torchrl", "torchrl_ppo.py")],
)
def test_an_example_trains_a_policy_that_beats_random(library, example, tmp_path, monkeypatch):
    needed(library)
    out = tmp_path / "policy.onnx"
    monkeypatch.syspath_prepend(EXAMPLES)
    monkeypatch.setattr(sys, "argv", [example, "--out", str(out)])
    runpy.run_path(str(EXAMPLES / example), run_name="__main__")
    result = duel(str(out), "random", "app", 1000, 1)
    assert result.win_rate - result.win_rate_ci > 0.5
    with pytest.raises(SystemExit):  # it does not overwrite the file
        runpy.run_path(str(EXAMPLES / example), run_name="__main__")


def test_tianshou_reads_all_four_rewards_at_the_last_step():
    env = needed("tianshou.env").PettingZooEnv(shuangsheng_v0.env())
    seen, terminated = env.reset(seed=0)[0], False
    while not terminated:
        seen, rewards, terminated, _, _ = env.step(np.argmax(seen["mask"]))
    assert rewards == env.env.game.scores and all(rewards)


def test_torchrl_reads_all_four_rewards_at_the_last_step():
    env = shuangsheng_v0.env()
    wrapped = needed("torchrl.envs").PettingZooWrapper(env, use_mask=True, categorical_actions=True, seed=0)
    last = wrapped.rollout(1000)[-1]["next"]
    assert [last[agent, "reward"].item() for agent in env.possible_agents] == env.game.scores and env.game.over


@pytest.mark.parametrize("rules", ["app", "common"])
def test_the_openspiel_game_passes_its_simulation_test(rules):
    pyspiel = needed("pyspiel")
    importlib.import_module("shuangsheng.env.openspiel")
    pyspiel.random_sim_test(pyspiel.load_game("python_shuangsheng", {"rules": rules}), 1, True, False)


def test_openspiels_ismcts_outscores_random():
    needed("pyspiel")
    assert duel(runpy.run_path(str(EXAMPLES / "openspiel_ismcts.py"))["Ismcts"](), "random", deals=2).score > 0
