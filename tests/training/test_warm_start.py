"""What a run takes from `init`, from its rules and from its opponent, without being told."""

import shutil

import numpy as np
import pytest
from paths import EXAMPLES, SAMPLES
from training_support import UPDATE, on_update

from shuangsheng.agents import load_agent
from shuangsheng.agents.checkpoints.file import load_checkpoint
from shuangsheng.agents.checkpoints.saving import save_checkpoint
from shuangsheng.agents.naming import SHIPPED
from shuangsheng.errors import InputError
from shuangsheng.training import train
from shuangsheng.training.config import config_path
from shuangsheng.training.runs.folder import RunFolder
from shuangsheng.training.runs.plan import make_plan

MATCH_ONLY = {"jack_hook": True, "must_play": [], "takeover_gain": True, "last_level": "K"}


@pytest.fixture
def planned(tmp_path):
    return lambda config, **flags: make_plan(RunFolder(tmp_path / "run"), config_path(str(config)), flags, False).config


@pytest.mark.parametrize("name", ["quick", "hour", "dmc", "distil", "exploit", "finetune"])
def test_a_warm_start_takes_small_steps_whatever_shipped_config_it_is_given(planned, name):
    assert (planned(name, init="best").learning_rate, planned(name, init="best").entropy) == (1e-4, 0.015)


def test_a_users_own_steps_and_those_of_a_config_made_for_a_warm_start_stay(planned, tmp_path):
    (mine := tmp_path / "mine.toml").write_text("learning_rate = 0.01")
    assert (planned(mine, init="best").learning_rate, planned(mine, init="best").entropy) == (0.01, 0.015)
    assert planned("quick", init="best", entropy=0.5).entropy == 0.5
    assert planned("longer", init="best-2").learning_rate == 1.3e-3


def test_finetuning_keeps_the_objective_of_best_unless_it_is_told_otherwise(planned):
    config = planned("finetune")
    assert (config.match_share, config.win_bonus, config.point_bonus, config.manners_weight) == (0.5, 3.33, 0.2, 0.8)
    assert (config.partner_share, config.eval_opponent) == (0.2, "start")
    config = planned("finetune", win_bonus=1, opponent=["random"])
    assert (config.win_bonus, config.point_bonus, config.opponent_share, config.partner_share) == (1, 0.2, 0.5, 0)


def test_a_run_remembers_its_objective_and_an_earlier_releases_run_has_it_in_its_config(planned, tiny, tmp_path):
    run = train(tiny, tmp_path / "first", steps=3 * UPDATE, point_bonus=0.3)
    config = planned("finetune", init=str(shutil.copy(run.folder / "best.safetensors", tmp_path / "copy.safetensors")))
    assert (config.point_bonus, config.opponent, config.past_share) == (0.3, ("random",), 0.25)
    assert planned("finetune", init=str(SAMPLES / "run-v3")).partner_share == 0.25


def test_a_checkpoint_cannot_seat_a_program(planned, tmp_path):
    checkpoint = load_checkpoint(SHIPPED)
    checkpoint.info["objective"] |= {"opponent": ["cmd:anything"], "algorithm": "py:any.py:Thing"}
    save_checkpoint(checkpoint, path := tmp_path / "theirs.safetensors")
    with pytest.warns(UserWarning, match="outside the package"):
        config = planned("finetune", init=str(path))
    assert (config.opponent, config.partner_share, config.algorithm, config.win_bonus) == (
        ("heuristic",),
        0,
        "ppo",
        3.33,
    )


def test_a_warm_start_is_measured_against_its_start_even_once_that_is_gone_and_says_that_it_is_no_better(tiny):
    first = train(tiny, tiny.parent / "first", steps=3 * UPDATE)
    with pytest.warns(UserWarning, match="never clearly beat its starting point"):
        run = train(tiny, tiny.parent / "run", init=first, steps=UPDATE)
    assert run.summary["curve"][0]["win_rate"] == 0.5
    shutil.rmtree(first)
    results = train(out=run, resume=True, steps=2 * UPDATE).summary["results"]
    assert results["start"]["version"] == first.summary["best"]["checksum"]


def test_a_sharpened_belief_learns_at_tables_that_play_the_likeliest_cards(tmp_path, monkeypatch):
    def look(run):
        update = type(run.algorithm).update

        def checked(algorithm, rollout):
            seen, masks = rollout.observation[:-1][greedy := rollout.greedy[:-1]], rollout.mask[:-1][greedy]
            rows.append((greedy.sum(), (greedy & rollout.learner[:-1]).sum(), algorithm.targets(rollout)["greedy_row"]))
            assert greedy.ravel()[rows[0][2]].all() and masks.any(axis=1).all() and seen.any()
            update(algorithm, rollout)

        monkeypatch.setattr(type(run.algorithm), "update", checked)

    rows = []
    on_update(monkeypatch, 1, look)
    run = train("finetune", tmp_path, steps=1, tables=8, rollout=4, eval_deals=4, export=False, threads=1)
    assert rows[0][:2] == (2 * 4, 0)
    before, after = (load_checkpoint(path).weights for path in (SHIPPED, run.folder / "last.safetensors"))
    change = np.abs(after["network.guesser.places.weight"].array - before["network.guesser.places.weight"].array)
    assert 0 < change.max() < 1e-3


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ({}, (1, 0)),
        ({"rules": [MATCH_ONLY]}, (2, 0.5)),
        ({"rules": ["chaodipi"]}, (2, 0)),
        ({"rules": ["app", {"score_step": 20}]}, (2, 0)),
        ({"rules": [{"kitty_multiplier": "lead"}]}, (2, 0)),
        ({"match_share": 0.25}, (2, 0.25)),
        ({"rules": ["chaodipi"], "init": "best-2"}, (2, 0)),
    ],
)
def test_the_observation_and_the_tables_follow_the_rules(planned, flags, expected):
    config = planned("quick", **flags)
    assert (config.observation, config.match_share) == expected


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"rules": "chaodipi", "observation": 1}, "cannot learn ranked_suits.*--observation 2"),
        ({"match_share": 0.5, "network": "suits"}, 'cannot learn match_share, which only the group "worth" shows'),
        ({"rules": "chaodipi", "network": f"py:{EXAMPLES / 'own_network.py'}:Scorer"}, '"house"'),
        ({"rules": [MATCH_ONLY], "match_share": 0}, "matters only in a match.*--match-share"),
    ],
)
def test_rules_that_cannot_be_learned_are_refused(tiny, settings, words):
    with pytest.raises(InputError, match=words):
        train(tiny, tiny.parent / "run", **settings)
    assert not (tiny.parent / "run").exists()


def test_a_resumed_run_cannot_take_on_rules_that_it_cannot_see(tiny):
    run = train(tiny, tiny.parent / "run", steps=3 * UPDATE)
    with pytest.raises(InputError, match="cannot learn"):
        train(out=run, resume=True, steps=4 * UPDATE, rules="chaodipi")


def test_an_exploiter_imitates_its_opponent_and_is_chosen_and_measured_against_it(tmp_path):
    target = str(SAMPLES / "recall-v2.safetensors")
    small = {"width": 8, "suit_width": 4, "card_width": 4, "tables": 8, "eval_deals": 4, "imitation_steps": 100}
    run = train("exploit", tmp_path, opponent=target, steps=512, threads=1, **small)
    versions, version = run.summary["method"]["versions"], load_agent(target).version
    assert versions["imitate"] == versions["eval_opponent"] == run.summary["results"][target]["version"] == version
    assert load_checkpoint(run.folder / "best.safetensors").info["against"] == target
