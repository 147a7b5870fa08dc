"""What we offer to other libraries, against the real ones. CI must have them all."""

import copy
import importlib
import os
import pickle
import random
import runpy
import subprocess
import sys

import numpy as np
import pytest
from paths import EXAMPLES

from shuangsheng.arena import duel
from shuangsheng.env import sample_hands, shuangsheng_v0
from shuangsheng.errors import InputError


def needed(library):
    return importlib.import_module(library) if os.environ.get("CI") else pytest.importorskip(library)


@pytest.mark.parametrize(
    ("library", "example"),
    [("sb3_contrib", "maskable_ppo.py"), ("tianshou", "tianshou_ppo.py"), ("torchrl", "torchrl_ppo.py")],
)
def test_an_example_trains_a_policy_that_beats_random(library, example, tmp_path, monkeypatch):
    needed(library)
    out = tmp_path / "policy.onnx"
    monkeypatch.syspath_prepend(EXAMPLES)
    monkeypatch.setattr(sys, "argv", [example, "--out", str(out)])
    runpy.run_path(str(EXAMPLES / example), run_name="__main__")
    result = duel(str(out), "random", "app", 1000, 1)
    assert result.win_rate - result.win_rate_ci > 0.5
    with pytest.raises(SystemExit):  # it does not overwrite the file
        runpy.run_path(str(EXAMPLES / example), run_name="__main__")


def test_tianshou_reads_all_four_rewards_at_the_last_step():
    env = needed("tianshou.env").PettingZooEnv(shuangsheng_v0.env())
    seen, terminated = env.reset(seed=0)[0], False
    while not terminated:
        seen, rewards, terminated, _, _ = env.step(np.argmax(seen["mask"]))
    assert rewards == env.env.game.scores and all(rewards)


def test_torchrl_reads_all_four_rewards_at_the_last_step():
    env = shuangsheng_v0.env()
    wrapped = needed("torchrl.envs").PettingZooWrapper(env, use_mask=True, categorical_actions=True, seed=0)
    last = wrapped.rollout(1000)[-1]["next"]
    assert [last[agent, "reward"].item() for agent in env.possible_agents] == env.game.scores and env.game.over


def openspiel_game(**parameters):
    needed("pyspiel")
    return importlib.import_module("shuangsheng.env.openspiel").pyspiel.load_game("python_shuangsheng", parameters)


def random_states(state, seed=0):
    """The state before each random action, chance's included, until the deal is over."""
    rng = random.Random(seed)
    while not state.is_terminal():
        yield state
        state.apply_action(rng.choice(state.legal_actions()))


def first_state(game, phase, seed=0):
    return next(
        each for each in random_states(game.new_initial_state(), seed) if each.deal and each.deal.phase == phase
    )


@pytest.mark.parametrize("rules", ["app", "common"])
def test_the_openspiel_game_passes_its_simulation_test(rules):
    needed("pyspiel").random_sim_test(openspiel_game(rules=rules), 1, True, False)


def test_an_information_state_recalls_the_order_of_a_burial_which_nobody_else_sees():
    state = first_state(openspiel_game(), "bury")
    seat, (one, other, *_) = state.current_player(), state.legal_actions()
    states = state.child(one).child(other), state.child(other).child(one)
    for _ in zip(*map(random_states, states), strict=True):
        assert len({each.observation_string(seat) for each in states}) == 1
        told_apart = [len({each.information_state_string(player) for each in states}) == 2 for player in range(4)]
        assert told_apart == [player == seat for player in range(4)]


def test_an_information_state_recalls_the_order_of_the_draw():
    game, deck = openspiel_game(), [card for card in range(54) if card % 13 != 3 for _ in range(2)]
    deck += [card for card in range(54) if card % 13 == 3 for _ in range(2)]  # nobody can bid at level 5
    states = game.new_initial_state(), game.new_initial_state()
    for state, cards in zip(states, (deck, [deck[4], *deck[1:4], deck[0], *deck[5:]]), strict=True):
        for outcome in (3, 0, *cards):
            state.apply_action(outcome)
    assert len({each.observation_string(0) for each in states}) == 1
    assert [len({each.information_state_string(seat) for each in states}) for seat in range(4)] == [2, 1, 1, 1]


@pytest.mark.parametrize("rules", ["app", "chaodipi"])
def test_equal_information_states_have_equal_pasts(rules):
    """One deck is bid and buried in many ways, so that different paths meet in one observation."""
    start, pasts, observations = first_state(openspiel_game(rules=rules), "bid"), {}, set()
    for seed in range(60):
        state, past, rng = start.clone(), [()] * 4, random.Random(seed)
        while state.deal.phase != "play":
            seat, actions = state.current_player(), state.legal_actions()
            known = state.information_state_string()
            assert pasts.setdefault(known, past[seat]) == past[seat]
            observations.add(state.observation_string())
            action = actions[-1] if state.deal.dealt < 90 else rng.choice(actions[-2:])
            past[seat] += (hash(known), action)
            state.apply_action(action)
    assert len(pasts) > len(observations)


def test_no_tensor_is_offered_as_an_information_state():
    game = openspiel_game()
    with pytest.raises(InputError, match="use observation_tensor"):
        first_state(game, "bid").information_state_tensor(0)
    step = needed("open_spiel.python.rl_environment").Environment(game).reset()
    assert not game.get_type().provides_information_state_tensor and len(step.observations["info_state"][0]) == 4112


def test_resampling_keeps_the_information_state_and_tells_nothing_of_the_real_hands():
    for state in random_states(first_state(openspiel_game(rules="chaodipi"), "bid")):
        seat = state.current_player()
        other = state.resample_from_infostate(seat, lambda: 0.5)
        assert other.information_state_string() == state.information_state_string()
        assert not any(memory for player, memory in enumerate(other.memories) if player != seat)


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))], ids=["copy", "pickle"])
def test_a_copy_of_an_openspiel_game_or_state_plays_like_the_original(clone):
    def course(state):
        seen = [(each.information_state_string(0), each.observation_tensor(1)[:700]) for each in random_states(state)]
        return seen, state.history(), state.returns()

    game = openspiel_game(rules="common", observation=0)
    assert course(clone(game).new_initial_state()) == course(game.new_initial_state())
    burying = first_state(clone(game), "bury")
    view = burying.deal.view()
    for state in (game.new_initial_state().child(1), burying, game.state_at(view, sample_hands(view, 1, 0)[0])):
        assert course(clone(state)) == course(state)


def test_a_pickled_openspiel_state_and_game_play_in_a_new_process():
    game = openspiel_game(rules="common")
    code = """
import pickle, sys
state, game = pickle.load(sys.stdin.buffer)
for state in (state, game.new_initial_state()):
    while not state.is_terminal():
        state.apply_action(state.legal_actions()[0])
    print(state.deal.rules, sum(state.returns()))
"""
    given = pickle.dumps((game.new_initial_state(), game))
    assert subprocess.check_output([sys.executable, "-c", code], input=given).split() == [b"common", b"0.0"] * 2


def test_openspiels_ismcts_outscores_random():
    needed("pyspiel")
    assert duel(runpy.run_path(str(EXAMPLES / "openspiel_ismcts.py"))["Ismcts"](), "random", deals=2).score > 0
