"""Training off the CPU, and on several cores."""

import json
import os
import tempfile
from dataclasses import replace
from unittest.mock import Mock

import pytest
import torch
from pretend_device import DEVICE, PretendDevice
from training_support import UPDATE, logged, on_update, same_state, saved_steps

from shuangsheng.agents.checkpoints.file import load_checkpoint
from shuangsheng.agents.evaluators import torch_model
from shuangsheng.errors import InputError
from shuangsheng.training import devices, threads, train, trainer
from shuangsheng.training.algorithms import lookahead
from shuangsheng.training.config import SHIPPED_CONFIGS, Config
from shuangsheng.training.runs import launching, loop, recording

ALONE = {"past_share": 0, "eval_deals": 4, "rules": ["chaodipi"], "checkpoint_seconds": 1000}


@pytest.fixture
def device(monkeypatch):
    monkeypatch.setattr(trainer, "device_named", lambda _: DEVICE)
    monkeypatch.setattr(torch_model, "QUEUES_COPIES", {DEVICE.type})
    with PretendDevice() as pretend:
        yield pretend


def test_the_pretend_device_refuses_mixed_tensors_and_counts_waits(device):
    far = torch.ones(3).to(DEVICE, non_blocking=True)
    with pytest.raises(RuntimeError, match="mixes"):
        far + torch.ones(3)
    assert (device.waits.total(), (2 * far).sum().item(), far[far > 0].cpu().tolist()) == (0, 6, [1, 1, 1])
    assert device.waits.total() == 3


@pytest.mark.filterwarnings("ignore:.*to a meta parameter")  # the pretend device only calls itself that
@pytest.mark.parametrize(
    "settings",
    [
        {"observation": 2, "match_share": 0.5},
        {"network": "suits", "rules": "common"},
        {"algorithm": "distil", "teacher": "best", "imitation_steps": 0},
    ],
)
def test_an_update_waits_for_the_device_once_for_each_step_and_a_handful_of_times_more(
    tiny, device, monkeypatch, settings
):
    counts = []
    for number in (3, 4):
        on_update(monkeypatch, number, lambda _: counts.append((device.waits.total(), device.operations)))
    run = train(tiny, tiny.parent / "run", steps=4 * UPDATE, **ALONE | settings)
    waits, operations = (after - before for before, after in zip(*counts, strict=True))
    assert 16 < waits <= 16 + 5 and operations > 1000, device.waits
    assert "critic" in load_checkpoint(run.folder / "best.safetensors").trained
    assert saved_steps(train(out=run.folder, resume=True, steps=5 * UPDATE).folder) == 5 * UPDATE


@pytest.mark.filterwarnings("ignore:.*to a meta parameter", "ignore:.*still imitating", "ignore:.*starting point")
@pytest.mark.parametrize("name", [path.stem for path in sorted(SHIPPED_CONFIGS.glob("*.toml"))])
def test_every_shipped_config_trains_on_a_device(name, device, tmp_path, monkeypatch):
    for module in loop, recording:  # the pretend device is slow
        monkeypatch.setattr(
            module, "measure", lambda *_: dict.fromkeys(["win_rate", "win_rate_ci", "score", "score_ci"], 0)
        )
    small = {"tables": 4, "steps": 16, "export": False, "device": "cpu", "threads": 1}
    small |= {} if name == "dmc" else {"rollout": 2}
    small |= {"teacher": "best"} if name in ("distil", "playout") else {}
    small |= {"revive_every": 1} if name in ("grow", "longer") else {}
    assert train(name, tmp_path, **small).summary["steps"] >= 16 and device.operations > 500


@pytest.mark.filterwarnings("ignore:.*to a meta parameter")
def test_a_lookahead_waits_for_the_device_no_more_often_for_more_searches(tiny, device, monkeypatch):
    monkeypatch.setattr(lookahead, "CPU_CHUNK", 1)
    settings = {"algorithm": "lookahead", "search_cards": 25, "imitation_steps": 0, "tables": 64, "rollout": 24}
    settings["eval_every"] = 10**6
    counts = []
    for number in (2, 3):
        on_update(monkeypatch, number, lambda _: counts.append(device.waits.total()))
    run = train(tiny, tiny.parent / "run", steps=3 * 64 * 24, minibatch=2048, **ALONE | settings | {"rules": "app"})
    assert counts[1] - counts[0] < 24 + 40 and logged(run, "loss/search")[1] > 0


def test_only_cuda_gets_copies_that_nobody_waits_for():
    class Spy:
        def to(self, _, non_blocking):
            return non_blocking

    assert [torch_model.to_device(Spy(), torch.device(kind)) for kind in ("cuda", "mps")] == [True, False]


