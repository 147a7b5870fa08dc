"""`shuangsheng review`."""

import argparse
import json
import re
from functools import partial

from ..errors import InputError, quoted
from .outputs import check_outputs, output_path, report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("record", type=output_path, metavar="RECORD", help="a file from `evaluate --record` or from the browser table")
    add("--player", metavar="NAME", help="judge only the seats with this name")
    add("--deals", metavar="N", help="the first N deals, or some by their numbers, as in 3-7 (default: all)")
    add(
        "--advisor",
        default="best",
        metavar="AGENT",
        help="the policy that searches; @expert:N sets its worlds (default: best)",
    )
    add("--workers", type=int, metavar="N", help="processes; results do not depend on it (default: all cores)")
    add("--json", action="store_true", help="print one JSON object in place of the tables")
    add("--html", type=output_path, metavar="FILE", help="write one page that stands alone")
    add("--overwrite", action="store_true", help="replace that file if it exists")


def run(args: argparse.Namespace) -> None:
    from ..arena.machine import usable_cores
    from ..arena.report.review import as_html, as_text
    from ..arena.reviewing.run import reviewed
    from ..arena.workers import MAX_WORKERS

    if args.html and args.html.resolve() == args.record.resolve():
        raise InputError("--html names the record itself; give another file")
    check_outputs({"--html": args.html}, args.overwrite)
    workers = min(usable_cores(), MAX_WORKERS) if args.workers is None else args.workers
    review = reviewed(args.record, args.player, _deals(args.deals), args.advisor, workers, is_quiet=False)
    report(json.dumps(review) if args.json else as_text(review), {args.html: partial(as_html, review)}, args.overwrite)
    if review["stopped"]:
        raise KeyboardInterrupt


def _deals(text: str | None) -> int | range | None:
    if text is None:
        return None
    if not (match := re.fullmatch(r"\s*(\d{1,9})\s*(?:-\s*(\d{1,9})\s*)?", text)):
        raise InputError(f"--deals is {quoted(text)}; give a number, or a range such as 3-7")
    return range(int(match[1]), int(match[2]) + 1) if match[2] else int(match[1])
