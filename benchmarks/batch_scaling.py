"""BatchEnv's time and memory per deal as the batch grows. Each size runs in a new process."""

import argparse
import multiprocessing
import time

import psutil
from random_play import batch_play


def measure(deals: int, steps: int) -> tuple[float, int]:
    """CPU seconds for one step of one deal, and the most resident bytes seen beyond the imports."""
    next(batch_play(1))  # loads the compiled engine
    process, player = psutil.Process(), batch_play(deals)
    before = most = process.memory_info().rss
    spent = 0.0
    for _ in range(steps):
        started = time.process_time()
        next(player)
        spent += time.process_time() - started
        most = max(most, process.memory_info().rss)
    return spent / (deals * steps), most - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, nargs="+", default=[1000, 3000, 10000])
    parser.add_argument("--steps", type=int, default=400, help="a deal takes about 110")
    args = parser.parse_args()
    for deals in args.deals:
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            seconds, memory = pool.apply(measure, (deals, args.steps))
        print(f"{deals:7,} deals: {seconds * 1e6:.2f} us a step, {memory / 1e6:.1f} MB, {memory / deals:,.0f} B a deal")


if __name__ == "__main__":
    main()
