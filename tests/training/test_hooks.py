"""What a paper builds on: heads, critics, subclasses of PPO, arguments and leagues."""

import copy
import json

import numpy as np
import pytest
import torch
from paths import EXAMPLES
from positions import views_of_a_deal
from torch import nn
from training_support import UPDATE, logged, on_update, resumes_exactly

from shuangsheng.agents import check_move, load_agent
from shuangsheng.agents.checkpoints.file import load_checkpoint
from shuangsheng.env import BatchEnv, observation_parts
from shuangsheng.errors import InputError
from shuangsheng.export import export_policy
from shuangsheng.training import PPO, train
from shuangsheng.training.config import Config

SMALL = {"tables": 64, "minibatch": 512, "eval_deals": 200, "threads": 1, "export": False}


def example(name):
    return f"py:{EXAMPLES / name}"


def searches(name):
    view = views_of_a_deal("app", 0)[-30]
    check_move(view, load_agent(f"{name}@expert:4").choose(view))
    return 0 <= load_agent(name).hints(view)[0].win_chance <= 1


def beats_random(run):
    return run.summary["results"]["random"]["win_rate"] - run.summary["results"]["random"]["win_rate_ci"] > 0.55


def test_a_transformer_trains_its_heads_searches_and_exports_them(tmp_path):
    settings = {"network": example("transformer.py:Transformer"), "network_args": {"width": 8}, "steps": 12_000}
    run = train(
        "quick", tmp_path / "run", imitation_steps=8000, learning_rate=0.03, **SMALL | {"eval_deals": 20}, **settings
    )
    for head in ("belief", "outcome"):  # by the last of the four updates that imitate, after which the targets shift
        assert logged(run, f"loss/{head}")[3] < logged(run, f"loss/{head}")[0] - 0.05
    assert load_agent(run).network.heads == ["logits", "belief", "outcome"] and searches(run.folder)
    manifest = export_policy(run, tmp_path / "export")
    assert (manifest["format"], manifest["observation"]) == (2, ["cards", "table", "actions", "plays"])
    assert searches(tmp_path / "export" / "policy.onnx")


def test_a_critic_of_ones_own_learns_and_serves_a_network_with_no_heads(tmp_path):
    settings = {"critic": example("own_critic.py:Perceptron"), "critic_args": ["width=32"], "network": "suits"}
    run = train("quick", tmp_path, steps=40_000, imitation_steps=10_000, **SMALL, **settings)
    assert logged(run, "loss/value")[-1] < logged(run, "loss/value")[0] - 0.1 and beats_random(run)
    assert load_checkpoint(run.folder / "best.safetensors").critic.weights["network.outcome.weight"].shape == (10, 32)
    assert searches(run.folder)


def test_magnetic_descent_learns(tmp_path):
    run = train(
        "quick",
        tmp_path,
        algorithm=example("magnetic_descent.py:Magnetic"),
        steps=30_000,
        imitation_steps=10_000,
        **SMALL,
    )
    assert max(logged(run, "loss/magnet")) > 0 and beats_random(run) and searches(run.folder)


class OneValue(nn.Module):
    def __init__(self):
        super().__init__()
        self.layer = nn.LazyLinear(1)

    def forward(self, state):
        return self.layer(state.float() / 255)[:, 0]


class Losing(PPO):
    def reward(self, rollout):
        return -rollout.reward


def test_a_changed_reward_is_what_is_learned(tmp_path):
    run = train("quick", tmp_path, algorithm=Losing, steps=60_000, imitation_steps=0, eval_opponent="random", **SMALL)
    assert run.summary["curve"][-1]["win_rate"] < 0.5  # under the usual reward, about 0.9


def test_a_critic_with_one_value_takes_any_reward_and_resumes_and_one_with_only_an_outcome_does_not(tiny):
    assert searches(resumes_exactly(tiny, critic=OneValue, algorithm=Losing).folder)
    with pytest.raises(InputError, match='must give a "value"'):
        train(tiny, tiny.parent / "run", critic=example("own_critic.py:Perceptron"), algorithm=Losing)


