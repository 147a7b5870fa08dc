"""The slowest mask: up to 25 trumps full of pairs that follow a throw of several tractors.

It shares the 36 trumps between a leader and a follower at random, many times, and times each position.
"""

import argparse
import random
import time
from collections.abc import Callable
from functools import partial

import numpy as np

from shuangsheng.env import Rules
from shuangsheng.env.engine.queries import begin_moves, replay_play
from shuangsheng.env.engine.state import PLAY
from shuangsheng.env.names import Slots
from shuangsheng.env.observation import encoding
from shuangsheng.env.setups import blank_deal

TRUMP_SLOTS = range(36, 54)


def position(rng: random.Random) -> np.ndarray | None:
    """The follower's sight, if the lead that was drawn has several tractors."""
    sights = blank_deal(Rules(throws=True, force_short_tractor=rng.random() < 0.8))["now"].copy()
    sight, table = sights[0], sights[0]["table"]
    table["trump"], table["phase"], table["dealt"] = 1, PLAY, 100
    pairs = [1 << slot for slot in rng.sample(TRUMP_SLOTS, len(TRUMP_SLOTS))]
    led = rng.randint(4, 8)
    lead, held = sum(pairs[:led]), pairs[led:]
    replay_play(sights, lead, lead, lead, lead)
    sight["seat"], sight["hand"] = 1, (sum(held[:13]), sum(held[:12]))
    return sights if table["lead_tractors"] >> 4 else None


def seconds(call: Callable[[], object]) -> float:
    """The quickest of a few calls, which leaves out interruptions."""
    times = []
    for _ in range(5):
        started = time.perf_counter()
        call()
        times.append(time.perf_counter() - started)
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--positions", type=int, default=20_000)
    args = parser.parse_args()
    rng, masks, observations = random.Random(0), [], []
    while len(masks) < args.positions:
        if (sights := position(rng)) is not None:
            slots = Slots(sights[0]["table"])
            cards = [" ".join(slots.names(field)) for field in (sights[0]["table"]["trick"][0], sights[0]["hand"])]
            masks.append((seconds(partial(begin_moves, sights)), *cards))
            observations.append(seconds(partial(encoding(0).observe, sights)))
    slowest, lead, hand = max(masks)
    print(f"slowest mask of {len(masks)}: {slowest * 1e3:.3f} ms\n  lead {lead}\n  hand {hand}")
    print(f"slowest observation: {max(observations) * 1e3:.3f} ms")


if __name__ == "__main__":
    main()
