"""`BatchEnv.step` on several threads against one, by the clock on the wall.

The ceiling is what as many separate batches make side by side, sharing nothing. Where two cores are two halves of
one, it is far below 2.
"""

import argparse
import statistics
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from shuangsheng.agents.base import random_actions
from shuangsheng.env import BatchEnv

STEPS = 150


def recorded_actions(deals: int) -> list[np.ndarray]:
    batch, rng, actions = BatchEnv(deals, seed=0), np.random.default_rng(0), []
    step = batch.reset()
    for _ in range(STEPS):
        actions.append(random_actions(step.action_mask, rng))
        step = batch.step(actions[-1])
    return actions


def rate(batches: list[BatchEnv], actions: list[np.ndarray]) -> float:
    def replay(batch: BatchEnv) -> None:
        batch.reset(seed=0)
        for each in actions:
            batch.step(each)

    started = time.perf_counter()
    with ThreadPoolExecutor(len(batches)) as pool:
        list(pool.map(replay, batches))
    return len(batches) * STEPS * len(actions[0]) / (time.perf_counter() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, nargs="+", default=[1024, 4096])
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--rounds", type=int, default=7)
    args = parser.parse_args()
    for deals in args.deals:
        actions = recorded_actions(deals)
        ways = (
            [BatchEnv(deals)],
            [BatchEnv(deals, threads=args.threads)],
            [BatchEnv(deals) for _ in range(args.threads)],
        )
        rates = np.array([[rate(batches, actions) for batches in ways] for _ in range(args.rounds)])
        shared, ceiling = (statistics.median(rates[:, way] / rates[:, 0]) for way in (1, 2))
        print(f"{deals:,} deals: {args.threads} threads make {shared:.2f}x the steps; the ceiling is {ceiling:.2f}x")


if __name__ == "__main__":
    main()
