"""`--network py:FILE:CLASS` and `--algorithm py:FILE:CLASS`."""

import json
import signal

import pytest
from paths import EXAMPLES
from training_support import UPDATE, on_update, resumes_exactly, same_state

from shuangsheng.agents.checkpoints.file import load_checkpoint
from shuangsheng.arena import duel
from shuangsheng.training import train

NETWORKS = """
import torch
from torch import nn

class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(54, 8), nn.BatchNorm1d(8), nn.Dropout(0.1), nn.ReLU(), nn.Linear(8, 55))
        self.register_buffer("never", torch.tensor(-torch.inf))

    def forward(self, observation, action_mask):
        return torch.where(action_mask.bool(), self.layers(observation[:, :54].float()), self.never)

class Narrow(Net):
    def forward(self, observation, action_mask):
        return super().forward(observation, action_mask)[:, :54]

class Uncast(Net):
    def forward(self, observation, action_mask):
        return self.layers(observation[:, :54])

class Branching(Net):
    def forward(self, observation, action_mask):
        logits = super().forward(observation, action_mask)
        return logits if observation.sum() > 7 else 2 * logits

class Needy(Net):
    def __init__(self, width):
        super().__init__()

class Misnamed(Net):
    def forward(self, observation, action_mask):
        return {"logits": super().forward(observation, action_mask), "beleif": 0}

class Peeking(Net):
    observation = ["cards", "hands"]

class Future(Net):
    observation = 9
"""


@pytest.fixture
def networks(tmp_path):
    (tmp_path / "my nets.py").write_text(NETWORKS)
    return tmp_path / "my nets.py"


def test_a_users_network_resumes_exactly_and_plays_and_exports_without_its_code(
    shuangsheng, tiny, networks, tmp_path, monkeypatch
):
    whole, parted = tmp_path / "whole", tmp_path / "parted"
    words = ("train", tiny, "--network", f"py:{networks}:Net", "--checkpoint-seconds", 1000)
    assert shuangsheng(*words, "--out", whole)[0] == 0
    with monkeypatch.context() as patch:
        on_update(patch, 1, lambda _: signal.raise_signal(signal.SIGINT))  # while it imitates
        assert shuangsheng(*words, "--out", parted)[0] == 130
    moved = networks.rename(tmp_path / "moved.py")
    assert "cannot be loaded" in shuangsheng("train", "--out", parted, "--resume")[2]
    assert shuangsheng("train", "--out", parted, "--resume", "--network", f"py:{moved}:Net")[0] == 0
    assert same_state(whole, parted)
    average = load_checkpoint(whole / "last.safetensors").policy.weights
    assert (
        average["network.layers.1.running_mean"].array.any()
        and average["network.layers.1.num_batches_tracked"].array == 48
    )

    moved.unlink()
    status, out, _ = shuangsheng("export", whole, "--out", tmp_path / "export")
    assert status == 0 and "for an app that runs one of those graphs" in out
    assert {path.name for path in (tmp_path / "export").iterdir()} == {
        "android",
        "policy.onnx",
        "policy.pt",
        "manifest.json",
    }
    assert json.loads((tmp_path / "export" / "manifest.json").read_text())["checks"]["policy.onnx"] > 0.99
    for graph in (tmp_path / "export" / "policy.onnx", whole / "best.onnx"):
        assert duel(whole, graph, deals=20).win_rate_ci == 0  # the very same moves
    assert "add --network py:FILE:Net" in shuangsheng("train", tiny, "--out", tmp_path / "next", "--init", whole)[2]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("Narrow", "[256, 54]"),
        ("Uncast", "at my nets.py, line 20"),
        ("Branching", "cannot be exported"),
        ("Needy", "network_args"),
        ("Misnamed", "beleif"),
        ("Peeking", "unknown observation group 'hands'"),
        ("Future", "observation"),
        ("Missing", "has no attribute 'Missing'"),
        ("torch", "not a class"),
    ],
)
def test_an_unfit_network_gets_one_line_before_any_work(shuangsheng, tiny, networks, name, words):
    status, _, err = shuangsheng("train", tiny, "--out", tiny.parent / "run", "--network", f"py:{networks}:{name}")
    assert (status, err.count("\n")) == (2, 1)
    assert words in err
    assert not (tiny.parent / "run").exists()


@pytest.mark.parametrize(
    "settings",
    [
        {"network": f"py:{EXAMPLES / 'own_network.py'}:Scorer", "imitation_steps": 10_000, "steps": 40_000},
        {"algorithm": f"py:{EXAMPLES / 'own_algorithm.py'}:Weighted", "imitation_steps": 0, "steps": 100_000},
        {"algorithm": "dmc", "imitation_steps": 0, "steps": 200_000},
    ],
    ids=["network", "algorithm", "dmc"],
)
def test_it_learns_to_beat_random(settings, tmp_path):
    run = train("quick", tmp_path, tables=64, minibatch=512, eval_deals=200, threads=1, export=False, **settings)
    result = run.summary["results"]["random"]
    assert result["win_rate"] - result["win_rate_ci"] > 0.55


def test_an_algorithms_own_state_resumes_exactly(tiny):
    run = resumes_exactly(tiny, 40 * UPDATE, algorithm=f"py:{EXAMPLES / 'own_algorithm.py'}:Weighted")
    assert load_checkpoint(run.folder / "last.safetensors").extras["optimizer.baseline.0.weight:mean"].array.any()


@pytest.mark.parametrize(
    "name",
    ["own_network", "own_algorithm", "own_bot", "own_critic", "magnetic_descent", "transformer", "openspiel_ismcts"],
)
def test_the_examples_stay_short(name):
    assert len((EXAMPLES / f"{name}.py").read_text().splitlines()) < 60