@pytest.mark.parametrize(
    ("built", "count", "words"),
    [(False, 0, "built without CUDA"), (True, 0, "does not find"), (True, 1, "cannot start")],
)
def test_a_gpu_that_cannot_be_used_gets_its_cause(monkeypatch, built, count, words):
    monkeypatch.setattr(torch.backends.cuda, "is_built", lambda: built)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: count)
    monkeypatch.setattr(torch, "ones", Mock(side_effect=RuntimeError("CUDA error: no kernel image is available")))
    with pytest.raises(InputError, match=f"{words}.*--device cpu"):
        devices.device_named("cuda")


@pytest.mark.parametrize(
    ("settings", "variable", "expected"),
    [
        ({}, "", 1),
        ({}, "3", 3),
        ({}, "64", 4),
        ({"threads": 2}, "1", 2),
        ({"device": "cuda"}, "", 4),
        ({"device": "cuda"}, "1", 1),
    ],
)
def test_a_process_takes_one_thread_unless_it_is_told_otherwise(monkeypatch, settings, variable, expected):
    monkeypatch.setattr(devices, "physical_cores", lambda: 8)
    monkeypatch.setenv("OMP_NUM_THREADS", variable)
    assert devices.thread_count(Config(**settings), processes=2) == expected


@pytest.mark.skipif(os.name == "nt", reason="a run has one process there")
def test_a_default_run_on_two_cores_stores_its_processes_resumes_with_them_and_is_compared_by_them(
    shuangsheng, tiny, tmp_path, monkeypatch
):
    (odd := tmp_path / "临时 文件").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(odd))
    monkeypatch.setattr(launching, "FEWEST_UPDATES", 1)
    monkeypatch.setattr(launching, "physical_cores", lambda: 2)
    settings = {"threads": 0, "steps": 8 * UPDATE}
    whole = train(tiny, tmp_path / "whole", **settings)
    state = load_checkpoint(whole.folder / "last.safetensors")
    assert state.info["progress"]["updates"] == 4 and "\nprocesses = 2 " in (whole.folder / "config.toml").read_text()
    assert (state.extras["tables.deals.deck"].array[0] != state.extras["tables.deals.deck"].array[1]).any()
    with pytest.warns(UserWarning, match="paused"):
        parted = train(tiny, tmp_path / "parted", minutes=1e-6, **settings)

    monkeypatch.setattr(launching, "physical_cores", lambda: 1)
    assert same_state(whole.folder, train(out=parted, resume=True, minutes=0).folder)
    alone = train(tiny, tmp_path / "alone", seed=1, **settings)
    groups = json.loads(shuangsheng("compare", whole.folder, alone.folder, "--json")[1])["groups"]
    assert [group["name"] for group in groups] == ["processes=2", "processes=1"]
    with pytest.warns(UserWarning, match="had 2 processes, and goes on with 1"):
        train(out=whole, resume=True, processes=1, steps=9 * UPDATE)


def test_threads_step_the_tables_as_one_does(tiny, monkeypatch):
    monkeypatch.setattr(threads, "FEWEST_TABLES", 2)
    one = train(tiny, tiny.parent / "one", steps=4 * UPDATE)
    monkeypatch.setattr(trainer, "Threads", lambda _: threads.Threads(3))
    assert same_state(one.folder, train(tiny, tiny.parent / "three", steps=4 * UPDATE).folder)


def test_a_run_takes_a_process_for_each_core_where_that_can_help(monkeypatch):
    monkeypatch.setattr(launching, "physical_cores", lambda: 4)
    monkeypatch.setattr(launching, "usable_bytes", lambda: 1e11)
    changes = [{}, {"threads": 1}, {"device": "cuda"}, {"steps": 100_000}, {"steps": 1_000_000}, {"processes": 7}]
    found = [launching.processes_for(replace(Config(), **each), False) for each in changes]
    assert found == ([1] * 5 if os.name == "nt" else [4, 1, 1, 1, 2]) + [7]
    assert launching.processes_for(Config(), True) == 1
    monkeypatch.setattr(launching, "usable_bytes", lambda: 3e9)
    assert launching.processes_for(Config(), False) <= 2


def test_a_run_starts_its_own_processes_and_names_the_failure_of_one(tiny):
    (tiny.parent / "mine.py").write_text(
        "from shuangsheng.training import PPO\n"
        "class Fails(PPO):\n"
        "    def loss(self, batch):\n"
        "        assert not self.ranks.rank or self.progress < 0.5, 'out of luck'\n"
        "        return super().loss(batch)\n"
    )
    with pytest.raises(InputError, match=r"processes failed \(AssertionError: out of luck\)"):
        train(
            tiny,
            out := tiny.parent / "run",
            steps=8 * UPDATE,
            processes=2,
            algorithm=f"py:{tiny.parent / 'mine.py'}:Fails",
        )
    assert saved_steps(out) == 4 * UPDATE and "GLOO_SOCKET_IFNAME" not in os.environ
    assert load_checkpoint(out / "last.safetensors").extras["tables.deals.deck"].shape[0] == 2
