"""`shuangsheng export`."""

import argparse
from pathlib import Path
from typing import Any

from ..errors import InputError, say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("agent", nargs="?", default="best", help="best (the default), a checkpoint or a run folder")
    add("--out", type=Path, required=True, metavar="DIR", help="an earlier export there is replaced")
    small = "store the ONNX and Java weights in a quarter of the space; the default, except for a network of your own"
    add("--int8", action=argparse.BooleanOptionalAction, help=small)
    add("--force", action="store_true", help="also replace files that were edited or are not an export")
    add("--network", metavar="py:FILE:CLASS", help="your own network, whose code policy.pte needs")
    add("--network-args", nargs="+", metavar="NAME=VALUE", help="its arguments, as in training")


def run(args: argparse.Namespace) -> None:
    if args.network_args and not args.network:
        raise InputError("--network-args needs --network; add that, or leave it out")
    from ..export import executorch_file, export_policy
    from ..export.bundle import JAR_FILE

    network = _built(args.network, args.network_args or []) if args.network else None
    manifest = export_policy(args.agent, args.out, int8=args.int8, force=args.force, network=network)
    checks, has_code = manifest["checks"], network is not None or not manifest["needs_evaluator"]
    say(f"Exported policy {manifest['checkpoint']} to {args.out}, and checked it in {checks['positions']} positions.")
    no_pte = "lowering failed" if has_code else "add --network py:FILE:CLASS"
    causes = {"policy.pte": no_pte if executorch_file.is_installed() else executorch_file.INSTALL}
    for name in ("policy.onnx", "policy.pt", "policy.pte"):
        lacking = f"not written: {causes.get(name, 'TorchScript could not make it')}"
        print(f"  {name:14}", f"the same action as PyTorch in {checks[name]:.2%}" if name in checks else lacking)
    if "int8_against_float" in checks:
        print(f"  {'int8 weights':14} the same action as float weights in {checks['int8_against_float']:.2%}")
    print(f"  {'manifest.json':14} the observation's layout, the actions, the rules and the versions")
    runs = ", for an app that runs one of those graphs" if manifest["needs_evaluator"] else " and its weights"
    print(f"  {'android/':14} the Java library{runs}; start with android/README.md")
    if JAR_FILE not in manifest["files"]:
        print(f"  {'':14} as source only: for shuangsheng.jar, install a JDK or set JAVA_HOME, and export again")


def _built(name: str, words: list[str]) -> Any:
    from torch import nn

    from ..training.own.arguments import arguments
    from ..training.own.classes import blamed, class_named

    kind, given = class_named("network", name, {}, nn.Module), arguments("network_args", words)
    with blamed(f"the network {kind.__name__} cannot be built", "give --network-args as in training", kind):
        return kind(**given)
