"""What a process for each seat costs, against one process that is shown every hand."""

import argparse
import sys
import time
from pathlib import Path

from shuangsheng.agents import load_agent
from shuangsheng.arena import duel

BOT = Path(__file__).parents[1] / "examples/bots/lowest_card.py"


def seconds(name: str, deals: int, apart: bool) -> float:
    started = time.perf_counter()
    with load_agent(name) as bot:
        bot.remembers = apart
        duel(bot, "heuristic", deals=deals)
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bot", default=f'cmd:"{sys.executable}" "{BOT}"')
    parser.add_argument("--deals", type=int, default=400)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    seconds(args.bot, 2, False)  # compiles, if need be
    rounds = [[seconds(args.bot, args.deals, apart) for apart in (False, True)] for _ in range(args.rounds)]
    one, four = map(min, zip(*rounds, strict=True))
    print(f"{args.deals} deals: {one:.1f} s with one process, {four:.1f} s with four: {four / one:.2f} times as long")


if __name__ == "__main__":
    main()
