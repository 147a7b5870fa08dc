"""`train playout`: a small copy of a policy, for its search to play on with."""

import pytest
from paths import ROOT
from positions import views_of_a_deal
from training_support import UPDATE

from shuangsheng.agents import check_move, load_agent
from shuangsheng.agents.checkpoints.file import load_checkpoint
from shuangsheng.agents.naming import SHIPPED
from shuangsheng.errors import InputError
from shuangsheng.training import train

SAMPLES = ROOT / "tests" / "samples"
SHORT = {"steps": 4 * UPDATE, "tables": 16, "minibatch": 128, "eval_deals": 8, "processes": 1, "export": False}


@pytest.mark.parametrize("sample", ["run-v4", "own-network-v3.safetensors"])
def test_the_run_is_its_teacher_with_a_playout_policy(tmp_path, sample):
    teacher = load_agent(SAMPLES / sample)
    agent = load_agent(train("playout", tmp_path, teacher=str(SAMPLES / sample), **SHORT).folder)
    assert agent.version == teacher.version and agent.network.heads == teacher.network.heads
    assert agent.network.playout and not teacher.network.playout and agent.trained_rules == teacher.trained_rules
    expert = load_agent(f"{tmp_path}@expert:2")
    assert expert.version.startswith(f"{teacher.version}+")
    assert load_agent(f"{SAMPLES / sample}@expert").version == teacher.version
    assert load_checkpoint(tmp_path / "last.safetensors").rules == teacher.trained_rules
    for view in views_of_a_deal("chaodipi", 0)[::12]:
        assert agent.choose(view) == teacher.choose(view)
        check_move(view, expert.choose(view))


@pytest.mark.parametrize(("teacher", "cause"), [("best-1", "cannot search"), ("heuristic", "policy")])
def test_a_teacher_that_has_no_use_for_one_is_refused(tmp_path, teacher, cause):
    with pytest.raises(InputError, match=cause):
        train("playout", tmp_path / "run", teacher=teacher, **SHORT)
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(("config", "is_kept"), [("belief", True), ("lookahead", True), ("finetune", False)])
def test_it_is_kept_only_while_the_policys_moves_stay_nearly_the_same(tmp_path, config, is_kept):
    run = train(config, tmp_path, init="best", **SHORT)
    playout = load_checkpoint(run.folder / "last.safetensors").playout
    assert playout == (load_checkpoint(SHIPPED).playout if is_kept else None)
