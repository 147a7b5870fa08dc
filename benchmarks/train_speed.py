"""Decisions played and learned from in a second: on one core, on all cores, and on a GPU if there is one.

python benchmarks/train_speed.py [CONFIG ...] [--minutes M]
"""

import argparse
import statistics
import subprocess
import sys
import tempfile

import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

WAYS = {"one core": "--device cpu --threads 1", "all cores": "--device cpu"}
ONLY_TRAINING = "--imitation-steps 0 --eval-deals 100 --no-export"


def rate(config: str, flags: str, minutes: float) -> float:
    """The median over the updates."""
    with tempfile.TemporaryDirectory() as out:
        words = [config, "--out", out, "--minutes", str(minutes), *flags.split(), *ONLY_TRAINING.split()]
        subprocess.run([sys.executable, "-m", "shuangsheng", "train", *words], check=True, capture_output=True)
        rates = EventAccumulator(f"{out}/tensorboard").Reload().Scalars("speed/steps_per_second")
    return statistics.median(each.value for each in rates)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("configs", nargs="*", default=["hour", "grow"])
    parser.add_argument("--minutes", type=float, default=0.25)
    parser.add_argument(
        "--rounds", type=int, default=3, help="the ways take turns, and the fastest round of each counts"
    )
    args = parser.parse_args()
    ways = WAYS | ({"a GPU": "--device cuda"} if torch.cuda.is_available() else {})
    for config in args.configs:
        rounds = [{way: rate(config, flags, args.minutes) for way, flags in ways.items()} for _ in range(args.rounds)]
        rates = {way: max(each[way] for each in rounds) for way in ways}
        for way, each in rates.items():
            print(
                f"{config:6} {way:10} {each:9,.0f} a second, {each / rates['one core']:.2f} times one core", flush=True
            )


if __name__ == "__main__":
    main()
