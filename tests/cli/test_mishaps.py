"""A full disk, a damaged file or an impossible setting loses no work, and gets advice that helps."""

import errno
import json
import subprocess
import sys

import onnx
import pytest
import torch
from onnx import TensorProto, helper
from paths import SAMPLES
from training_support import on_update

from shuangsheng import files
from shuangsheng.agents import load_agent
from shuangsheng.agents.evaluators import onnx_graph
from shuangsheng.agents.outside import command
from shuangsheng.arena import duel, read_records
from shuangsheng.arena.record_files import RecordWriter
from shuangsheng.env import shuangsheng_v0
from shuangsheng.errors import InputError, shell_word
from shuangsheng.training.devices import device_named

FORKING = """
import gymnasium, torch
torch.set_num_threads(2)
torch.ones(1000, 1000) @ torch.ones(1000, 1000)
make = lambda: gymnasium.make("shuangsheng:Shuangsheng-v0", partner="best-1", opponents="best")
from stable_baselines3.common.vec_env import SubprocVecEnv
for env in gymnasium.vector.AsyncVectorEnv([make], context="fork"), SubprocVecEnv([make], "fork"):
    env.reset()
    for _ in range(20):
        env.step([54])
    env.close()
"""


@pytest.mark.parametrize("lost", ["deals.jsonl", "table.csv"])
def test_a_file_that_cannot_be_written_costs_neither_the_result_nor_the_others(
    shuangsheng, tmp_path, monkeypatch, lost
):
    def full(source, target, renamed=files.renamed):
        if target.name == lost:
            raise OSError(errno.ENOSPC, "No space left on device")
        renamed(source, target)

    monkeypatch.setattr(files, "renamed", full)
    monkeypatch.chdir(tmp_path)
    outputs = "--record", "deals.jsonl", "--csv", "table.csv", "--html", "page.html"
    status, out, err = shuangsheng("evaluate", "heuristic", "random", "--deals", 4, *outputs)
    assert status and "Verdict" in out and "No space" in err and lost in err
    assert {path.name for path in tmp_path.iterdir()} == set(outputs[1::2]) - {lost}


def test_a_file_that_appears_during_the_work_is_kept(tmp_path):
    record = RecordWriter(tmp_path / "a.jsonl")
    (tmp_path / "a.jsonl").write_text("theirs")
    with pytest.warns(UserWarning, match="appeared"):
        record.write(["ou", "rs"])
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a.jsonl": "theirs", "a-2.jsonl": "ours"}


@pytest.mark.parametrize("flags", [(), ("--resume",)])
def test_a_users_own_config_in_the_folder_is_left_alone(shuangsheng, tiny, tmp_path, flags):
    (config := tmp_path / "config.toml").write_text("width = 8  # mine")
    status, _, err = shuangsheng("train", tiny, "--out", tmp_path, *flags)
    assert status and "another --out" in err and "--resume" not in err and config.read_text() == "width = 8  # mine"


def test_damaged_weights_block_only_what_needs_them(shuangsheng, tiny, tmp_path):
    run = tmp_path / "run"
    assert shuangsheng("train", tiny, "--out", run, "--steps", 1024)[0] == 0
    (run / "best.safetensors").write_bytes(b"")
    assert shuangsheng("train", "--out", run, "--resume", "--steps", 2048)[0] == 0 and load_agent(run).version
    whole = (run / "last.safetensors").read_bytes()
    for damaged in whole[:-100], bytes(len(whole)):
        (run / "last.safetensors").write_bytes(damaged)
        status, _, err = shuangsheng("train", "--out", run, "--resume", "--steps", 4096)
        assert status and f'--init "{run / "best.safetensors"}"' in err


def test_rollouts_that_would_not_fit_the_memory_are_refused_first(shuangsheng, tiny, tmp_path, monkeypatch):
    monkeypatch.setattr("shuangsheng.training.memory.usable_bytes", lambda: 2 * 10**8)
    status, _, err = shuangsheng("train", tiny, "--out", tmp_path / "run", "--tables", 8192)
    assert status and "--tables" in err and "GB" in err and not (tmp_path / "run").exists()


