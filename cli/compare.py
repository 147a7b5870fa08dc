"""`shuangsheng compare`."""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

from ..errors import InputError, printable, say
from ..files import write_whole

DEFAULT_PLOT = Path("compare.png")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("runs", nargs="+", type=Path, metavar="RUN", help="a run folder, or a folder of them")
    parser.add_argument("--json", action="store_true", help="print the groups as JSON, and plot only if asked")
    parser.add_argument("--plot", type=Path, metavar="PNG", help=f"the learning curves (default: {DEFAULT_PLOT})")


def run(args: argparse.Namespace) -> None:
    from ..training.runs.comparison import PLOT_MARK, VERSION, compared, is_our_plot
    from ..training.runs.strength import curves_picture

    groups = compared([folder.expanduser() for folder in args.runs])
    print(json.dumps({"version": VERSION, "groups": groups}, indent=1) if args.json else _table(groups), flush=True)
    if plot := args.plot or (None if args.json else DEFAULT_PLOT):
        if (plot := plot.expanduser()).exists() and not is_our_plot(plot):
            raise InputError(f"{plot} is not a plot of `shuangsheng compare`, so it stays; choose another --plot")
        write_whole(plot, curves_picture(groups, "seeds", PLOT_MARK))
        say(f"learning curves: {plot}", sys.stderr)


def _table(groups: list[dict[str, Any]]) -> str:
    from ..arena.report.text import Grid, aligned

    opponents = list(dict.fromkeys(name for group in groups for name in group["results"]))
    rows = [["group", "seeds", "decisions", "minutes", *(f"wins against {printable(name)}" for name in opponents)]]
    for group in groups:
        cost = [str(len(group["seeds"])), f"{group['steps']:,.0f}", f"{group['seconds'] / 60:.1f}"]
        rows.append([printable(group["name"]), *cost, *(_rate(group["results"].get(name)) for name in opponents)])
    return aligned(Grid("Closing results, with 95% intervals over seeds where there are several", rows[0], rows[1:]))


def _rate(result: dict[str, Any] | None) -> str:
    from ..arena.intervals import RATE_RANGE, written

    return "" if result is None else written(result["win_rate"], result["win_rate_ci"], ".1%", RATE_RANGE)
