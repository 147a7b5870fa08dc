"""`BatchEnv`."""

import copy
import pickle

import numpy as np
import pytest
from oracle.rules import score
from positions import random_deal

from shuangsheng.agents.base import random_actions
from shuangsheng.env import BatchEnv, shuangsheng_v0
from shuangsheng.env.shuangsheng_v0 import observation_parts
from shuangsheng.errors import InputError


def steps(batch, step, count, seed=0):
    rng = np.random.default_rng(seed)
    for _ in range(count):
        yield (step := batch.step(random_actions(step.action_mask, rng)))


def same_steps(first, second):
    return all(np.array_equal(*arrays) for arrays in zip(first, second, strict=True))


def test_a_steps_arrays():
    step, size = BatchEnv(3, seed=0).reset(), shuangsheng_v0.env().observation_space("player_0")["observation"].shape
    assert [(array.shape, array.dtype.name) for array in step] == [
        ((3, *size), "uint8"),
        ((3, 55), "int8"),
        ((3,), "int64"),
        ((3, 4), "float32"),
        ((3,), "bool"),
        ((3,), "int64"),
    ]


@pytest.mark.parametrize("rules", ["app", "common"])
def test_it_asks_only_real_choices_and_starts_a_new_deal_where_one_ends(rules):
    batch, finished = BatchEnv(32, rules, seed=0), np.zeros(32, int)
    for step in steps(batch, batch.reset(), 450):
        assert (step.action_mask.sum(axis=1) > 1).all() and not step.rewards[~step.done].any()
        for row in np.flatnonzero(step.done):
            reward = step.rewards[row, 0]
            assert abs(reward) == abs(score(step.points[row])) and step.rewards[row].tolist() == [reward, -reward] * 2
            assert not observation_parts(step.observation[row])["played"].any()
        finished += step.done
    assert finished.min() >= 2


def test_the_seed_decides_the_deals():
    batch = BatchEnv(4, seed=1)
    first = batch.reset()
    assert not same_steps(batch.reset(), first)
    assert same_steps(batch.reset(seed=1), first) and same_steps(BatchEnv(4, seed=1).reset(), first)


def test_a_list_of_rules_is_dealt_out_in_turn():
    batch = BatchEnv(5, ["app", "common"], seed=0)
    *_, step = steps(batch, batch.reset(), 200)
    assert observation_parts(step.observation)["throws"].tolist() == [0, 1, 0, 1, 0]


def test_arrays_that_it_gave_out_are_the_callers():
    batch = BatchEnv(4, seed=0)
    step = batch.reset()
    saved, state = copy.deepcopy(step), batch.state()
    for array in step:
        array[...] = 1
    assert np.array_equal(batch.state(), state)
    kept = [(later, copy.deepcopy(later)) for later in steps(batch, saved, 30)]
    assert all(same_steps(*pair) for pair in kept)


def test_matches_end_with_plus_or_minus_one_and_start_again_at_2():
    batch, ended = BatchEnv(16, seed=0, episode="match"), 0
    for step in steps(batch, batch.reset(), 4000):
        assert not step.rewards[~step.done].any()
        for row in np.flatnonzero(step.done):
            assert step.rewards[row].tolist() in ([1, -1, 1, -1], [-1, 1, -1, 1])
            assert observation_parts(step.observation[row])["level"] == 0
            ended += 1
    assert ended


def test_a_match_that_is_cut_off_is_done_with_no_reward():
    batch = BatchEnv(2, seed=0, episode="match", max_deals=1)
    later = list(steps(batch, batch.reset(), 200))
    assert any(step.done.any() for step in later) and not any(step.rewards.any() for step in later)


@pytest.mark.parametrize("episode", ["deal", "match"])
def test_a_pickled_batch_goes_on_alike(episode):
    batch = BatchEnv(4, "common", seed=0, episode=episode)
    *_, step = steps(batch, batch.reset(), 40)
    twin = pickle.loads(pickle.dumps(batch))
    assert all(map(same_steps, steps(batch, step, 200), steps(twin, step, 200)))


@pytest.mark.parametrize("wrong", [None, -1, 55, 64, 64 + 54, -(2**63), 2**63 - 1, 2**32 + 54])
def test_one_illegal_action_changes_no_deal(wrong):
    batch = BatchEnv(4, seed=0)
    step = batch.reset()
    before, actions = pickle.dumps(batch), step.action_mask.argmax(axis=1)
    actions[2] = step.action_mask[2].argmin() if wrong is None else wrong
    with pytest.raises(ValueError, match="deal 2: " + ("player_. cannot bid" if wrong is None else "an action must")):
        batch.step(actions)
    assert pickle.dumps(batch) == before


@pytest.mark.parametrize(
    "actions",
    [[54], [54.0, 54.0], [True, True], [[54], [54]], None, [2**70, 54], np.array([2**64 - 10, 54], np.uint64)],
)
def test_actions_of_the_wrong_kind_are_refused(actions):
    batch = BatchEnv(2, seed=0)
    batch.reset()
    with pytest.raises(InputError, match="whole number"):
        batch.step(actions)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: BatchEnv(0), "num_deals must be a whole number from 1 to 1000000"),
        (lambda: BatchEnv(10**9), "num_deals must be"),
        (lambda: BatchEnv(1, threads=0), "threads must be"),
        (lambda: BatchEnv(1, []), "give at least one"),
        (lambda: BatchEnv(1, seed="x"), "a seed is"),
        (lambda: BatchEnv(1, episode="set"), "allowed: deal, match"),
        (lambda: BatchEnv(1).step([0]), "call reset"),
        (lambda: BatchEnv(2).reset(setups=[random_deal(0)[1]]), "one Setup for each of the 2 deals"),
        (lambda: BatchEnv(1).reset(setups=[{"level": "2"}]), "one Setup for each"),
        (lambda: BatchEnv(1, episode="match").reset(setups=[random_deal(0)[1]]), 'needs episode="deal"'),
    ],
)
def test_a_wrong_call_names_the_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


@pytest.mark.parametrize(("count", "threads", "episode"), [(300, 2, "deal"), (40, 3, "match"), (1, 4, "deal")])
def test_threads_change_no_result(count, threads, episode):
    one, many = (BatchEnv(count, ["app", "common"], 0, episode, threads=each) for each in (1, threads))
    many = pickle.loads(pickle.dumps(many))
    assert all(map(same_steps, steps(one, one.reset(), 300), steps(many, many.reset(), 300)))
