"""From a duel to its record, and on to arrays."""

import re

import numpy as np
import pytest

from shuangsheng.agents import load_agent
from shuangsheng.agents.evaluators.base import action_scores, softmax
from shuangsheng.arena import dataset, datasets, duel, read_records
from shuangsheng.env import BatchEnv, observation_parts
from shuangsheng.env.observation import state_encoding


def test_a_datasets_actions_play_its_deals_again(tmp_path):
    duel("heuristic", "random", "common", deals=4, record=(path := tmp_path / "deals.jsonl"))
    data = dataset(path, observation=1)
    for number, record in enumerate(read_records(path)):
        batch = BatchEnv(1, "common", observation=1)
        step, rows = batch.reset(setups=[record.setup]), np.flatnonzero(data["deal"] == number)
        for row in rows:
            for name in ("observation", "action_mask", "seat"):
                assert np.array_equal(getattr(step, name)[0], data[name][row])
            step = batch.step(data["action"][[row]])
        assert step.done[0] and np.array_equal(step.rewards[0, data["seat"][rows]], data["score"][rows])
    own = dataset(read_records(path), ["cards"], player="heuristic")
    assert own["observation"].shape[1] == 864 and ((own["seat"] + own["deal"]) % 2 == 0).all()
    with pytest.raises(ValueError, match="exists"):
        duel("heuristic", "random", record=path)


def test_it_can_have_the_hidden_groups_and_a_policys_probabilities(tmp_path):
    duel("best", "best", "chaodipi", deals=2, record=(path := tmp_path / "deals.jsonl"))
    groups, record = ["places", "hands", "open_suits"], next(read_records(path))
    data, plain = dataset([record], 1, hidden=groups, policy="best"), dataset([record], 1)
    assert data.keys() - plain.keys() == {"hidden", "probabilities"}
    assert all(np.array_equal(data[name], plain[name]) for name in plain)
    batch, network = BatchEnv(1, "chaodipi"), load_agent("best").network
    batch.reset(setups=[record.setup])
    for action, hidden, chances in zip(data["action"], data["hidden"], data["probabilities"], strict=True):
        assert np.array_equal(hidden, state_encoding(groups).states(batch.deals.records)[0])
        assert chances == pytest.approx(softmax(action_scores(network, batch.deals.now))[0], abs=1e-4)
        batch.step(np.array([action]))
    assert observation_parts(data["hidden"], groups)["places"].any()
    for wrong in ({"hidden": "places"}, {"hidden": ["cards"]}, {"policy": "heuristic"}, {"policy": "best@easy"}):
        with pytest.raises(ValueError, match=r"give a list of groups|no probabilities"):
            dataset(path, **wrong)


def test_the_two_plays_of_a_deck_share_its_number_in_every_piece_of_a_file(tmp_path):
    duel("heuristic", "heuristic", deals=6, record=(path := tmp_path / "deals.jsonl.gz"))
    data = dataset(path)
    pairs = set(zip(data["deal"] // 2, data["deck"], strict=True))
    assert len(pairs) == len(set(data["deck"])) == 3
    assert np.array_equal(dataset(read_records(path, skip=3))["deck"], data["deck"][data["deal"] >= 3])


def test_a_data_set_that_will_not_fit_is_refused_at_once(tmp_path, monkeypatch):
    duel("heuristic", "random", deals=200, record=(path := tmp_path / "deals.jsonl"))
    records, made, rows = list(read_records(path)), [], datasets._rows
    monkeypatch.setattr(datasets, "usable_bytes", lambda: 20_000_000)
    monkeypatch.setattr(datasets, "_rows", lambda *given: made.append(1) or rows(*given))
    for given, most_work in ((path, 5), (path.read_bytes(), 5), (records, 5), (iter(records), 60)):
        made.clear()
        with pytest.raises(ValueError, match="will not fit in memory") as refusal:
            dataset(given)
        assert len(made) <= most_work
    piece = int(re.search(r"(\d+)\)\)", str(refusal.value))[1])
    assert dataset(records[:piece])["deal"].max() == piece - 1


def test_a_duel_of_matches_is_the_commands(shuangsheng, tmp_path):
    result = duel("heuristic", "random", matches=3, record=tmp_path / "ours")
    assert shuangsheng("evaluate", "heuristic", "random", "--matches", 4, "--record", tmp_path / "its")[0] == 0
    assert (tmp_path / "ours").read_text() == (tmp_path / "its").read_text()
    assert (result.matches, result.win_rate, result.deals) == (4, 1, len(list(read_records(tmp_path / "ours"))))
