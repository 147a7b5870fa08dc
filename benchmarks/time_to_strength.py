"""One minute of `quick` against two minutes of release 1's, each trained by its own code on one thread.

python benchmarks/time_to_strength.py --seeds 5

Release 1 comes from git, so this needs a clone with its history.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from shuangsheng.agents import load_agent
from shuangsheng.arena.intervals import critical_value
from shuangsheng.env.rules import Rules
from shuangsheng.training.runs.strength import in_words, measure

RELEASE_1 = "a31ee47"
RULES = (Rules.load("app"), Rules.load("common"))


def unpack_release_1(folder: Path) -> None:
    archive = folder / "release.zip"
    command = ["git", "archive", "--prefix=shuangsheng/", f"--output={archive}", RELEASE_1]
    subprocess.run(command, cwd=Path(__file__).parents[1], check=True)
    shutil.unpack_archive(archive, folder)


def train(out: Path, minutes: float, seed: int, code: Path | None = None) -> str:
    """Returns the last checkpoint. Nothing is measured on the run's clock."""
    command = [sys.executable, "-m", "shuangsheng", "train", "quick", "--threads=1", "--no-export", f"--out={out}"]
    command += [f"--minutes={minutes}", f"--seed={seed}", "--eval-deals=8", "--eval-every=1000000000"]
    environment = os.environ | ({"PYTHONPATH": str(code)} if code else {})
    run = subprocess.run(command, cwd=out.parent, env=environment, capture_output=True, text=True)
    if run.returncode:
        sys.exit(run.stderr)
    steps = json.loads((out / "summary.json").read_text())["steps"]
    print(f"{out.name}: {steps / 1e6:.1f}M decisions in {minutes:g} min", flush=True)
    return str(out / "last.safetensors")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--minutes", type=float, default=1, help="for today's code; release 1 gets twice as many")
    parser.add_argument("--deals", type=int, default=20_000)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        unpack_release_1(folder := Path(name))
        train(folder / "compiling-new", 0.2, 0)
        train(folder / "compiling-old", 0.2, 0, folder)
        rates = []
        for seed in range(args.seeds):
            new = load_agent(train(folder / f"new-{seed}", args.minutes, seed))
            old = load_agent(train(folder / f"old-{seed}", 2 * args.minutes, seed, folder))
            figures = measure(new, old, RULES, args.deals, 700 + 2 * seed)
            print(f"seed {seed}: {in_words(figures, 'release 1')}", flush=True)
            rates.append(figures["win_rate"])
    if len(rates) > 1:
        ci = critical_value(len(rates)) * statistics.stdev(rates) / len(rates) ** 0.5
        print(f"over the seeds: wins {statistics.mean(rates):.1%} ± {ci:.1%}")


if __name__ == "__main__":
    main()
