"""`shuangsheng evaluate` against the usual way: the plain Python referee of tests/oracle, asking two bot processes.

It prints both speeds, start-up included for `evaluate` alone, and both results, which should agree.
"""

import argparse
import json
import random
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from oracle.deal import Deal, Setup  # noqa: E402
from oracle.rules import PRESETS  # noqa: E402

SHUANGSHENG = [sys.executable, "-m", "shuangsheng"]


def player(name: str, stack: ExitStack):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    bot = stack.enter_context(subprocess.Popen([*SHUANGSHENG, "bot", name], **pipes))

    def ask(view: dict) -> list[str]:
        print(json.dumps(view), file=bot.stdin, flush=True)
        return json.loads(bot.stdout.readline())["cards"]

    return ask


def plain(names: list[str], rules: str, deals: int) -> tuple[float, float, float]:
    """The win rate, its interval and the seconds taken."""
    rng = random.Random(0)
    with ExitStack() as stack:
        players = [player(name, stack) for name in names]

        def deck() -> float:
            setup = Setup.shuffled(rng)
            seatings = enumerate([players * 2, players[::-1] * 2])
            return sum(Deal(PRESETS[rules], setup, seats).run()[side] > 0 for side, seats in seatings) / 2

        deck()  # the bots have now started
        started = time.perf_counter()
        wins = np.array([deck() for _ in range(deals // 2)])
        return wins.mean(), 1.96 * wins.std(ddof=1) / len(wins) ** 0.5, time.perf_counter() - started


def arena(names: list[str], rules: str, deals: int) -> tuple[float, float, float]:
    started = time.perf_counter()
    command = [*SHUANGSHENG, "evaluate", *names, "--rules", rules, "--deals", str(deals), "--json"]
    result = json.loads(subprocess.check_output(command))
    return result["win_rate"], result["win_rate_ci"], time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agents", nargs=2, default=["best", "heuristic"])
    parser.add_argument("--rules", choices=PRESETS, default="app")
    parser.add_argument("--deals", type=int, default=10_000)
    parser.add_argument("--plain-deals", type=int, default=300)
    args, speeds = parser.parse_args(), []
    arena(args.agents, args.rules, 2)  # compiles, if need be
    for way, deals in ((arena, args.deals), (plain, args.plain_deals)):
        win_rate, ci, seconds = way(args.agents, args.rules, deals)
        speeds.append(deals / seconds)
        print(f"{way.__name__}: {deals:,} deals in {seconds:.1f} s, {speeds[-1]:.0f}/s; won {win_rate:.1%} ± {ci:.1%}")
    print(f"the arena is {speeds[0] / speeds[1]:.0f} times as fast")


if __name__ == "__main__":
    main()
