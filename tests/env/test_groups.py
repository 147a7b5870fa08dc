"""An observation as a list of groups, and environments that start from a position."""

import pickle
import random

import gymnasium
import numpy as np
import pytest
from positions import random_action, same, walk

from shuangsheng.agents.base import random_actions
from shuangsheng.arena import record_line
from shuangsheng.env import BatchEnv, encode, env, observation_layout, observation_parts, sample_hands
from shuangsheng.env.observation import GROUPS, encoding

RAW = ["cards", "settings", "start", "bids", "plays"]


def test_any_groups_in_any_order_have_the_bytes_that_they_have_among_all():
    batch, rng = BatchEnv(32, ["app", "chaodipi"], seed=0, observation=list(GROUPS)), np.random.default_rng(0)
    step, lists = batch.reset(), [*([name] for name in GROUPS), RAW, list(GROUPS)[::-1]]
    for _ in range(150):
        for groups in lists:
            spans = [encoding(list(GROUPS)).span(part.name) for name in groups for part in GROUPS[name].parts]
            expected = np.hstack([step.observation[:, span] for span in spans])
            assert np.array_equal(encoding(groups).observe(batch.deals.now)[0], expected), groups
        step = batch.step(random_actions(step.action_mask, rng))


def test_every_environment_takes_groups():
    batch, table = pickle.loads(pickle.dumps(BatchEnv(2, seed=0, observation=RAW))), env(observation=RAW)
    seen = batch.reset().observation[1]
    assert np.array_equal(encode(batch.view(1), observation=RAW)["observation"], seen)
    assert list(observation_parts(seen, RAW)) == [part["name"] for part in observation_layout(RAW)]
    table.reset(options={"view": batch.view(1)})
    assert np.array_equal(table.last()[0]["observation"], seen) and table.state().shape == batch.state().shape[1:]
    assert gymnasium.make("shuangsheng:Shuangsheng-v1", observation=RAW).reset()[0].shape == seen.shape


@pytest.mark.filterwarnings("error")
def test_gymnasium_calls_neither_number_outdated():
    assert [gymnasium.make(f"shuangsheng:Shuangsheng-v{n}").observation_space.shape for n in (0, 1)] == [
        (2716,),
        (4112,),
    ]


@pytest.mark.parametrize("given", [[], ["card"], ["cards", "cards"], ["hands"], "cards", [["cards"]], 3, True, None])
def test_a_bad_observation_is_refused(given):
    with pytest.raises(ValueError, match="observation"):
        BatchEnv(1, observation=given)


@pytest.mark.parametrize("seed", range(3))
def test_a_deal_goes_on_from_a_view_in_the_world_that_is_given(seed):
    twin, rng = env(), random.Random(0)
    for index, table in enumerate(walk(seed)):
        if index % 25 == 0 and not table.game.picked:
            (world,) = sample_hands(table.view(), 1, 0)
            twin.reset(options={"view": table.view(), "world": world})
            assert twin.view() == table.view() and same(twin.last()[0], table.last()[0])
            assert [twin.game.hand(seat) for seat in range(4)] == world.hands
            while not twin.game.over:
                twin.step(random_action(twin.last()[0]["action_mask"], rng))
            assert all(twin.rewards.values())
    with pytest.raises(ValueError, match="no deck"):
        record_line(twin.game, "abcd")
