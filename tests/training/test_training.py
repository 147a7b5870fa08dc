"""Whole runs of `shuangsheng train`, small enough to take a second each."""

import errno
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time

import numpy as np
import pytest
import safetensors.torch
import torch
from paths import ROOT, SAMPLES
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from training_support import TINY, UPDATE, on_update, same_state, saved_steps

from shuangsheng.agents import load_agent
from shuangsheng.agents.checkpoints.file import load_checkpoint
from shuangsheng.env import Rules
from shuangsheng.training.runs.folder import RunFolder
from shuangsheng.training.runs.state import whole_state


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """A run that nothing interrupted."""
    from shuangsheng.cli import main

    folder = tmp_path_factory.mktemp("finished")
    (folder / "tiny.toml").write_text(TINY)
    assert main(["train", str(folder / "tiny.toml"), "--out", str(folder / "run")]) == 0
    return folder / "run"


def test_a_run_leaves_its_summary_curve_logs_and_checkpoints(finished):
    summary = json.loads((finished / "summary.json").read_text())
    assert [point["steps"] for point in summary["curve"]] == [0, 8 * UPDATE, 16 * UPDATE, 24 * UPDATE]
    assert summary["best"]["checksum"] == load_agent(finished).version
    assert set(summary["results"]) == {"random", "heuristic"}
    assert (finished / "curve.png").read_bytes().startswith(b"\x89PNG")
    assert len(list((finished / "checkpoints").iterdir())) == 4
    events = EventAccumulator(str(finished / "tensorboard")).Reload()
    assert len(events.Scalars("loss/value")) == 24
    assert len(events.Scalars("loss/imitation")) == 2
    logged = [event.value for event in events.Scalars("strength/win_rate")]
    assert logged == pytest.approx([point["win_rate"] for point in summary["curve"]])
    manual = (ROOT / "docs" / "reference" / "metrics.md").read_text(encoding="utf-8")
    tags = [tag.replace("0 random", "0 heuristic") for tag in events.Tags()["scalars"]]
    assert [tag for tag in tags if f"`{tag}`" not in manual] == []


def test_the_main_job_learns_measures_and_exports(shuangsheng, tmp_path):
    status, out, _ = shuangsheng(
        *("train", "quick", "--out", tmp_path, "--steps", 100_000, "--imitation-steps", 0, "--eval-deals", 200),
        *("--tables", 128, "--minibatch", 512, "--threads", 1),
    )
    assert status == 0
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert summary["curve"][0]["score"] + 0.7 < summary["curve"][-1]["score"]
    assert summary["results"]["random"]["win_rate"] > 0.7
    assert "against heuristic" in out
    assert {"policy.onnx", "policy.pt", "manifest.json"} <= {path.name for path in (tmp_path / "export").iterdir()}


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_saves_and_the_resumed_run_ends_the_same(shuangsheng, tiny, finished, monkeypatch, number):
    out = tiny.parent / "run"
    on_update(monkeypatch, 11, lambda _: signal.raise_signal(number))
    status, _, err = shuangsheng("train", tiny, "--out", out, "--checkpoint-seconds", 1000)
    assert (status, saved_steps(out)) == (128 + number, 11 * UPDATE)
    assert "--resume" in err
    assert not same_state(out, finished)
    assert shuangsheng("train", "--out", out, "--resume")[0] == 0
    assert same_state(out, finished)


def test_a_killed_run_resumes_to_the_same_weights(shuangsheng, tiny, finished):
    out = tiny.parent / "run"
    command = [sys.executable, "-m", "shuangsheng", "train", tiny, "--out", out]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        while not (out / "checkpoints" / f"step-{8 * UPDATE:012d}.safetensors").exists():
            assert process.poll() is None
            time.sleep(0.005)
        process.kill()
    assert saved_steps(out) < 24 * UPDATE
    assert shuangsheng("train", tiny, "--out", out, "--resume")[0] == 0
    assert same_state(out, finished)
    assert not list(out.rglob("*.tmp"))


def test_another_seed_gives_other_weights(shuangsheng, tiny, finished):
    assert shuangsheng("train", tiny, "--out", tiny.parent / "run", "--seed", 1)[0] == 0
    assert not same_state(tiny.parent / "run", finished)


def test_a_nan_stops_the_run_with_the_last_good_state_whole(shuangsheng, tiny, finished, monkeypatch):
    out = tiny.parent / "run"
    with monkeypatch.context() as patch:
        on_update(patch, 5, lambda run: run.algorithm.policy.network.outcome.bias.data.fill_(torch.nan))
        status, _, err = shuangsheng("train", tiny, "--out", out)
    assert (status, saved_steps(out)) == (2, 4 * UPDATE)
    assert "NaN" in err.splitlines()[-1]
    assert shuangsheng("train", "--out", out, "--resume")[0] == 0
    assert same_state(out, finished)


