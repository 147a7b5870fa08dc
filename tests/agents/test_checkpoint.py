import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import safetensors.torch
import torch
from paths import SAMPLES

from shuangsheng.agents import load_agent
from shuangsheng.agents.base import random_actions
from shuangsheng.agents.checkpoints import file
from shuangsheng.agents.checkpoints.file import Checkpoint, load_checkpoint
from shuangsheng.agents.checkpoints.saving import save_checkpoint
from shuangsheng.agents.checkpoints.tensors import restored, stored
from shuangsheng.agents.evaluators.torch_model import TorchEvaluator
from shuangsheng.agents.graph_cache import cached_graphs
from shuangsheng.agents.networks import suits
from shuangsheng.agents.networks.model import Policy
from shuangsheng.env import BatchEnv, Rules, encode
from shuangsheng.errors import InputError

SAMPLE = SAMPLES / "run-v1" / "best.safetensors"
VIEWS, PINNED = json.loads((SAMPLES / "logits.json").read_text()).values()


@pytest.fixture
def path(tmp_path):
    save_checkpoint(
        Checkpoint(stored(Policy(suits.SuitsNetwork(8, 1, 4, 4))), None, [], (Rules(),)),
        tmp_path / "policy.safetensors",
    )
    return tmp_path / "policy.safetensors"


def test_a_stored_checkpoint_of_version_1_opens():
    summary = json.loads(SAMPLE.with_name("summary.json").read_text())
    checkpoint = load_checkpoint(SAMPLE)
    assert checkpoint.checksum == summary["best"]["checksum"]
    assert checkpoint.rules == (Rules(), Rules.load("common"))


def test_scoring_all_actions_as_a_gpu_does_gives_the_same_logits(monkeypatch):
    module, batch, rng = restored(load_checkpoint(SAMPLE).policy), BatchEnv(32, "common", 0), np.random.default_rng(0)
    step, graph = batch.reset(), load_agent(SAMPLE).network
    monkeypatch.setattr(torch.compiler, "is_exporting", lambda: True)
    monkeypatch.setattr(torch.Tensor, "nonzero", None)
    for _ in range(60):
        dense = TorchEvaluator(module)("logits", step.observation, step.action_mask)
        assert np.allclose(graph("logits", step.observation, step.action_mask), dense, atol=1e-5)
        step = batch.step(random_actions(step.action_mask, rng))


def test_the_shipped_policies_and_an_earlier_format_that_was_used_once_play_without_torch():
    load_agent(SAMPLE)
    script = (
        "import sys; sys.modules['torch'] = sys.modules['onnx'] = None; from shuangsheng.arena import duel;"
        "duel('best', 'best-1', deals=2); duel('best-2', sys.argv[1], deals=2)"
    )
    subprocess.run([sys.executable, "-c", script, SAMPLE], check=True)


def test_graphs_are_exported_once_and_again_if_their_cache_is_damaged(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda _: tmp_path)
    exports = iter([{"all": b"first"}, {"all": b"wider"}, {"all": b"again"}])

    def graph(width):
        return cached_graphs("recall", {"width": width}, ["weight"], exports.__next__)["all"]

    assert [graph(8), graph(9), graph(8)] == [b"first", b"wider", b"first"]
    for path in tmp_path.iterdir():
        path.write_bytes(path.read_bytes().replace(b"first", b"fixst"))
    assert [graph(9), graph(8), graph(8)] == [b"wider", b"again", b"again"]


@pytest.mark.parametrize("kept", [0, 5, 100, -1])
def test_a_cut_off_checkpoint_says_so(path, kept):
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(InputError, match="cut off"):
        load_checkpoint(path)


def test_a_changed_byte_is_noticed(path):
    raw = bytearray(path.read_bytes())
    raw[-3] ^= 1
    path.write_bytes(raw)
    with pytest.raises(InputError, match="damaged"):
        load_checkpoint(path)


def test_a_foreign_file_is_refused_and_its_code_does_not_run(path, tmp_path):
    class RunsCode:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    for write in (
        lambda: torch.save(RunsCode(), path),
        lambda: safetensors.torch.save_file({"weight": torch.zeros(2)}, path),
        lambda: safetensors.torch.save_file({"weight": torch.zeros(2)}, path, {"shuangsheng": "[]"}),
    ):
        write()
        with pytest.raises(InputError, match="not a shuangsheng checkpoint"):
            load_checkpoint(path)
    assert not (tmp_path / "ran").exists()


def test_a_newer_format_says_so(path, monkeypatch):
    checkpoint = load_checkpoint(path)
    with monkeypatch.context() as patch:
        patch.setattr(file, "FORMAT_VERSION", 99)
        save_checkpoint(checkpoint, path)
    with pytest.raises(InputError, match="newer format.*upgrade"):
        load_checkpoint(path)


def test_changed_metadata_is_noticed(path):
    path.write_bytes(path.read_bytes().replace(b'throws\\": false', b'throws\\":  true'))
    with pytest.raises(InputError, match="damaged"):
        load_checkpoint(path)


@pytest.mark.parametrize("name", PINNED)
def test_a_stored_checkpoint_computes_the_logits_that_it_did(name):
    network = load_agent(SAMPLES / name).network
    for view, expected in zip(VIEWS, PINNED[name], strict=True):
        seen = encode(view, observation=network.encoding.name)
        logits = network("logits", seen["observation"][None], seen["action_mask"][None])[0]
        assert logits[seen["action_mask"] == 1] == pytest.approx(expected, abs=1e-5, rel=1e-4)


def test_a_stored_critic_with_one_value_gives_the_values_that_it_did():
    critic = restored(load_checkpoint(SAMPLES / "run-v2" / "last.safetensors").critic).evaluator()
    step = (batch := BatchEnv(3, seed=0)).reset()
    for _ in range(40):
        step = batch.step(step.action_mask.argmax(axis=1))
    values = critic("value", critic.encoding.states(batch.deals.records))
    assert values[:, 0] == pytest.approx([-0.0240, 0.0086, 0.0085], abs=1e-4)
