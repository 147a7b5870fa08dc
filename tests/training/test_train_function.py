"""`shuangsheng.training.train`, imitating records, and `shuangsheng compare`."""

import json
import os
import shutil
import signal
import sys
import threading
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from paths import EXAMPLES, SAMPLES
from training_support import UPDATE, on_update

from shuangsheng.agents import load_agent
from shuangsheng.arena import duel, read_records
from shuangsheng.env import Rules
from shuangsheng.env.deals import Deals
from shuangsheng.env.setups import shuffled
from shuangsheng.errors import InputError
from shuangsheng.training import train
from shuangsheng.training.config import Config
from shuangsheng.training.demonstrators import RecordDemonstrator
from shuangsheng.training.own.checksums import code_version

MINE = """
from my_gain import GAIN
from shuangsheng.training import Algorithm

class Mine(Algorithm):
    def loss(self, batch):
        return GAIN * self.logits(batch).logsumexp(1).mean()
"""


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


def test_curves_over_decisions_compare_runs_at_the_same_step_however_long_they_took(shuangsheng, tiny):
    runs = [train(tiny, tiny.parent / str(seed), seed=seed, steps=UPDATE) for seed in range(2)]
    for run, seconds, rate in zip(runs, (10, 40), (0.483, 0.470), strict=True):
        curve = [{"steps": 0, "seconds": 0, "win_rate": 0.1}, {"steps": 1000, "seconds": seconds, "win_rate": rate}]
        (run.folder / "summary.json").write_text(json.dumps(run.summary | {"curve": curve}))
    (group,) = json.loads(shuangsheng("compare", *(run.folder for run in runs), "--json")[1])["groups"]
    expected = {"steps": 1000, "seconds": 25, "win_rate": 0.4765, "win_rate_ci": 12.706 * 0.0065}
    assert group["curve"][-1] == pytest.approx(expected, rel=1e-3)
    assert (group["curve_by_time"][-1]["seconds"], group["curve_by_time"][-1]["steps"]) == (10, 625)


def groups(shuangsheng, *runs):
    status, out, err = shuangsheng("compare", *map(os.fspath, runs), "--json")
    assert (status, err) == (0, "")
    return {group["name"]: group["seeds"] for group in json.loads(out)["groups"]}


def test_a_result_is_never_shown_under_settings_that_did_not_make_it(shuangsheng, tiny, monkeypatch):
    run = train(tiny, tiny.parent / "run", steps=3 * UPDATE)
    stored = {name: value for name, value in run.summary.items() if name != "method"}
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        on_update(patch, 4, lambda _: signal.raise_signal(signal.SIGINT))
        train(out=run, resume=True, steps=6 * UPDATE, clip=0.1)
    assert "has not finished" in shuangsheng("compare", run.folder)[2]
    assert json.loads((run.folder / "summary-1.json").read_text()) == run.summary
    (run.folder / "summary.json").write_text(json.dumps(stored))
    assert "has not finished" in shuangsheng("compare", run.folder)[2]
    train(out=run, resume=True)
    straight = train(tiny, tiny.parent / "straight", steps=6 * UPDATE, clip=0.1, seed=1)
    assert groups(shuangsheng, run, straight) == {"resumed after 100% of steps=768 clip=0.2": [0], "as given": [1]}


def test_edited_code_is_another_method_and_moved_code_is_not(shuangsheng, tiny, tmp_path):
    def trained(name, seed, file="mine.py", gain=1):
        (tmp_path / "my_gain.py").write_text(f"GAIN = {gain}")
        sys.modules.pop("my_gain", None)
        (tmp_path / file).write_text(MINE)
        return train(tiny, tmp_path / name, seed=seed, steps=UPDATE, algorithm=f"py:{tmp_path / file}:Mine")

    found = groups(shuangsheng, trained("a", 0), trained("b", 1, "moved.py"), trained("c", 0, gain=100))
    assert list(found.values()) == [[0, 1], [0]] and all(name.startswith("algorithm=Mine ") for name in found)


def test_a_script_is_known_by_its_code_and_not_by_its_seed(tmp_path, monkeypatch):
    def version(gain, seed):
        script.write_text(f"GAIN = {gain}\nclass Mine: pass\nseed = {seed}\ntrain('quick', f'runs/{seed}')")
        return code_version(type("Mine", (), {"__module__": "__main__"}))

    monkeypatch.setitem(sys.modules, "__main__", SimpleNamespace(__file__=str(script := tmp_path / "sweep.py")))
    assert version(1, 0) == version(1, 1) != version(2, 0)


def test_an_object_is_known_by_its_attributes_even_beside_one_that_cannot_be_pickled():
    def version(gain):
        return code_version(Holder(gain=torch.tensor(gain), lock=threading.Lock(), names={"a", "b"}, act=lambda: 0))

    class Holder(SimpleNamespace):
        pass

    assert version(1) == version(1) != version(2)


def test_a_users_network_is_not_labelled_with_our_sizes(shuangsheng, tiny, tmp_path):
    own = train(tiny, tmp_path / "own", steps=UPDATE, network=f"py:{EXAMPLES / 'own_network.py'}:Scorer")
    ours = [train(tiny, tmp_path / str(width), steps=UPDATE, width=width) for width in (12, 16)]
    assert list(groups(shuangsheng, own, *ours)) == [
        "network=Scorer",
        *(f"network=recall, width={n}" for n in (12, 16)),
    ]


def test_imitation_draws_from_the_whole_file_and_leaves_out_replaced_moves(tmp_path):
    _, first = next(next(read_records(SAMPLES / "record-v1.jsonl")).turns())
    deal = json.loads((SAMPLES / "record-v1.jsonl").read_text().splitlines()[0])
    deal["replaced"] = [[first.seat, "bid", first.dealt]]
    (tmp_path / "deals.jsonl").write_text(f"{json.dumps(deal)}\n" * 200)
    config, rng = (
        Config(imitate=str(tmp_path / "deals.jsonl"), imitation_steps=1000, tables=4),
        np.random.default_rng(0),
    )
    teacher = RecordDemonstrator(config, rng)
    lines = [int(record.where.rpartition(" ")[2]) for record in teacher._records]
    assert len(lines) == 24 and 60 < np.mean(lines) < 140
    deals = Deals([Rules()], shuffled(rng, 4))
    teacher.begin(deals, rng)
    assert not teacher.is_model(deals).any()
    deals.play(rows := np.arange(4), teacher._moves(deals, rows))
    assert teacher.is_model(deals).all()
