import numpy as np
import pytest
import torch

from shuangsheng.agents import load_agent
from shuangsheng.agents.models.suits import PolicyNetwork, Shape
from shuangsheng.env import BatchEnv, Rules
from shuangsheng.errors import InputError
from shuangsheng.training.algorithms.ppo import advantages
from shuangsheng.training.config import PRESETS, Config, layered, read_settings
from shuangsheng.training.critic_inputs import SUIT_INPUTS, critic_inputs
from shuangsheng.training.rollout import FIXED, Collector, Rollout, sample
from shuangsheng.training.soap import Soap


@pytest.mark.parametrize("path", sorted(PRESETS.glob("*.toml")), ids=lambda path: path.stem)
def test_a_shipped_config_survives_being_written_out(path, tmp_path):
    config = layered(read_settings(path))
    (tmp_path / "again.toml").write_text(config.to_toml(), encoding="utf-8")
    assert layered(read_settings(tmp_path / "again.toml")) == config


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_config_as_people_save_it_reads_like_a_clean_one(tmp_path, encoding):
    text = '\r\nLearning-Rate = 0.001\r\n\r\nSTEPS = 1e6\r\nrules = "app"\r\nexport = "False"\r\noptimizer = "Adam"\r\n'
    (tmp_path / "mine.toml").write_bytes(text.encode(encoding))
    expected = Config(learning_rate=0.001, steps=10**6, minutes=0, rules=("app",), export=False, optimizer="adam")
    assert layered(read_settings(tmp_path / "mine.toml")) == expected


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("learning_rte = 1", 'did you mean "learning_rate"'),
        ("learning_rate = -1", "learning_rate is -1; give a number from"),
        ("learning_rate = nan", "learning_rate is nan"),
        ("tables = 2.5", "tables is 2.5; give a whole number"),
        ("tables = true", "tables is True"),
        ("rules = []", "rules is []"),
        ('rules = "comon"', 'did you mean "common"'),
        ('imitate = "heurstic"', 'did you mean "heuristic"'),
        ('device = "tpu"', "give cpu, cuda"),
        ('device = "cuda:99"', "does not find"),
        ("minutes = 0", "minutes and steps are both 0"),
        ("past_share = 0.6\nopponent_share = 0.6", "more than 1"),
        ("tables = 60000\nrollout = 1000", "over the limit"),
        ("version = 2", "upgrade"),
        ("seed = ", "not valid TOML"),
    ],
)
def test_a_bad_config_gets_one_line_before_any_work(shuangsheng, tmp_path, text, words):
    (tmp_path / "mine.toml").write_text(text)
    status, _, err = shuangsheng("train", tmp_path / "mine.toml", "--out", tmp_path / "run")
    assert (status, err.count("\n")) == (2, 1)
    assert words in err
    assert not (tmp_path / "run").exists()


def test_a_budget_flag_replaces_the_files_budget_of_either_kind():
    assert (layered({"minutes": 3}, {"steps": 9}).minutes, layered({"steps": 9}, {"minutes": 3}).steps) == (0, 0)
    with pytest.raises(InputError, match="seed is '-1'"):
        layered({"seed": "-1"})


def test_advantages_turn_sign_with_the_team_and_stop_at_a_deals_end():
    rollout = Rollout.empty(3, 1)
    rollout.team[:, 0] = [1, -1, 1, 1]
    rollout.learner[:] = rollout.fresh_move[:] = True
    rollout.reward[1], rollout.done[1] = 2, True
    values = np.array([[0.5], [-1], [0.25], [1]], np.float32)
    assert advantages(rollout, values, 0.5)[:, 0].tolist() == [0.5 + 0.5 * 1, -1, 0.75]
    rollout.fresh_move[1] = False  # the critic's guess at a half-built move drops out
    assert advantages(rollout, values, 0.5)[:, 0].tolist() == [2 - 0.5, -1, 0.75]


def test_shaped_rewards_add_up_to_the_score_and_the_win_bonus():
    config, rng = Config(tables=32, rollout=200, win_bonus=0.25, opponent_share=0.5), np.random.default_rng(0)
    network = PolicyNetwork(Shape(8, 0, 4, 4))
    rollout = Collector(config, [Rules()], rng).play(network.numpy_logits, {FIXED: load_agent("heuristic")}, None, rng)
    assert rollout.done.any(axis=0).all()
    totals = rollout.reward.cumsum(axis=0)[rollout.done.argmax(axis=0), np.arange(32)]
    assert np.abs(totals) % 1 == pytest.approx(0.25, abs=1e-4)
    assert totals[:16].mean() < -1  # an untrained learner in seats 0 and 2, against the heuristic
    assert (rollout.learner[:, :16] == (rollout.team[:, :16] == 1)).all()
    assert rollout.learner[:, 16:].all()


def test_sampling_follows_the_softmax_and_never_leaves_the_mask():
    logits = np.tile(np.array([-1e9, 0, -1e9, np.log(3), -1e9], np.float32), (20_000, 1))
    actions, log_probabilities = sample(logits, logits > -1e8, np.random.default_rng(0))
    assert set(actions) == {1, 3}
    assert (actions == 3).mean() == pytest.approx(0.75, abs=0.01)
    assert np.exp(log_probabilities) == pytest.approx(np.where(actions == 3, 0.75, 0.25))


def test_the_critic_is_shown_whole_hands_while_the_cards_are_drawn():
    batch = BatchEnv(8, seed=0)
    batch.reset()
    lengths = critic_inputs(batch.deals.records)[1].view(SUIT_INPUTS)["length"].sum(axis=(1, 2))
    assert all(sorted(row) in ([25] * 4, [25, 25, 25, 33]) for row in lengths.tolist())


def fitted(make_optimizer):
    """The loss after fitting a linear map to inputs whose columns are nearly the same."""
    torch.manual_seed(0)
    inputs = torch.randn(256, 1) + 0.05 * torch.randn(256, 8)
    targets, weight = inputs @ torch.randn(8, 4), torch.zeros(4, 8, requires_grad=True)
    optimizer = make_optimizer([weight])
    for _ in range(400):
        optimizer.zero_grad()
        (loss := (inputs @ weight.T - targets).square().mean()).backward()
        optimizer.step()
    return loss.item()


def test_soap_is_adam_without_rotation_and_better_with_it():
    adam = fitted(lambda weights: torch.optim.Adam(weights, 0.02, betas=(0.9, 0.99)))
    assert fitted(lambda weights: Soap(weights, 0.02, rotate=False)) == pytest.approx(adam, rel=1e-2)
    assert fitted(lambda weights: Soap(weights, 0.02)) < adam / 100
