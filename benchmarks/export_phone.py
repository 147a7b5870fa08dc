"""What each call of the Java library costs: CPU time with a JIT compiler and under `java -Xint`, and bytes allocated.

python benchmarks/export_phone.py [AGENT] [--beside EXPORT] [--deals N] [--slow-every N] [--calls CALL ...]

`-Xint` stands in for an old phone. With `--beside`, another export, such as an older one, answers the same views
with its own code and weights, and each mean is also given as a share of that export's. The calls are a difficulty,
`hints` for three of them, `hintsFor` within 300 ms, and `interrupt`, which is timed by the clock on the wall.
"""

import argparse
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from random_play import self_play

from shuangsheng.agents.checkpoints.file import load_checkpoint
from shuangsheng.agents.naming import checkpoint_path
from shuangsheng.agents.outside.android import WEIGHTS, compile_java, jdk_tool
from shuangsheng.export.bundle import JAVA
from shuangsheng.export.golden import json_line
from shuangsheng.export.weights import weights_asset

CALLS = ["HARD", "EXPERT", "hints", "hintsFor", "interrupt"]
WARM_UP_SECONDS = {"-Xmixed": 3, "-Xint": 0.1}


def built(library: Path, weights: bytes, folder: Path) -> Path:
    folder.mkdir()
    (folder / "weights").write_bytes(weights)
    compile_java([*library.rglob("*.java"), Path(__file__).parent / "java" / "Timing.java"], folder)
    return folder


def measured(build: Path, mode: str, heap: str, calls: list[str], views: list[dict]) -> dict[str, np.ndarray]:
    """For each kind of call, a row of milliseconds and MB for each time that it was made."""
    java = [jdk_tool("java"), mode, f"-Xmx{heap}", "-XX:+UseSerialGC", "-cp", build, "shuangsheng.Timing"]
    command = [*java, build / "weights", str(WARM_UP_SECONDS[mode]), *calls]
    rows = defaultdict(list)
    for line in subprocess.check_output(command, input=b"".join(map(json_line, views))).decode().splitlines():
        kind, *figures = line.split(";")
        rows[kind].append(list(map(float, figures)))
    if "hints" in calls:
        rows["hints, all"] = [row for kind, each in rows.items() if kind.startswith("hints ") for row in each]
    return {kind: np.array(each) for kind, each in sorted(rows.items())}


def report(own: dict[str, np.ndarray], other: dict[str, np.ndarray]) -> None:
    print(f"  heap in use after loading: {own.pop('heap')[0, 1]:.1f} MB")
    print(f"  {'':24} calls   mean ms  median  slowest   mean MB  most" + "   beside: mean ms, MB" * bool(other))
    for kind, rows in own.items():
        millis, mb = rows.T
        line = f"  {kind:24} {len(rows):5} {millis.mean():9.2f} {np.median(millis):7.1f} {millis.max():8.1f}"
        line += f" {mb.mean():9.2f} {mb.max():5.1f}"
        if kind in other:
            their_millis, their_mb = other[kind].mean(axis=0)
            line += f" {their_millis:17.2f} {their_mb:6.1f}   time × {millis.mean() / their_millis:.3f}"
        print(line, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("agent", nargs="?", default="best")
    parser.add_argument("--beside", type=Path, metavar="EXPORT", help="the folder of another export")
    parser.add_argument("--deals", type=int, default=4)
    parser.add_argument("--slow-every", type=int, default=9, help="under -Xint, take the burials and every Nth view")
    parser.add_argument("--calls", nargs="+", default=CALLS, choices=[*CALLS, "EASY", "NORMAL"])
    args = parser.parse_args()
    weights = weights_asset(load_checkpoint(checkpoint_path(args.agent)), int8=True)
    views = list(self_play(args.agent, args.deals))
    few = [view for index, view in enumerate(views) if index % args.slow_every == 0 or view["ask"] == "bury"]
    with tempfile.TemporaryDirectory() as temporary:
        own, other = built(JAVA, weights, Path(temporary, "own")), None
        if args.beside:
            library = args.beside / "android"
            other = built(library, (library / WEIGHTS).read_bytes(), Path(temporary, "other"))
        for mode, asked in (("-Xmixed", views), ("-Xint", few)):
            print(f"under {mode}, in a heap of 12 MB:")
            theirs = measured(other, mode, "32m", args.calls, asked) if other else {}
            report(measured(own, mode, "12m", args.calls, asked), theirs)


if __name__ == "__main__":
    main()
