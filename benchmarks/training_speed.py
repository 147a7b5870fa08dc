"""Decisions learned from each second, and memory, for one thread, all cores, and one process for each core.

python benchmarks/training_speed.py --config quick --minutes 0.5
"""

import argparse
import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil


def measured(launcher: list[str], flags: list[str]) -> tuple[float, float]:
    """Decisions a second, and the most megabytes that the run's processes held together."""
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, *launcher, "-m", "shuangsheng", "train", *flags, "--out", out]
        process, most = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL), 0
        while process.poll() is None:
            with contextlib.suppress(psutil.NoSuchProcess):
                most = max(most, sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]))
            time.sleep(0.5)
        summary = json.loads(Path(out, "summary.json").read_text())
    return summary["steps"] / summary["seconds"], most / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--config", default="quick")
    parser.add_argument("--minutes", default="0.5")
    args = parser.parse_args()
    flags = [args.config, "--minutes", args.minutes, "--imitation-steps", "0", "--eval-deals", "8", "--no-export"]
    cores = psutil.cpu_count(logical=False) or os.cpu_count()
    torchrun = ["-m", "torch.distributed.run", f"--nproc-per-node={cores}", "--master-addr=127.0.0.1"]
    single = None
    for name, launcher, more in (
        ("one thread", [], ["--threads", "1"]),
        (f"{cores} threads (the default)", [], []),
        (f"{cores} processes (torchrun)", torchrun, []),
    ):
        speed, megabytes = measured(launcher, flags + more)
        single = single or speed
        print(f"{name}: {speed:,.0f} decisions/s, {speed / single:.2f}x one thread, {megabytes:.0f} MB", flush=True)


if __name__ == "__main__":
    main()
