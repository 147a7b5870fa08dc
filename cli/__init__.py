"""The `shuangsheng` command. Each subcommand is a module with `add_arguments` and `run`.

Those modules import heavy libraries inside `run`, so that `--help` is quick.
"""

import argparse
import importlib
import os
import sys
import warnings
from collections.abc import Sequence
from typing import NoReturn

from .. import __version__
from ..errors import InputError, say

__all__ = ["main"]

COMMANDS = {
    "train": "train a policy by self-play, then measure and export it",
    "compare": "compare training runs, with intervals over seeds",
    "evaluate": "measure agents against each other on duplicate deals",
    "calibration": "measure how far a policy's belief and chance of winning can be trusted",
    "review": "judge each move of a record, and say where a player loses",
    "ask": "say what to play, bury or bid in a position from a real table",
    "export": "write a policy as ONNX, TorchScript and an Android library",
    "bot": "answer the bot protocol on standard input and output",
    "replay": "show a recorded deal trick by trick",
    "play": "play at a table in the browser",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see `{self.prog} --help`")


def _parse(words: Sequence[str]) -> argparse.Namespace:
    parser = _Parser(prog="shuangsheng", description="Train, benchmark and export bots for Shuangsheng (Tractor).")
    parser.add_argument("--version", action="version", version=f"shuangsheng {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if words and words[0] == name:
            module = importlib.import_module(f"{__name__}.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser.parse_args(words or ["--help"])


def _say(kind: str, message: object) -> None:
    say(f"{kind}: {message}", sys.stderr)


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command.

    Args:
        argv: The words after `shuangsheng`. The default is the process's own arguments.

    Returns:
        The exit status: 0 for success, 2 for bad input, 130 after Ctrl-C, and 1 for any other failure.
    """
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            # Windows would write a file or a pipe in its code page. A terminal that lacks a character shows "?".
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: _say("warning", message)
            args = _parse(sys.argv[1:] if argv is None else argv)
            return args.run(args) or 0
    except InputError as error:
        _say("error", error)
        return 2
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # else the flush at exit fails again
        return 1
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        _say("error", f"{where}{error.strerror or error}; check the path, its permissions and the free space")
        return 1
    except MemoryError:
        _say("error", "the machine ran out of memory; close other programs, or ask for less at a time")
        return 1
    except KeyboardInterrupt:
        _say("stopped", "interrupted")
        return 130