def test_a_full_disk_stops_the_run_with_the_last_good_state_whole(shuangsheng, tiny, monkeypatch):
    def half_written(descriptor):
        os.ftruncate(descriptor, 100)
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    out = tiny.parent / "run"
    on_update(monkeypatch, 5, lambda _: monkeypatch.setattr(os, "fsync", half_written))
    status, _, err = shuangsheng("train", tiny, "--out", out)
    assert (status, saved_steps(out)) == (2, 4 * UPDATE)
    assert os.strerror(errno.ENOSPC) in err.splitlines()[-1]
    assert not list(out.rglob("*.tmp"))


def test_a_folder_is_not_overwritten(shuangsheng, tiny, finished):
    before = (finished / "last.safetensors").read_bytes()
    status, _, err = shuangsheng("train", tiny, "--out", finished)
    assert (status, err.count("\n")) == (2, 1)
    assert "already holds a run" in err
    assert (finished / "last.safetensors").read_bytes() == before
    assert "is not empty" in shuangsheng("train", tiny, "--out", tiny.parent, "--resume")[2]
    assert "is a file" in shuangsheng("train", tiny, "--out", tiny)[2]
    assert "no run to resume" in shuangsheng("train", "--out", tiny.parent / "nothing", "--resume")[2]


def test_two_runs_cannot_share_a_folder(shuangsheng, tiny):
    first = RunFolder(tiny.parent / "run")
    first.claim(resume=False)
    status, _, err = shuangsheng("train", tiny, "--out", first.path, "--resume")
    first.release()
    assert status == 2
    assert "another run is writing" in err


def test_resuming_with_another_network_names_the_field(shuangsheng, tiny, finished):
    before = (finished / "config.toml").read_text()
    assert "width is 16" in shuangsheng("train", "--out", finished, "--resume", "--width", 16)[2]
    tiny.write_text(TINY.replace("card_width = 4", "card_width = 6"))
    assert "card_width is 6" in shuangsheng("train", tiny, "--out", finished, "--resume")[2]
    assert (finished / "config.toml").read_text() == before


def test_resuming_keeps_the_flags_of_the_first_start(shuangsheng, tiny):
    out = tiny.parent / "run"
    assert shuangsheng("train", tiny, "--out", out, "--width", 12, "--steps", UPDATE)[0] == 0
    assert shuangsheng("train", tiny, "--out", out, "--resume")[0] == 0
    assert saved_steps(out) == UPDATE


def test_a_run_killed_before_its_first_timed_save_keeps_its_flags(shuangsheng, tiny, monkeypatch):
    def die(_):
        raise SystemExit

    out = tiny.parent / "run"
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        on_update(patch, 1, die)
        shuangsheng("train", tiny, "--out", out, "--checkpoint-seconds", 60, "--rules", "common", "--steps", UPDATE)
    assert shuangsheng("train", tiny, "--out", out, "--resume")[0] == 0
    assert load_checkpoint(out / "last.safetensors").rules == (Rules.load("common"),)


def test_a_policy_without_its_state_is_not_trained_over(shuangsheng, finished, tmp_path):
    out = shutil.copytree(finished, tmp_path / "run")
    (out / "last.safetensors").unlink()
    assert "--init" in shuangsheng("train", "--out", out, "--resume")[2]
    shutil.copy(out / "best.safetensors", out / "last.safetensors")
    assert "--init" in shuangsheng("train", "--out", out, "--resume")[2]
    assert load_agent(out).version == load_agent(finished).version


def test_resuming_follows_edits_to_the_config_and_refuses_a_spent_budget(shuangsheng, finished, tiny):
    out = shutil.copytree(finished, tiny.parent / "run")
    assert "give a larger total" in shuangsheng("train", "--out", out, "--resume", "--steps", 100)[2]
    assert "init is 'best'" in shuangsheng("train", "--out", out, "--resume", "--init", "best")[2]
    tiny.write_text(TINY.replace("pool_size = 3", "clip = 0.1"))
    assert (
        "clip would do nothing: the run has used its budget" in shuangsheng("train", tiny, "--out", out, "--resume")[2]
    )
    assert shuangsheng("train", tiny, "--out", out, "--resume", "--steps", 25 * UPDATE)[0] == 0
    assert {"pool_size = 8", "clip = 0.1"} <= {line.split("  #")[0] for line in (out / "config.toml").open()}


def test_a_briefly_refused_rename_does_not_end_the_run(shuangsheng, tiny, monkeypatch):
    refusals, replace = [PermissionError(errno.EACCES, "in use")] * 2, os.replace

    def held_open(source, target):
        if refusals:
            raise refusals.pop()
        replace(source, target)

    monkeypatch.setattr(os, "replace", held_open)
    assert shuangsheng("train", tiny, "--out", tiny.parent / "run", "--steps", UPDATE)[0] == 0
    assert not refusals


