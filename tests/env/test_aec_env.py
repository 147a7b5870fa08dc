"""`shuangsheng_v0`, the PettingZoo environment."""

import copy
import pickle
import random
from functools import partial
from itertools import islice

import numpy as np
import pettingzoo
import pytest
from oracle.rules import CARDS, PRESETS, RANKS, advance
from pettingzoo.test import api_test, render_test, seed_test
from positions import random_action, same, walk

from shuangsheng.env import shuangsheng_v0
from shuangsheng.errors import InputError

DECK = [*CARDS, *CARDS]
EVERY_KIND = pytest.mark.parametrize(
    "make",
    [partial(shuangsheng_v0.env, rules, episode) for rules in PRESETS for episode in ("deal", "match")],
    ids=lambda make: "-".join(make.args),
)


def started(seed=0, options=None, **settings):
    env = shuangsheng_v0.env(**settings)
    env.reset(seed=seed, options=options)
    return env


def play_out(env, seed=0):
    """What `last` gave each agent at its end."""
    rng, ends = random.Random(seed), {}
    for agent in env.agent_iter():
        seen, reward, terminated, truncated, _ = env.last()
        if terminated or truncated:
            assert not seen["action_mask"].any()
            ends[agent] = (reward, terminated, truncated)
            env.step(None)
        else:
            assert not any(env.rewards.values())
            env.step(random_action(seen["action_mask"], rng))
    return [ends[agent] for agent in env.possible_agents]


@EVERY_KIND
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_pettingzoos_api_test(make):
    api_test(make(max_deals=2), num_cycles=200)


@EVERY_KIND
def test_pettingzoos_seed_test(make):
    seed_test(make, num_cycles=50)


@EVERY_KIND
def test_pettingzoos_render_test(make, capsys):
    render_test(make)
    assert "player_3" in capsys.readouterr().out


def test_it_is_in_pettingzoos_registry():
    assert pettingzoo.make("aec", "shuangsheng-v0", rules="common").unwrapped.rules.throws


def test_a_deal_ends_with_each_seats_score():
    env = started()
    ends = play_out(env)
    assert ends == [(score, True, False) for score in env.game.scores] and all(env.game.scores)
    with pytest.raises(InputError, match="the episode is over"):
        env.step(0)


def test_it_owns_its_random_numbers():
    first, second = started(5), started(5)
    np.random.seed(1)
    before = np.random.get_state()[1].copy(), random.getstate()
    first.reset()
    assert np.array_equal(np.random.get_state()[1], before[0]) and random.getstate() == before[1]
    assert first.game.setup != second.game.setup
    second.reset()
    assert first.game.setup == second.game.setup


def test_without_options_the_level_is_random_and_level_2_is_a_first_deal():
    setups = [started(seed).game.setup for seed in range(100)]
    assert {setup.level for setup in setups} == set(RANKS) and {setup.first for setup in setups} == {0, 1, 2, 3}
    assert all(setup.dealer == (None if setup.level == "2" else setup.first) for setup in setups)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"level": 7, "first": 3}, {"level": "7", "first": 3, "dealer": 3}),
        ({"level": "k", "dealer": np.int64(1)}, {"level": "K", "first": 1, "dealer": 1}),
        ({"level": "9", "dealer": None}, {"dealer": None}),
        ({"level": "2", "dealer": 2}, {"first": 2, "dealer": 2}),
        ({"deck": np.array([card.lower() for card in DECK])}, {"deck": tuple(DECK)}),
    ],
)
def test_each_option_of_reset_is_optional(options, expected):
    assert expected.items() <= vars(started(options=options).game.setup).items()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"deck": DECK[1:]}, "the deck has 107 cards"),
        ({"deck": ["BJ", *DECK[1:]]}, "3 copies of BJ"),
        ({"deck": ["10S", *DECK[1:]]}, "unknown card '10S'"),
        ({"deck": " ".join(DECK)}, "the deck must be a list"),
        ({"deck": np.array(3)}, "the deck must be a list"),
        ({"deck": [["S2"]] * 108}, "unknown card"),
        ({"level": 1}, "unknown level 1.*allowed: 2, 3"),
        ({"first": 4}, "first must be a whole number from 0 to 3"),
        ({"first": 0, "dealer": 1}, "the dealer draws first"),
        (["level"], "options must be a dict"),
    ],
)
def test_a_bad_option_names_the_cause_and_keeps_the_deal(options, cause):
    env = started()
    game = env.game
    with pytest.raises(InputError, match=cause):
        env.reset(options=options)
    assert env.game is game


