"""Random legal play with observations, in this game and its peers, and how the speed scripts time it.

Each player is an endless iterator that plays a little and yields how many decisions that took. Only the
environment's own calls are timed, dealing included; chance events are never counted as decisions.
"""

import random
import statistics
import time
from collections.abc import Iterator
from typing import Any

import numba
import numpy as np

from shuangsheng.agents import load_agent
from shuangsheng.env import BatchEnv, Setup
from shuangsheng.env.game import Game

Player = Iterator[int]


class Clock:
    """This process's CPU time, less what is spent inside `with CLOCK`."""

    paused = 0.0

    def now(self) -> float:
        return time.process_time() - self.paused

    def __enter__(self) -> None:
        self.paused -= time.process_time()

    def __exit__(self, *_: object) -> None:
        self.paused += time.process_time()


CLOCK = Clock()


@numba.njit
def chosen(masks: np.ndarray, draws: np.ndarray) -> np.ndarray:
    """One of each row's allowed actions, with no large arrays to push the deals out of the cache."""
    actions, allowed = np.empty(len(masks), np.int64), np.empty(masks.shape[1] + 1, np.int64)
    for row in range(len(masks)):
        count = np.uint64(0)
        for action in range(masks.shape[1]):
            allowed[count] = action
            count += np.uint64(masks[row, action])
        actions[row] = allowed[int(draws[row] * count)]
    return actions


def batch_play(deals: int, rules: str = "app", observation: Any = 0) -> Player:
    batch, rng = BatchEnv(deals, rules, seed=0, observation=observation), np.random.default_rng(0)
    step = batch.reset()
    while True:
        with CLOCK:
            actions = chosen(step.action_mask, rng.random(deals))
        step = batch.step(actions)
        yield deals


def self_play(name: str, deals: int) -> Iterator[dict]:
    """Every view of an agent's deals with itself, under both presets."""
    agent, rng = load_agent(name), np.random.default_rng(0)
    for deal in range(deals):
        game = Game(("app", "common")[deal % 2], Setup.shuffled(rng))
        while not game.over:
            yield game.view()
            game.play(agent.choose(game.view()))


def aec_play(env: Any) -> Player:
    """Picking the action is timed too, since reading the clock would take longer."""
    rng = random.Random(0)
    env.reset(seed=0)
    while True:
        decisions = 0
        for _ in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
            else:
                env.step(rng.choice(observation["action_mask"].nonzero()[0].tolist()))
                decisions += 1
        env.reset()
        yield decisions


def open_spiel_play() -> Player:
    import pyspiel
    from open_spiel.python.observation import make_observation

    game, rng = pyspiel.load_game("dou_dizhu"), random.Random(0)
    observation = make_observation(game)  # fills one array, where `observation_tensor()` builds a list
    while True:
        with CLOCK:  # a deal is chosen first, and then timed as it is played again
            state = game.new_initial_state()
            while not state.is_terminal():
                state.apply_action(rng.choice(state.legal_actions()))
            turns = [(each.player, each.action) for each in state.full_history()]
        state = game.new_initial_state()
        for player, action in turns:
            if player >= 0:
                observation.set_from(state, player)
                state.legal_actions()
            state.apply_action(action)
        yield sum(player >= 0 for player, _ in turns)


def rlcard_play() -> Player:
    import rlcard

    env, rng = rlcard.make("doudizhu", config={"seed": 0}), random.Random(0)
    while True:
        state, decisions = env.reset()[0], 0
        while not env.is_over():
            state = env.step(rng.choice(list(state["legal_actions"])))[0]
            decisions += 1
        yield decisions


def rate(player: Player, seconds: float) -> float:
    """Decisions a second of this process's CPU time."""
    started, decisions = CLOCK.now(), 0
    while (spent := CLOCK.now() - started) < seconds:
        decisions += next(player)
    return decisions / spent


def race(players: dict[str, Player], seconds: float, rounds: int = 50) -> dict[str, float]:
    """Print and return each player's mean rate. Turns are short, so that a changing CPU speed touches all alike."""
    for player in players.values():
        next(player)  # imports and compiling
    rates: dict[str, list[float]] = {name: [] for name in players}
    for _ in range(rounds):
        for name, player in players.items():
            rates[name].append(rate(player, seconds / rounds))
    for name, each in rates.items():
        print(f"{name:28} {statistics.fmean(each):11,.0f} steps/s  (from {min(each):,.0f} to {max(each):,.0f})")
    return {name: statistics.fmean(each) for name, each in rates.items()}
