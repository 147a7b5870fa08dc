"""`shuangsheng.training.train`, imitating records, and `shuangsheng compare`."""

import json
import shutil

import numpy as np
import pytest
import torch
from training_support import UPDATE

from shuangsheng.agents import load_agent
from shuangsheng.arena import duel
from shuangsheng.env import Rules
from shuangsheng.errors import InputError
from shuangsheng.training import train


def test_a_run_is_an_agent_and_leaves_the_process_as_it_was(tiny):
    random_state = torch.get_rng_state()
    run = train(tiny, out=tiny.parent / "run", steps=np.int64(3 * UPDATE), threads=2, rules=Rules(self_counter=True))
    assert run.summary == json.loads((run.folder / "summary.json").read_text())
    assert load_agent(run).trained_rules == (Rules(self_counter=True),)
    assert torch.get_num_threads() == 1 and torch.equal(torch.get_rng_state(), random_state)
    with pytest.raises(InputError, match='did you mean "minutes"'):
        train(tiny, minuts=1)


def test_recorded_deals_are_imitated_and_only_the_player_named(shuangsheng, tmp_path):
    record = tmp_path / "deals.jsonl"
    shuangsheng("evaluate", "heuristic", "random", "--deals", 100, "--rules", "common", "--record", record)
    settings = {"imitate": record, "steps": 30_000, "tables": 64, "minibatch": 256, "eval_deals": 4, "export": False}
    settings["threads"] = 1
    with pytest.warns(UserWarning, match="still imitating"):
        runs = [train("quick", tmp_path / name, imitate_player=name, **settings) for name in ("heuristic", "random")]
    result = duel(*(run.folder / "last.safetensors" for run in runs), deals=400)
    assert result.win_rate - result.win_rate_ci > 0.7

    with pytest.raises(InputError, match="allowed: heuristic, random"):
        train("quick", tmp_path / "nobody", imitate_player="me", **settings)
    record.write_text(record.read_text().replace('"points":', '"points":1', 1))
    with pytest.raises(InputError, match="line 1"):
        train("quick", tmp_path / "damaged", **settings)
    assert not (tmp_path / "damaged").exists()


def test_runs_that_differ_only_in_their_seed_are_one_group(shuangsheng, tiny, monkeypatch):
    monkeypatch.chdir(tiny.parent)
    runs = [train(tiny, f"runs/ppo-{seed}", seed=seed, steps=3 * UPDATE) for seed in range(3)]
    train(tiny, "runs/x", algorithm="dmc", steps=3 * UPDATE)
    shutil.copytree("runs/ppo-0", "runs/ppo-again")
    status, out, err = shuangsheng("compare", "runs", "--json")
    ppo, dmc = json.loads(out)["groups"]
    assert status == 0 and "left out" in err
    assert (ppo["name"], ppo["seeds"], dmc["name"]) == ("algorithm=ppo", [0, 1, 2], "algorithm=dmc")
    scores = [run.summary["results"]["random"]["score"] for run in runs]
    assert ppo["results"]["random"]["score"] == pytest.approx(np.mean(scores))
    assert ppo["results"]["random"]["score_ci"] == pytest.approx(4.303 * np.std(scores, ddof=1) / 3**0.5, rel=1e-3)
    assert dmc["results"]["random"]["score_ci"] is None

    for _ in range(2):  # it replaces its own plot, and no other file
        status, out, _ = shuangsheng("compare", *(run.folder for run in runs), "runs/x")
        assert status == 0 and "algorithm=dmc" in out
    assert (tiny.parent / "compare.png").read_bytes().startswith(b"\x89PNG")
    assert "stays" in shuangsheng("compare", "runs/x", "--plot", "runs/x/curve.png")[2]
    (tiny.parent / "runs/x/summary.json").write_text("{}")
    assert "damaged" in shuangsheng("compare", "runs/x")[2]
    assert "not a run folder" in shuangsheng("compare", "nothing")[2]
