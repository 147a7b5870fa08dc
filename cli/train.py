"""`shuangsheng train`."""

import argparse
import sys
from dataclasses import fields
from pathlib import Path
from typing import Any

from ..env.rules import in_short
from ..errors import InputError, say
from ..training.config import COMPONENTS, DEFAULT_CONFIG, SETTINGS, config_path, layered, read_settings
from ..training.own.arguments import as_toml


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("config", nargs="?", help=f"a TOML file, or a name in configs/ (default: {DEFAULT_CONFIG})")
    parser.add_argument("--out", type=Path, metavar="DIR", help="the run's folder (default: runs/CONFIG)")
    parser.add_argument("--resume", action="store_true", help="go on with the run in that folder")
    for component in COMPONENTS:
        group = parser.add_argument_group(component.__doc__)
        for name, about in ((each.name, each.metadata) for each in fields(component)):
            kind = type(about["default"])
            options: dict[str, Any] = {"default": argparse.SUPPRESS, "dest": name}
            if kind is bool:
                options["action"] = argparse.BooleanOptionalAction
            else:
                options["metavar"] = {int: "N", float: "X", dict: "NAME=VALUE"}.get(kind, "NAME")
                options["nargs"] = "+" if kind in (tuple, dict) else None
            default = "" if about["default"] in ("", (), {}) else f" (default: {as_toml(about['default'])})"
            group.add_argument("--" + name.replace("_", "-"), help=about["help"] + default, **options)
    parser.epilog = "Each setting overrides the config's field of the same name, and the config overrides the default."


def run(args: argparse.Namespace) -> int:
    flags = {name: value for name, value in vars(args).items() if name in SETTINGS}
    named = args.config if args.config or args.resume else DEFAULT_CONFIG
    config_file = config_path(named) if named else None
    if not args.resume:
        layered(read_settings(config_file) if config_file else {}, flags)  # a typo should not wait for torch to load

    from ..training.api import export_run
    from ..training.runs.folder import RunFolder
    from ..training.runs.loop import Stopped, finished_run

    folder = RunFolder.chosen(args.out, config_file, args.resume)
    go_on = folder.resume_command
    try:
        with finished_run(folder, config_file, flags, args.resume, {}) as (plan, summary):
            if summary is not None:
                _print_summary(summary, folder.best, folder.curve)
                if plan.config.export:
                    _print_export(export_run(folder), folder.export)
    except Stopped as stop:
        say(f"stopped and saved; go on with: {go_on}", sys.stderr)
        return 128 + stop.args[0]
    except OSError as error:
        cure = f"earlier saves are whole; mend that, then run: {go_on}" if folder.last.exists() else "check --out"
        raise InputError(f"cannot write {error.filename or folder.path}: {error.strerror}; {cure}") from None
    return 0


def _print_export(manifest: dict[str, Any], out: Path) -> None:
    names = sorted({name.partition("/")[0] for name in manifest["files"]})
    say(f"exported and checked: {out} ({', '.join(names)}, manifest.json)")


def _print_summary(summary: dict[str, Any], best: Path, curve: Path) -> None:
    from ..training.runs.strength import in_words

    rate = f", {summary['steps'] / summary['seconds']:,.0f} a second" if summary["seconds"] else ""
    say(f"trained on {summary['steps']:,} decisions in {summary['seconds'] / 60:.1f} minutes{rate}")
    say(f"best policy: {best} (step {summary['best']['steps']:,}, checksum {summary['best']['checksum']})")
    say(f"on fresh duplicate deals under {in_short(summary['rules'])}, with 95% intervals:")
    for opponent, figures in summary["results"].items():
        say(f"  {in_words(figures, opponent)}, {figures['deals']:,} deals")
    say(f"learning curve: {curve}")
