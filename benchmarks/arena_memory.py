"""Peak memory of `shuangsheng evaluate --record`, with all its processes, at two sizes."""

import argparse
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil


def peak_megabytes(deals: int, workers: int, record: Path) -> float:
    words = ["heuristic", "random", "--deals", deals, "--workers", workers, "--record", record, "--overwrite"]
    run = psutil.Popen([sys.executable, "-m", "shuangsheng", "evaluate", *map(str, words)], stdout=subprocess.DEVNULL)
    peak = 0
    while run.poll() is None:
        with suppress(psutil.Error):  # a process ended between two questions
            peak = max(peak, sum(each.memory_info().rss for each in (run, *run.children(recursive=True))))
        time.sleep(0.1)
    if run.returncode:
        raise SystemExit(run.returncode)
    return peak / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--workers", type=int, default=2)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        record = Path(folder, "deals.jsonl")
        peak_megabytes(2, 1, record)  # compiling takes memory of its own
        for deals in args.deals:
            peak = peak_megabytes(deals, args.workers, record)
            print(f"{deals:,} deals: {peak:.0f} MB at the peak; the record has {record.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
