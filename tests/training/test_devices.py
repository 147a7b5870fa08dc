"""Training off the CPU, and on several cores."""

import os
from dataclasses import replace

import pytest
import torch
from pretend_device import DEVICE, PretendDevice
from training_support import UPDATE, on_update, same_state, saved_steps

from shuangsheng.agents.checkpoints.file import load_checkpoint
from shuangsheng.errors import InputError
from shuangsheng.training import threads, train, trainer
from shuangsheng.training.config import Config
from shuangsheng.training.runs import helpers

ALONE = {"past_share": 0, "eval_deals": 4, "rules": ["chaodipi"], "checkpoint_seconds": 1000}


@pytest.fixture
def device(monkeypatch):
    monkeypatch.setattr(trainer, "device_named", lambda _: DEVICE)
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
        {"network": "suits"},
        {"algorithm": "distil", "teacher": "best", "imitation_steps": 0},
    ],
)
def test_an_update_waits_for_the_device_once_for_each_step_and_a_handful_of_times_more(
    tiny, device, monkeypatch, settings
):
    counts = []
    for number in (3, 4):
        on_update(monkeypatch, number, lambda _: counts.append((device.waits.total(), device.operations)))
    run = train(tiny, tiny.parent / "run", steps=4 * UPDATE, **ALONE, **settings)
    waits, operations = (after - before for before, after in zip(*counts, strict=True))
    assert 16 < waits <= 16 + 5 and operations > 1000, device.waits
    assert "critic" in load_checkpoint(run.folder / "best.safetensors").trained
    assert saved_steps(train(out=run.folder, resume=True, steps=5 * UPDATE).folder) == 5 * UPDATE


def test_threads_step_the_tables_as_one_does(tiny, monkeypatch):
    monkeypatch.setattr(threads, "FEWEST_TABLES", 2)
    one = train(tiny, tiny.parent / "one", steps=4 * UPDATE)
    monkeypatch.setattr(trainer, "Threads", lambda _: threads.Threads(3))
    assert same_state(one.folder, train(tiny, tiny.parent / "three", steps=4 * UPDATE).folder)


def test_a_run_takes_a_process_for_each_core_where_that_can_help(monkeypatch):
    monkeypatch.setattr(helpers, "physical_cores", lambda: 4)
    monkeypatch.setattr(helpers, "usable_bytes", lambda: 1e11)
    changes = [{}, {"threads": 1}, {"device": "cuda"}, {"steps": 100_000}, {"steps": 1_000_000}, {"processes": 7}]
    found = [helpers.processes_for(replace(Config(), **each), False) for each in changes]
    assert found == ([1] * 5 if os.name == "nt" else [4, 1, 1, 1, 2]) + [7]
    assert helpers.processes_for(Config(), True) == 1
    monkeypatch.setattr(helpers, "usable_bytes", lambda: 3e9)
    assert helpers.processes_for(Config(), False) <= 2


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
