"""One seat as a Gymnasium environment."""

import copy
import pickle
import random
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from positions import random_action

from shuangsheng.agents import load_agent
from shuangsheng.agents.base import RandomAgent, RulesWarning
from shuangsheng.env import IllegalMove, Rules
from shuangsheng.errors import InputError


def make(partner="heuristic", opponents="random", **settings):
    return gymnasium.make("shuangsheng:Shuangsheng-v0", partner=partner, opponents=opponents, **settings)


def play_out(env, seed=0):
    """The reward, terminated and truncated of the last step."""
    rng = random.Random(seed)
    while True:
        assert env.table.game.seat == env.seat
        _, reward, terminated, truncated, info = env.step(random_action(env.action_masks(), rng))
        assert np.array_equal(info["action_mask"], env.action_masks()) and "illegal_action" not in info
        if terminated or truncated:
            return reward, terminated, truncated
        assert reward == 0


class Spy(RandomAgent):
    def __init__(self):
        super().__init__()
        self.seats, self.closed = set(), False

    def actions(self, sights):
        self.seats.update(sights["seat"].tolist())
        return super().actions(sights)

    def close(self):
        self.closed = True


@pytest.mark.parametrize("episode", ["deal", "match"])
@pytest.mark.parametrize("rules", ["app", "common"])
@pytest.mark.filterwarnings("error", "ignore:.*is out of date")
def test_gymnasiums_check_env(rules, episode):
    check_env(make(rules=rules, episode=episode).unwrapped)


def test_the_default_company_is_the_shipped_policy():
    env = gymnasium.make("shuangsheng:Shuangsheng-v0")
    env.reset(seed=0)
    assert play_out(env)[1] and [agent.name for agent in env._agents] == ["best", "best"]


def test_its_id_is_all_that_a_new_process_needs():
    code = (
        "import gymnasium; gymnasium.make('shuangsheng:Shuangsheng-v0', partner='random', opponents='random').reset()"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("seat", [0, 3])
def test_agents_sit_where_they_should_and_the_reward_is_the_seats_score(seat):
    partner, opponents = Spy(), Spy()
    env = make(partner, opponents, seat=seat)
    env.reset(seed=0, options={"level": "9"})
    assert play_out(env) == (env.table.game.scores[seat], True, False) and env.table.game.setup.level == "9"
    assert (partner.seats, opponents.seats) == ({(seat + 2) % 4}, {(seat + 1) % 4, (seat + 3) % 4})
    env.close()
    assert not partner.closed, "an agent that was handed in is its owner's to close"


def test_a_match_is_won_or_cut_off():
    env = make("heuristic", "heuristic", episode="match")
    env.reset(seed=0)
    assert play_out(env) == (1 if env.table.match.winner == 0 else -1, True, False)
    env = make(episode="match", max_deals=2)
    env.reset(seed=0)
    assert play_out(env) == (0, False, True)


def test_a_seed_gives_the_same_decks_however_they_are_played():
    decks = []
    for seed in range(2):
        env = make()
        env.reset(seed=7)
        play_out(env, seed)
        env.reset()
        decks.append(env.table.game.setup)
    assert decks[0] == decks[1]


@pytest.mark.parametrize(
    ("settings", "lowest"),
    [
        ({}, -18),  # 120 points in tricks, and 8 × 80 in the kitty
        ({"episode": "match"}, -1),
        ({"rules": "common"}, -98),  # 48 × 80 in the kitty
        ({"rules": Rules(kitty_multiplier="flat", score_step=20)}, -11),
        ({"rules": Rules(kitty_multiplier="flat", throws=True, throw_penalty="flat")}, -12),
    ],
)
def test_an_illegal_action_ends_the_episode_with_the_lowest_reward(settings, lowest):
    env = make(**settings)
    env.reset(seed=0)
    _, reward, terminated, truncated, info = env.step(np.argmin(env.action_masks()))
    assert (reward, terminated, truncated) == (lowest, True, False) and env.lowest_reward == lowest
    assert info["illegal_action"].startswith("player_0 cannot")
    assert not info["action_mask"].any() and not env.action_masks().any()
    for ended in (env, copy.deepcopy(env), pickle.loads(pickle.dumps(env))):
        with pytest.raises(gymnasium.error.ResetNeeded):
            ended.step(0)
    env.reset()
    assert play_out(env)[0] >= lowest


def test_the_lowest_reward_follows_the_rules_of_a_view_that_the_deal_starts_from():
    env, other = make(), make(rules="common")
    other.reset(seed=0)
    env.reset(seed=0, options={"view": other.table.view()})
    assert env.step(np.argmin(env.action_masks()))[1] == env.lowest_reward == -98
    env.reset(seed=0)
    assert env.lowest_reward == -18


def test_a_learner_that_ignores_the_mask_gets_nowhere():
    envs = gymnasium.make_vec("shuangsheng:Shuangsheng-v0", 3, partner="random", opponents="random")
    envs.reset(seed=0)
    envs.action_space.seed(0)
    steps = [envs.step(envs.action_space.sample()) for _ in range(20)]
    rewards = [reward for _, rewards, ended, _, _ in steps for reward in rewards[ended]]
    assert len(rewards) > 20 and set(rewards) == {-18}


def test_an_illegal_action_can_give_way_to_a_random_legal_one():
    env, terminated = make(on_illegal="random"), False
    env.reset(seed=0)
    while not terminated:
        _, reward, terminated, _, info = env.step(np.argmin(env.action_masks()))
        assert info["illegal_action"].startswith("player_0 cannot")
    assert reward == env.table.game.scores[0]


def test_an_illegal_action_can_raise_instead():
    env = make(on_illegal="raise")
    env.reset(seed=0)
    before = env.state()
    with pytest.raises(IllegalMove, match="player_0 cannot"):
        env.step(np.argmin(env.action_masks()))
    assert np.array_equal(env.state(), before)


def test_wrong_calls_name_the_cause():
    env = make()
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)
    env.reset(seed=0)
    with pytest.raises(InputError, match="from 0 to 54"):
        env.step(55)
    play_out(env)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)
    for settings in ({"partner": "expert"}, {"opponents": ["random"]}, {"on_illegal": "lose"}):
        with pytest.raises(InputError, match="unknown .*allowed"):
            make(**settings)


def test_a_policy_trained_under_other_rules_warns_once_and_plays():
    with pytest.warns(RulesWarning) as warned:
        env = make("best-3", "best-3", rules=Rules(kitty_multiplier="flat", must_play=["3"]))
        env.reset(seed=0)
        assert play_out(env)[1]
    assert [each.category for each in warned].count(RulesWarning) == 1


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))], ids=["copy", "pickle"])
def test_a_copy_goes_on_alike_and_apart(clone):
    env = make(load_agent("random"), "best@1")
    env.reset(seed=0)
    for _ in range(12):
        env.step(np.argmax(env.action_masks()))
    twin, before = clone(env), env.state()
    result = play_out(twin)
    twin.close()
    assert np.array_equal(env.state(), before)
    assert play_out(env) == result and env.table.game.view() == twin.table.game.view()


def test_it_works_in_gymnasiums_vector_environments():
    envs = gymnasium.make_vec("shuangsheng:Shuangsheng-v0", 3, partner="random", opponents="random")
    info, finished = envs.reset(seed=0)[1], 0
    for _ in range(80):
        _, _, terminated, _, info = envs.step(info["action_mask"].argmax(axis=1))
        assert "illegal_action" not in info
        finished += terminated.sum()
    assert finished >= 3