def test_an_endless_onnx_graph_is_stopped(tmp_path, monkeypatch):
    def value(name, kind=TensorProto.FLOAT, shape=("n", 55)):
        return helper.make_tensor_value_info(name, kind, shape)

    body = helper.make_graph(
        [helper.make_node("Identity", ["go"], ["on"]), helper.make_node("Neg", ["x"], ["y"])],
        "body",
        [value("turn", TensorProto.INT64, ()), value("go", TensorProto.BOOL, ()), value("x")],
        [value("on", TensorProto.BOOL, ()), value("y")],
    )
    nodes = [
        helper.make_node("Cast", ["action_mask"], ["start"], to=TensorProto.FLOAT),
        helper.make_node("Loop", ["", "", "start"], ["logits"], body=body),
    ]
    inputs = [value("observation", TensorProto.UINT8, ("n", 2716)), value("action_mask", TensorProto.INT8)]
    graph = helper.make_graph(nodes, "endless", inputs, [value("logits")])
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=9), tmp_path / "a.onnx")
    monkeypatch.setattr(onnx_graph, "RUN_SECONDS", 0.1)
    with pytest.raises(InputError, match="endless loop"):
        duel(str(tmp_path / "a.onnx"), "random", deals=2)


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
def test_forked_environments_play_after_their_parent_has_used_torchs_threads():
    assert subprocess.run([sys.executable, "-c", FORKING], timeout=600, check=False).returncode == 0


def test_last_after_the_deal_says_to_reset():
    env = shuangsheng_v0.env()
    env.reset(seed=0)
    for _ in env.agent_iter():
        seen, _, over, _, _ = env.last()
        env.step(None if over else seen["action_mask"].argmax())
    with pytest.raises(InputError, match="reset"):
        env.last()


def test_a_plus_in_a_path_makes_no_team(shuangsheng, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (folder := tmp_path / "a + b").mkdir()
    (folder / "best.safetensors").write_bytes((SAMPLES / "recall-v2.safetensors").read_bytes())
    (folder / "bot.py").write_text("def choose(view):\n    return view['legal'][0]\n")
    names = ["a + b@easy", "py:a + b/bot.py:choose"]
    assert shuangsheng("evaluate", *names, "--deals", 2, "--record", "r")[0] == 0
    assert set(next(read_records("r")).players) == set(names)


def test_a_windows_command_keeps_its_backslashes(monkeypatch):
    monkeypatch.setattr(command, "WINDOWS", True)
    words = command.split(r""""C:\My Bots\bot.exe" --weights D:\nets\li's.bin""")
    assert words == [r"C:\My Bots\bot.exe", "--weights", r"D:\nets\li's.bin"]


@pytest.mark.parametrize("words", ["can't allocate memory", "not enough memory"], ids=["Linux", "Windows"])
def test_memory_that_runs_out_gets_one_line(shuangsheng, tiny, monkeypatch, words):
    def fail(_):
        raise RuntimeError(f"DefaultCPUAllocator: {words}: you tried to allocate 8 bytes.")

    on_update(monkeypatch, 1, fail)
    status, _, err = shuangsheng("train", tiny, "--out", tiny.parent / "run")
    assert status == 2 and "the memory ran out; lower --tables" in err


def test_more_processes_than_gpus_share_them(monkeypatch):
    monkeypatch.setattr("torch.cuda.device_count", lambda: 2)
    monkeypatch.setattr("torch.backends.cuda.is_built", lambda: True)
    monkeypatch.setattr("torch.ones", lambda size, device: torch.zeros(size))
    monkeypatch.setenv("LOCAL_RANK", "3")
    assert [str(device_named(name)) for name in ("cuda", "cuda:0")] == ["cuda:1", "cuda:0"]
    with pytest.raises(InputError, match="finds only 2"):
        device_named("cuda:2")


def test_a_users_text_cannot_steer_the_terminal_or_a_shell(shuangsheng, tiny, tmp_path):
    name, record = "\x1b]0;title\x07\x9b31m$(id)", tmp_path / "deals.jsonl"
    deal = json.loads((SAMPLES / "record-v1.jsonl").read_text().splitlines()[0])
    record.write_text(json.dumps(deal | {"players": [name, "b", "b", "b"]}))
    run = tmp_path / (name if sys.platform != "win32" else "run")
    for words in (
        ("review", record, "--player", "nobody"),
        ("replay", record),
        ("train", tiny, "--out", run, "--imitate", record, "--imitate-player", "nobody"),
        ("train", tiny, "--out", run, "--steps", 256),
        ("evaluate", run, "random", "--deals", 2),
    ):
        said = "".join(shuangsheng(*words)[1:])
        assert "title" in said or sys.platform == "win32"
        assert not set(said) & set("\x1b\x07\x9b")
    assert shell_word("a $(id)") == ("'a $(id)'" if sys.platform != "win32" else '"a $(id)"')
