"""The CPU time that a new process takes to print its help, to answer, to export, and to compile the game."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile

COMMAND = ("-m", "shuangsheng")
FIRST_RESET = "from shuangsheng.env import shuangsheng_v0; env = shuangsheng_v0.env(); env.reset(); env.last()"
VIEW = "dict(ask='bid', seat=0, level='2', first=0, dealer=None, dealt=1, hand=['S2'])"
FIRST_MOVE = f"from shuangsheng.agents import load_agent; load_agent('best').choose({VIEW})"
ASK = (*COMMAND, "ask", "--level", "2", "--trump", "♥", "--role", "dealer", "--hand")
EXPORT = "from shuangsheng.cli import main; raise SystemExit(main())"
SEARCH = "evaluate best@expert:8 best --deals 2"


def seconds(*words: object, **variables: str) -> float:
    """The CPU time of Python with these arguments, and of all that it starts."""
    before = os.times()
    subprocess.run([sys.executable, *map(str, words)], check=True, capture_output=True, env=os.environ | variables)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--no-compile", action="store_true", help="leave out the starts with an empty cache")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        starts = {
            "shuangsheng --help": (*COMMAND, "--help"),
            "importing Numba and ONNX Runtime alone": ("-c", "import numba, onnxruntime"),
            "import, first reset and observation": ("-c", FIRST_RESET),
            "the first move of best": ("-c", FIRST_MOVE),
            "ask, with 4 cards": (*ASK, "♥A4 ♦T ♠3"),
            "ask, with 33 cards to bury from": (*ASK, "♠AKQ9876 ♥AKJT8763 ♦AQJT87653 ♣KK954322 大王"),
        }
        for name, words in starts.items():
            seconds(*words)  # fills the caches
            print(f"{name}: {statistics.median(seconds(*words) for _ in range(args.runs)):.2f} s", flush=True)
        for name, code in (
            ("without ExecuTorch", f"import sys; sys.modules['executorch'] = None; {EXPORT}"),
            ("as installed", EXPORT),
        ):
            print(f"export, {name}: {seconds('-c', code, 'export', '--out', f'{folder}/export'):.0f} s", flush=True)
        first_starts = {"the first observation": ("-c", FIRST_RESET), SEARCH: (*COMMAND, *SEARCH.split())}
        for name, words in () if args.no_compile else first_starts.items():
            print(f"{name}, from an empty cache: {seconds(*words, NUMBA_CACHE_DIR=tempfile.mkdtemp(dir=folder)):.0f} s")


if __name__ == "__main__":
    main()
