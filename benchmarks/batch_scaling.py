"""BatchEnv's time and memory per deal as the batch grows. Each size's memory is measured in a new process."""

import argparse
import multiprocessing

import psutil
from random_play import batch_play, race


def memory_of(deals: int, steps: int) -> int:
    """The most resident bytes seen beyond the imports."""
    next(batch_play(1))  # loads the compiled engine
    process, player = psutil.Process(), batch_play(deals)
    before = most = process.memory_info().rss
    for _ in range(steps):
        next(player)
        most = max(most, process.memory_info().rss)
    return most - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, nargs="+", default=[1000, 10000])
    parser.add_argument("--steps", type=int, default=200, help="for the memory; a deal takes about 110")
    parser.add_argument("--seconds", type=float, default=7, help="CPU time for each size")
    args = parser.parse_args()
    rates = race({f"{deals:,} deals": batch_play(deals) for deals in args.deals}, args.seconds)
    for deals, rate in zip(args.deals, rates.values(), strict=True):
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            memory = pool.apply(memory_of, (deals, args.steps))
        print(f"{deals:7,} deals: {1e6 / rate:.2f} us a step, {memory / 1e6:.1f} MB, {memory / deals:,.0f} B a deal")


if __name__ == "__main__":
    main()