def test_a_warm_start_takes_the_weights_and_sizes_and_learns_house_rules(shuangsheng, tiny, finished):
    out, house = tiny.parent / "run", tiny.parent / "house.toml"
    house.write_text("throws = true")
    words = ("train", "quick", "--out", out, "--init", finished, "--rules", house, "--no-export", "--threads", 1)
    assert "width is 4" in shuangsheng(*words, "--width", 4)[2]
    assert shuangsheng(*words, "--steps", 1, "--tables", 8, "--eval-deals", 4)[0] == 0
    assert load_agent(out / "checkpoints" / f"step-{0:012d}.safetensors").version == load_agent(finished).version
    assert "imitation_steps = 0 " in (out / "config.toml").read_text()
    house.unlink()
    assert shuangsheng("train", "--out", out, "--resume", "--steps", 1000)[0] == 0
    assert load_checkpoint(out / "last.safetensors").rules == (Rules(throws=True),)


def test_a_stored_run_of_version_1_resumes(shuangsheng, tmp_path):
    out = shutil.copytree(SAMPLES / "run-v1", tmp_path / "run")
    before = saved_steps(out)
    assert shuangsheng("train", "--out", out, "--resume", "--steps", 2 * before)[0] == 0
    assert saved_steps(out) == 2 * before and load_checkpoint(out / "last.safetensors").policy.model == "suits"
    curve = json.loads((out / "summary.json").read_text())["curve"]
    assert curve[:-1] == json.loads((SAMPLES / "run-v1" / "summary.json").read_text())["curve"]


def test_an_unfinished_run_of_version_1_resumes_with_its_optimiser_and_its_deals(shuangsheng, tmp_path, monkeypatch):
    out, found = shutil.copytree(SAMPLES / "run-v1-unfinished", tmp_path / "run"), {}
    old = safetensors.torch.load_file(out / "last.safetensors")

    def look(run):
        found["state"] = run.algorithm.optimizer.state[run.algorithm.policy.network.trunk.entry.weight][
            "exp_avg"
        ].clone()
        found["deals"] = run.collector.deals.records.copy()

    on_update(monkeypatch, 12, look)
    assert shuangsheng("train", "--out", out, "--resume")[0] == 0
    assert saved_steps(out) == 24 * UPDATE
    assert torch.equal(found["state"], old["optimizer.2.mean"])
    assert all(deck.tobytes() in old["deals"].numpy().tobytes() for deck in found["deals"]["deck"])
    assert found["deals"]["now"]["table"]["plays"].max() > 8


@pytest.mark.parametrize("name", ["run-v2", "run-v2-recall", "run-v3", "run-v4"])
def test_a_stored_run_resumes_with_its_weights_and_its_deals(shuangsheng, tmp_path, monkeypatch, name):
    out, found = shutil.copytree(SAMPLES / name, tmp_path / "run"), []
    old = load_checkpoint(out / "last.safetensors")
    on_update(monkeypatch, old.info["progress"]["updates"] + 1, lambda run: found.append(whole_state(run)))
    assert shuangsheng("train", "--out", out, "--resume", "--steps", 25 * UPDATE)[0] == 0
    assert saved_steps(out) == 25 * UPDATE and (found[0].weights, found[0].trained) == (old.weights, old.trained)
    for key, blob in old.extras.items():
        if key.startswith("tables."):  # a field may have grown
            assert np.array_equal(found[0].extras[key].array[tuple(map(slice, blob.shape))], blob.array), key
        else:
            assert found[0].extras[key] == blob, key


# A gloo thread that is left when Python exits aborts the process, but only now and then, so look for the thread.
MAIN_THEN_NO_GLOO_THREAD = """
from pathlib import Path
from shuangsheng.cli import main

status = main()
threads = [path.read_text() for path in Path("/proc/self/task").glob("*/comm")]
assert not any("gloo" in name for name in threads), threads
raise SystemExit(status)
"""


def test_two_processes_train_one_policy_and_resume(tiny):
    script = tiny.with_name("command.py")
    script.write_text(MAIN_THEN_NO_GLOO_THREAD)

    def torchrun(out, *flags):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        launcher = [
            "-m",
            "torch.distributed.run",
            "--nproc-per-node=2",
            "--master-addr=127.0.0.1",
            f"--master-port={port}",
        ]
        command = [sys.executable, *launcher, script, "train", tiny, "--out", out, *flags]
        loopback = {"GLOO_SOCKET_IFNAME": "lo"} if sys.platform == "linux" else {}
        result = subprocess.run(command, capture_output=True, text=True, timeout=300, env=os.environ | loopback)
        assert result.returncode == 0, result.stderr
        return result.stdout

    whole, parted = tiny.parent / "whole", tiny.parent / "parted"
    assert torchrun(whole).count("best policy") == 1
    state = load_checkpoint(whole / "last.safetensors")
    assert state.info["progress"]["updates"] == 12
    assert np.not_equal(*state.extras["tables.deals.deck"].array).any()
    torchrun(parted, "--steps", str(24 * UPDATE), "--minutes", "1e-6")
    assert saved_steps(parted) == 2 * UPDATE
    torchrun(parted, "--resume", "--minutes", "0")
    assert same_state(whole, parted)
