"""`shuangsheng export`."""

import argparse
from pathlib import Path

from ..errors import say

NO_JAVA = "There is no android/ folder: the Java library is only for our own networks."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("agent", nargs="?", default="best", help="best (the default), a checkpoint or a run folder")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="an earlier export there is replaced")
    parser.add_argument("--int8", action="store_true", help="store the ONNX and Java weights in a quarter of the space")
    parser.add_argument("--force", action="store_true", help="also replace files that were edited or are not an export")


def run(args: argparse.Namespace) -> None:
    from ..export import export_policy

    manifest = export_policy(args.agent, args.out, int8=args.int8, force=args.force)
    checks = manifest["checks"]
    say(f"Exported policy {manifest['checkpoint']} to {args.out}, and checked it in {checks['positions']} positions.")
    for name in ("policy.onnx", "policy.pt"):
        said = f"the same action as PyTorch in {checks[name]:.2%}" if name in checks else "not written: tracing failed"
        print(f"  {name:14} {said}")
    if args.int8:
        print(f"  {'int8 weights':14} the same action as float weights in {checks['int8_against_float']:.2%}")
    print(f"  {'manifest.json':14} the observation's layout, the actions, the rules and the versions")
    if manifest["android"]:
        print(f"  {'android/':14} the Java library and its weights; start with android/README.md")
    else:
        print(NO_JAVA)
