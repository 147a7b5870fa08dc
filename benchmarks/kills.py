"""Kill a training run at random moments, resume it each time, and compare its end with an unbroken run's.

python benchmarks/kills.py --kills 20
"""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from shuangsheng.agents.checkpoints.file import load_checkpoint

UPDATE = 64 * 16
# It saves after every update, so that many kills land in the middle of a save.
FLAGS = (
    "--tables 64 --rollout 16 --minibatch 512 --imitation-steps 5000 --past-share 0.25 --pool-every 10000 "
    "--eval-every 20000 --eval-deals 20 --checkpoint-seconds 0 --threads 1 --no-export"
)


def command(out: Path, steps: int) -> list[str]:
    train = [sys.executable, "-m", "shuangsheng", "train", "quick", "--resume"]
    return [*train, "--out", str(out), "--steps", str(steps), *FLAGS.split()]


def saved_steps(out: Path) -> int:
    last = out / "last.safetensors"
    return load_checkpoint(last).info["steps"] if last.exists() else 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    rng, steps = random.Random(args.seed), 15 * UPDATE * args.kills
    with tempfile.TemporaryDirectory() as scratch:
        broken, whole = Path(scratch, "broken"), Path(scratch, "whole")
        for kill in range(1, args.kills + 1):
            before = saved_steps(broken)
            with subprocess.Popen(command(broken, steps), stderr=subprocess.PIPE, text=True) as process:
                if not any(line.startswith(("starting", "resuming")) for line in process.stderr):
                    raise SystemExit(f"start {kill} failed")
                time.sleep(rng.uniform(0, 1))
                if process.poll() is not None:
                    raise SystemExit(f"start {kill} ended before its kill")
                process.kill()
            if saved_steps(broken) < before:
                raise SystemExit(f"kill {kill} lost a saved state")
            print(f"kill {kill}: saved at step {saved_steps(broken):,} of {steps:,}", flush=True)
        for out in (broken, whole):
            subprocess.run(command(out, steps), check=True, capture_output=True)
        checksums = [load_checkpoint(out / "last.safetensors").checksum for out in (broken, whole)]
    if checksums[0] != checksums[1]:
        raise SystemExit(f"the weights differ from an unbroken run's: {checksums}")
    print(f"{args.kills} kills, every one resumed, and the weights equal an unbroken run's")


if __name__ == "__main__":
    main()
