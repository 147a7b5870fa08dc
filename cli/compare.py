"""`shuangsheng compare`."""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

from ..errors import InputError, printable, say
from .outputs import check_outputs, output_path, report

DEFAULT_PLOT = Path("compare.png")
MAKER = "shuangsheng compare"  # each file says so, and only such a file is replaced unasked
LARGEST_OWN_FILE = 50_000_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("runs", nargs="+", type=output_path, metavar="RUN", help="a run folder, or a folder of them")
    add("--names", nargs="+", default=(), metavar="NAME", help="a name for each group, in the order of the table")
    add("--plot", type=output_path, metavar="FILE", help=f"the curves: png, pdf, svg or jpg (default: {DEFAULT_PLOT})")
    add("--csv", type=output_path, metavar="FILE", help="write the curves and the closing results")
    add("--json", action="store_true", help="print the groups as JSON, and plot only if asked")
    add("--overwrite", action="store_true", help="replace a file even if this command did not write it")


def run(args: argparse.Namespace) -> None:
    from ..arena.report.text import csv_of
    from ..training.runs.comparison import VERSION, as_rows, compared
    from ..training.runs.curves import FORMATS, curves_picture

    plot = args.plot or (None if args.json else DEFAULT_PLOT)
    if (suffix := (plot or DEFAULT_PLOT).suffix[1:].lower()) not in FORMATS:
        raise InputError(f"{plot} does not name a format; end it in .png, .pdf, .svg or .jpg")
    check_outputs({"--plot": plot, "--csv": args.csv}, overwrite=True)
    for path in (plot, args.csv):
        if path and path.exists() and not (args.overwrite or _is_own(path)):
            raise InputError(f"{path} is not from `{MAKER}`, so it stays; give another name, or add --overwrite")
    groups = compared(args.runs, args.names)
    files = {
        plot: lambda: curves_picture(groups, "seeds", suffix, MAKER),
        args.csv: lambda: csv_of([row | {"made_by": MAKER, "version": VERSION} for row in as_rows(groups)]),
    }
    result = json.dumps({"version": VERSION, "groups": groups}, indent=1) if args.json else _tables(groups)
    report(result, files, overwrite=True)
    if plot:
        say(f"learning curves: {plot}", sys.stderr)


def _is_own(path: Path) -> bool:
    return path.stat().st_size < LARGEST_OWN_FILE and MAKER.encode() in path.read_bytes()


def _tables(groups: list[dict[str, Any]]) -> str:
    from ..arena.intervals import RATE_RANGE, written
    from ..arena.report.text import Grid, aligned

    opponents = list(dict.fromkeys(name for group in groups for name in group["results"]))
    wins, names = [f"wins against {printable(name)}" for name in opponents], [printable(g["name"]) for g in groups]

    def cells(group: dict[str, Any], figure: str, *style: Any) -> list[str]:
        results = (group["results"].get(name, {}) for name in opponents)
        return [written(each[figure], each[f"{figure}_ci"], *style) if figure in each else "" for each in results]

    closing, differences = [], []
    for name, group in zip(names, groups, strict=True):
        cost = [str(len(group["seeds"])), f"{group['steps']:,.0f}", f"{group['seconds'] / 60:.1f}"]
        closing.append([name, *cost, *cells(group, "win_rate", ".1%", RATE_RANGE)])
        differences.append([name, *cells(group, "win_rate_difference", "+.1%")])
    title = "Closing results, with 95% intervals over seeds where there are several"
    grids = [Grid(title, ["group", "seeds", "decisions", "minutes", *wins], closing)]
    if groups[1:]:
        grids.append(Grid(f"Differences from {names[0]}", ["group", *wins], differences[1:]))
    return "\n\n".join(map(aligned, grids))
