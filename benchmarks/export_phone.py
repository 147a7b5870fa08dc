"""What the Java library costs an old phone: bytes, time without a JIT compiler, and heap. Then EXPERT's times with one.

python benchmarks/export_phone.py [AGENT] [--deals N]
"""

import argparse
import statistics
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

from random_play import self_play

from shuangsheng.agents.checkpoints.file import load_checkpoint
from shuangsheng.agents.naming import checkpoint_path
from shuangsheng.agents.outside.android import compile_java, jdk_tool
from shuangsheng.export.bundle import JAVA
from shuangsheng.export.golden import json_line
from shuangsheng.export.weights import weights_asset


def report(output: str) -> None:
    figures = defaultdict(list)
    for kind, figure in map(str.split, output.splitlines()):
        figures[kind].append(float(figure))
    figures["any move"] = figures["bid"] + figures["bury"] + figures["play"]
    print(f"  heap in use under -Xmx16m: {figures.pop('heap')[0]:.1f} MB")
    for kind, times in sorted(figures.items()):
        middle = f"mean {statistics.mean(times):6.1f}, median {statistics.median(times):6.1f}"
        print(f"  {kind:11} {middle}, slowest {max(times):6.1f} ms, of {len(times)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agent", nargs="?", default="best")
    parser.add_argument("--deals", type=int, default=10)
    args = parser.parse_args()
    checkpoint = load_checkpoint(checkpoint_path(args.agent))
    with tempfile.TemporaryDirectory() as temporary:
        classes, weights = Path(temporary), Path(temporary) / "weights"
        asset = weights.write_bytes(weights_asset(checkpoint, int8=True))
        compile_java(sorted((JAVA / "src").rglob("*.java")), classes)
        code = sum(path.stat().st_size for path in classes.rglob("*.class"))
        compile_java([*JAVA.rglob("*.java"), Path(__file__).parent / "java" / "Timing.java"], classes)
        print(f"added to the app: {(code + asset) / 1e3:.0f} KB, of which the int8 weights are {asset / 1e3:.0f}")
        print(f"float weights: {len(weights_asset(checkpoint, int8=False)) / 1e3:.0f} KB")
        questions = b"".join(map(json_line, self_play(args.agent, args.deals)))
        for difficulty, mode in (("HARD", "-Xint"), ("EXPERT", "-Xmixed")):
            java = [jdk_tool("java"), mode, "-Xmx16m", "-XX:+UseSerialGC", "-cp", temporary, "shuangsheng.Timing"]
            print(f"{difficulty} under {mode}:")
            report(subprocess.check_output([*java, str(weights), difficulty], input=questions).decode())


if __name__ == "__main__":
    main()
