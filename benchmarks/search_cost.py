"""The CPU time of a search on one core, through each call that users make.

    python benchmarks/search_cost.py [--agent AGENT] [--peer FOLDER]

FOLDER holds another version of the package, as `FOLDER/shuangsheng`. The two then take turns, and ratios are printed.
"""

import argparse
import io
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import numpy as np
from random_play import self_play

from shuangsheng.agents import load_agent
from shuangsheng.arena import review
from shuangsheng.cli import main as command


def milliseconds(call, *args) -> float:
    started = time.process_time()
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        call(*args)
    return 1000 * (time.process_time() - started)


def one_turn(name: str, turn: int, turns: int, deals: int) -> dict[str, list[float]]:
    agent, views = load_agent(name), list(self_play("best", turns))[turn::turns]
    with tempfile.TemporaryDirectory() as folder:
        record, options = Path(folder) / "deals.jsonl", ["--seed", str(turn), "--workers", "1"]
        milliseconds(command, ["evaluate", name, "best", "--deals", "2", "--record", str(record), *options])
        agent.hints(views[len(views) // 2])
        duel = ["evaluate", name, "best", "--deals", str(deals), *options]
        return {
            "evaluate, a deal": [milliseconds(command, duel) / deals],
            "a move": [milliseconds(agent.choose, view) for view in views],
            "three hints": [milliseconds(agent.hints, view) for view in views[::3]],
            "a review of one deal": [milliseconds(review, record, None, 1, agent)],
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--agent", default="best@expert")
    parser.add_argument("--peer", type=Path)
    parser.add_argument("--turns", type=int, default=3)
    parser.add_argument("--deals", type=int, default=40, help="that `evaluate` plays in each turn")
    parser.add_argument("--turn", type=int, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.turn is not None:
        return print(json.dumps(one_turn(args.agent, args.turn, args.turns, args.deals)))
    versions = [os.environ, *([os.environ | {"PYTHONPATH": str(args.peer)}] if args.peer else [])]
    found: list[dict[str, list[float]]] = [{} for _ in versions]
    for turn in range(args.turns):
        for times, environment in zip(found, versions, strict=True):
            answer = subprocess.check_output([sys.executable, *sys.argv, "--turn", str(turn)], env=environment)
            for name, each in json.loads(answer).items():
                times.setdefault(name, []).extend(each)
    figures = [
        {name: np.mean(each) for name, each in times.items()} | {"99% of moves": np.percentile(times["a move"], 99)}
        for times in found
    ]
    for name, own in figures[0].items():
        peers = "".join(f", against {peer[name]:,.0f} ms: 1/{peer[name] / own:.1f}" for peer in figures[1:])
        print(f"{name}: {own:,.1f} ms{peers}")


if __name__ == "__main__":
    main()
