"""What each interface costs through the call that users make, on one core. Needs the `benchmarks` extra.

Environments race a peer. Commands run in a new process, and those that read a record are given a short and a long one.
"""

import argparse
import json
import random
import tempfile
import time
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import gymnasium
from random_play import CLOCK, Player, batch_play, open_spiel_play, race
from start_up import COMMAND, seconds

from shuangsheng.arena import dataset, read_records
from shuangsheng.play.listing import deals_of

SHORT_RECORD, PLAYED = 20, 500  # the long record repeats the deals that are played


def gymnasium_play(env: Any) -> Player:
    """Only the learner's steps count, though the time is that of all seats. Picking the action is timed too."""
    rng, info = random.Random(0), env.reset(seed=0)[1]
    while True:
        decisions, is_over = 0, False
        while not is_over:
            allowed = info["action_mask"].nonzero()[0].tolist() if info else range(env.action_space.n)
            _, _, terminated, truncated, info = env.step(rng.choice(allowed))
            decisions, is_over = decisions + 1, terminated or truncated
        info = env.reset()[1]
        yield decisions


def python_game_play(name: str, clones: bool = False) -> Player:
    """An OpenSpiel game written in Python. With `clones`, each decision starts with a copy, as a search would."""
    import open_spiel.python.games  # noqa: F401
    import pyspiel

    import shuangsheng.env.openspiel  # noqa: F401

    game, rng = pyspiel.load_game(name), random.Random(0)
    while True:
        state, decisions = game.new_initial_state(), 0
        while not state.is_terminal():
            if state.is_chance_node():
                actions = state.chance_outcomes()
                with CLOCK:
                    action = rng.choice(actions)[0]
            else:
                state = state.clone() if clones else state
                state.observation_tensor()
                action, decisions = rng.choice(state.legal_actions()), decisions + 1
            state.apply_action(action)
        yield decisions


def race_against_last(players: dict[str, Player], budget: float) -> None:
    *ours, (peer, peer_rate) = race(players, budget, rounds=10).items()
    print("; ".join(f"{name}: {rate / peer_rate:.3g}x" for name, rate in ours), f"of {peer}\n")


def time_environments(budget: float) -> None:
    batches = {f"BatchEnv({rows})": batch_play(rows, observation=2) for rows in (1, 16, 4096)}
    race_against_last(batches | {"dou_dizhu": open_spiel_play()}, budget)
    seats = {
        f"Gymnasium, with {agent}": gymnasium_play(
            gymnasium.make("shuangsheng:Shuangsheng-v1", partner=agent, opponents=agent)
        )
        for agent in ("heuristic", "best")
    }
    race_against_last(seats | {"Blackjack-v1": gymnasium_play(gymnasium.make("Blackjack-v1"))}, budget)
    for clones in (False, True):
        games = ("python_shuangsheng", "python_team_dominoes")
        race_against_last({name + ", cloned" * clones: python_game_play(name, clones) for name in games}, budget)


def call_seconds(call: Callable[..., object], *args: object) -> float:
    started = time.process_time()
    call(*args)
    return time.process_time() - started


def parse_json(record: Path) -> None:
    with record.open() as lines:
        for line in lines:
            json.loads(line)


def time_records(folder: Path, deals: int) -> None:
    played, record = folder / "played.jsonl", folder / "record.jsonl"
    seconds(*COMMAND, "evaluate", "heuristic", "random", "--deals", PLAYED, "--workers", 1, "--record", played)
    review = ("--deals", 2, "--workers", 1)
    seconds(*COMMAND, "review", played, *review)  # fills the caches
    dataset(islice(read_records(played), 1))
    for size in (SHORT_RECORD, deals):
        record.write_text("".join(islice(cycle(played.read_text().splitlines(keepends=True)), size)))
        print(f"A record of {size:,} deals; json.loads of each line takes {call_seconds(parse_json, record):.3f} s")
        print(f"  replay, the last deal: {seconds(*COMMAND, 'replay', record, '--deal', size):.2f} s")
        print(f"  review of two deals: {seconds(*COMMAND, 'review', record, *review):.2f} s")
        print(f"  the list of deals in play --replay: {call_seconds(deals_of, record, None, '', 0):.2f} s")
        some = min(size, 4 * PLAYED)  # all of them might not fit the memory
        spent = call_seconds(dataset, islice(read_records(record), some))
        print(f"  dataset of {some:,} deals: {1000 * spent / some:.2f} ms a deal")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=("environments", "records"))
    parser.add_argument("--seconds", type=float, default=2, help="CPU time for each environment")
    parser.add_argument("--deals", type=int, default=20_000, help="in the long record")
    args = parser.parse_args()
    if args.part == "environments":
        time_environments(args.seconds)
    else:
        with tempfile.TemporaryDirectory() as folder:
            time_records(Path(folder), args.deals)


if __name__ == "__main__":
    main()
