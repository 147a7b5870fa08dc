"""How long a new process takes to print its help, to reach its first observation and move, and to compile the game."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time

FIRST_RESET = "from shuangsheng.env import shuangsheng_v0; env = shuangsheng_v0.env(); env.reset(); env.last()"
VIEW = "dict(ask='bid', seat=0, level='2', first=0, dealer=None, dealt=1, hand=['S2'])"
FIRST_MOVE = f"from shuangsheng.agents import load_agent; load_agent({{!r}}).choose({VIEW})"
SEARCH = "evaluate best@expert:8 best --deals 2"


def seconds(*words: str, **variables: str) -> float:
    started = time.perf_counter()
    subprocess.run([sys.executable, *words], check=True, capture_output=True, env={**os.environ, **variables})
    return time.perf_counter() - started


def report_first_start(name: str, *words: str) -> None:
    before = os.times()
    with tempfile.TemporaryDirectory() as empty:
        wall = seconds(*words, NUMBA_CACHE_DIR=empty)
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    print(f"{name}, from an empty cache: {wall:.0f} s, and {cpu:.1f} s of CPU time")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--no-compile", action="store_true", help="leave out the starts with an empty cache")
    args = parser.parse_args()
    starts = {
        "shuangsheng --help": ("-m", "shuangsheng", "--help"),
        "import, first reset and observation": ("-c", FIRST_RESET),
        "the first move of best": ("-c", FIRST_MOVE.format("best")),
        "the first move of best-1, with torch": ("-c", FIRST_MOVE.format("best-1")),
    }
    for name, words in starts.items():
        seconds(*words)  # fills the caches
        print(f"{name}: {statistics.median(seconds(*words) for _ in range(args.runs)):.2f} s")
    if not args.no_compile:
        report_first_start("the first observation", "-c", FIRST_RESET)
        report_first_start(SEARCH, "-m", "shuangsheng", *SEARCH.split())


if __name__ == "__main__":
    main()
