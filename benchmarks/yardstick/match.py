"""Play two bots against each other on duplicate deals, refereed by the reference rules in tests/oracle.

    python benchmarks/yardstick/match.py "shuangsheng bot best" yardstick --deals 2000

A bot is `yardstick` or a command that speaks docs/protocol.md. Each deck is played twice with the teams
swapped. The last line is the first bot's result as JSON, with 95% intervals over decks.
"""

from __future__ import annotations

import argparse
import json
import random
import shlex
import statistics
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests"))  # for the reference rules

from bot import choose
from oracle.deal import Deal, Player, Setup
from oracle.rules import PRESETS, Card, Rules


@contextmanager
def bot(command: str) -> Iterator[Player]:
    if command == "yardstick":
        yield choose
        return
    with subprocess.Popen(shlex.split(command), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def ask(view: dict) -> list[Card]:
            print(json.dumps(view), file=process.stdin, flush=True)
            line = process.stdout.readline()
            if '"cards"' not in line:
                raise SystemExit(f"{command!r} answered {line!r} to {json.dumps(view)}")
            return json.loads(line)["cards"]

        yield ask


def duplicate(first: Player, second: Player, rules: Rules, deals: int, seed: int) -> dict[str, float]:
    rng, wins, scores = random.Random(seed), [], []
    for _ in range(deals // 2):
        setup = Setup.shuffled(rng)
        both = Deal(rules, setup, [first, second] * 2).run()[0], Deal(rules, setup, [second, first] * 2).run()[1]
        wins.append(sum(score > 0 for score in both) / 2)
        scores.append(sum(both) / 2)
    result: dict[str, float] = {"deals": 2 * len(wins)}
    for name, values in (("win_rate", wins), ("score", scores)):
        result[name] = round(statistics.fmean(values), 4)
        result[f"{name}_ci"] = round(1.96 * statistics.stdev(values) / len(values) ** 0.5, 4)
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("bots", nargs=2)
    parser.add_argument("--deals", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rules", choices=PRESETS, default="app")
    args = parser.parse_args()
    if args.deals < 4:
        parser.error("--deals must be at least 4")
    with bot(args.bots[0]) as first, bot(args.bots[1]) as second:
        print(json.dumps(duplicate(first, second, PRESETS[args.rules], args.deals, args.seed)))


if __name__ == "__main__":
    main()
