"""How well `searchFor` plays against `HARD` on a slow phone, on duplicate deals.

python benchmarks/export_deadline.py EXPORT [--millis N] [--deals N] [--seed N] [--slowdown X]

The search's clock is the CPU time of its thread, so other work on the machine does not count. Under `java -Xint`, a
thousand deals take hours. `--slowdown X` takes minutes instead: it uses the JIT compiler, and runs the clock X times as
fast. For X, divide the two means that export_phone.py gives for an `EXPERT` play.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

from shuangsheng.agents import load_agent
from shuangsheng.arena import duel

CPU_TIME = "java.lang.management.ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime()"


def replace(path: Path, old: str, new: str) -> None:
    text = path.read_text()
    assert old in text, f"{path.name} no longer has {old}"
    path.write_text(text.replace(old, new))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("export", type=Path)
    parser.add_argument("--millis", type=int, default=300)
    parser.add_argument("--deals", type=int, default=1200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--slowdown", type=int)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        library = shutil.copytree(args.export / "android", Path(temporary, "android"))
        replace(library / "src/shuangsheng/Deadline.java", "System.nanoTime()", f"{args.slowdown or 1} * {CPU_TIME}")
        timed = f"searchFor(view, seed, {args.millis})"
        replace(library / "test/shuangsheng/ProtocolBot.java", "choose(view, Difficulty.EXPERT, seed)", timed)
        with load_agent(f"android:{library}@expert") as searcher, load_agent(f"android:{args.export}") as hard:
            if not args.slowdown:
                searcher.command.insert(1, "-Xint")
            result = duel(searcher, hard, "app", args.deals, args.seed)
    print(f"{timed} wins {result.win_rate:.1%} ± {result.win_rate_ci:.1%} of {result.deals} deals against HARD")


if __name__ == "__main__":
    main()