def test_an_algorithm_is_shown_the_state_the_observation_and_the_table(tiny, monkeypatch):
    acts, batches, trainers = [], [], []

    class Curious(PPO):
        needs_state = True

        def act(self, logits, mask, observation, table, seat):
            acts.append((observation.copy(), table, seat, trainers[0].collector.deals.copy(table).now))
            return super().act(logits, mask)

        def loss(self, batch):
            batches.append(batch)
            return super().loss(batch)

    on_update(monkeypatch, 1, trainers.append)
    train(tiny, tiny.parent / "run", algorithm=Curious, steps=3 * UPDATE)
    observation, _, seat, sights = acts[-1]
    assert np.array_equal(observation, trainers[0].saved.encoding.observe(sights)[0]) and (seat == sights["seat"]).all()
    (batch := BatchEnv(1, observation=1)).reset()
    state, size = batches[-1]["state"].numpy(), observation.shape[1]
    assert state.shape[1] == batch.state().shape[1] and np.array_equal(state[:, :size], batches[-1]["observation"])
    assert np.array_equal(state[:, size : size + 54], observation_parts(state[:, :size], 1)["hand"])


class Averaging(PPO):
    def __init__(self, policy, config):
        super().__init__(policy, config)
        self.student = copy.deepcopy(policy)

    def saved_agent(self):
        return self.student

    def loss(self, batch):
        taught = self.student(batch["observation"], batch["mask"])
        return super().loss(batch) + nn.functional.cross_entropy(taught, batch["action"])


def test_the_module_that_an_algorithm_names_is_saved_and_its_idle_heads_are_not_trusted(tiny):
    state = load_checkpoint(resumes_exactly(tiny, algorithm=Averaging, averaging=0).folder / "last.safetensors")
    name = "network.query.weight"
    assert state.policy.weights[name] == state.extras[f"student.{name}"] != state.extras[f"learner.{name}"]
    assert state.trained == ["critic"]


class Picky(PPO):
    def update(self, rollout):
        super().update(rollout)
        self.opponent_weights = [0, 1]


def test_a_league_follows_its_weights_logs_each_result_and_resumes(tiny):
    league = {"opponent": ["random", load_agent("heuristic")], "opponent_weights": [1, 0], "imitation_steps": 0}
    run = resumes_exactly(tiny, 16 * UPDATE, algorithm=Picky, opponent_share=0.5, **league)
    first, second = (logged(run, f"opponent/{name}/score") for name in ("0 random", "1 heuristic"))
    assert len(first) <= 4 and np.mean(second) < np.mean(first)


def test_opponents_alone_make_a_league(tmp_path):
    run = train(
        "quick", tmp_path, opponent=["random", "heuristic"], steps=1, imitation_steps=0, **SMALL | {"eval_deals": 4}
    )
    assert run.summary["method"]["settings"]["opponent_share"] == 0.5


@pytest.mark.parametrize(
    "given",
    [
        {"n": np.int64(2), "kind": "a"},
        ["n=2", "kind=a"],
        '{"n": 2, "kind": "a"}',
        ['{n = 2, kind = "a"}'],
        'n=2,kind="a"',
    ],
)
def test_arguments_are_read_as_people_write_them(given):
    assert Config(network_args=given).network_args == {"n": 2, "kind": "a"}


@pytest.mark.parametrize("given", ["96", ["n=2,kind=a"], {"n": None}, {"n": torch.relu}, {"a b": 1}, 3])
def test_arguments_that_a_config_cannot_hold_are_refused(given):
    with pytest.raises(InputError, match="network_args"):
        Config(network_args=given)


def test_arguments_come_from_a_config_or_a_flag_and_compare_shows_them(shuangsheng, tiny, tmp_path):
    tiny.write_text(f"{tiny.read_text()}[algorithm_args]\npull = 0.5\n")
    words = "train", tiny, "--algorithm", example("magnetic_descent.py:Magnetic"), "--steps", UPDATE, "--out"
    assert shuangsheng(*words, tmp_path / "a")[0] == 0
    assert (
        shuangsheng(*words, tmp_path / "b", "--algorithm-args", "pull=1e-2", "every=3", "--network-args", "width=6")[0]
        == 0
    )
    groups = json.loads(shuangsheng("compare", tmp_path / "a", tmp_path / "b", "--json")[1])["groups"]
    assert [group["name"] for group in groups] == [
        "width=8, algorithm_args=(pull=0.5)",
        "width=6, algorithm_args=(pull=0.01, every=3)",
    ]
    assert "algorithm_args" in shuangsheng(*words, tmp_path / "c", "--algorithm-args", "pul=1")[2]