def test_a_misspelt_option_warns():
    with pytest.warns(UserWarning, match="ignores an unknown option 'levl' .did you mean \"level\""):
        started(options={"levl": "7"})


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: shuangsheng_v0.env(episode="game"), "allowed: deal, match"),
        (lambda: shuangsheng_v0.env(render_mode="png"), "allowed: ansi, human, rgb_array"),
        (lambda: shuangsheng_v0.env(max_deals=0), "max_deals must be a whole number"),
        (lambda: shuangsheng_v0.env().step(0), "call reset"),
        (lambda: shuangsheng_v0.env().last(), "call reset"),
        (lambda: shuangsheng_v0.env().agent_iter(), "call reset"),
        (lambda: started(seed=-1), "a seed is a whole number"),
        (lambda: started().observe("player_4"), "unknown agent"),
        (lambda: started().action_for("S1"), "unknown card"),
        (lambda: started().action_name(55), "from 0 to 54"),
    ],
)
def test_a_wrong_call_names_the_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


def test_action_names_and_numbers_are_inverses():
    for env in islice(walk(0), 0, None, 20):
        assert [env.action_for(env.action_name(action)) for action in range(55)] == list(range(55))
        assert env.action_name(54) == "DONE"


def test_an_observation_is_not_overwritten_by_later_steps():
    kept = [(seen := env.last()[0], copy.deepcopy(seen)) for env in walk(0)]
    assert all(same(seen, saved) for seen, saved in kept)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))], ids=["copy", "pickle"])
def test_a_copy_made_in_the_middle_of_a_move_goes_on_alike_and_apart(clone):
    env, rng = started(episode="match", max_deals=3), random.Random(0)
    while len(env.game.picked) < 3:
        env.step(random_action(env.last()[0]["action_mask"], rng))
    twin, before = clone(env), env.state()
    ends = play_out(twin)
    assert np.array_equal(env.state(), before) and env.match.deals == 0
    assert play_out(env) == ends and np.array_equal(env.state(), twin.state()) and env.match == twin.match


@pytest.mark.parametrize("rules", PRESETS)
def test_a_match_runs_from_2_to_past_ace(rules):
    env, rng = started(rules=rules, episode="match"), random.Random(0)
    levels, dealer = ["2", "2"], None
    while None not in levels:
        game, defenders = env.game, (dealer or 0) % 2
        assert (game.setup.level, game.setup.attackers_level) == (levels[defenders], levels[1 - defenders])
        assert game.setup.dealer == dealer and not any(env.terminations.values()) and not any(env.rewards.values())
        seen = shuangsheng_v0.observation_parts(env.last()[0]["observation"])
        assert RANKS[seen["attackers_level"] - 1] == levels[1 - defenders]
        while not game.over:
            env.step(random_action(env.last()[0]["action_mask"], rng))
        score = game.scores[game.dealer]
        dealer = (game.dealer + (2 if score > 0 else 1)) % 4
        levels[dealer % 2] = advance(PRESETS[rules], levels[dealer % 2], max(score, -score - 1), score > 0)
    assert play_out(env) == [(1 if levels[seat % 2] is None else -1, True, False) for seat in range(4)]


def test_max_deals_truncates_a_match_with_no_reward():
    env = started(episode="match", max_deals=2)
    assert play_out(env) == [(0, False, True)] * 4 and env.match.deals == 2


def test_a_match_can_start_from_a_standing():
    env = started(episode="match", options={"level": "K", "attackers_level": "5", "dealer": 1})
    assert env.match.levels == ["5", "K"]
    assert started(episode="match", options={"level": None}).match.levels == ["2", "2"]
