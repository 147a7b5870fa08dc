"""`shuangsheng evaluate`."""

from __future__ import annotations

import argparse
import json
import warnings
from contextlib import closing
from typing import TYPE_CHECKING

from ..errors import InputError
from ..signals import interruptible
from .outputs import check_outputs, output_path, report

if TYPE_CHECKING:
    from ..arena.tournament.schedule import Schedule

DEALS = 2000
MOST_DEALS_TO_DECIDE = 200_000
MAX_TIMEOUT = 86_400


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "agents",
        nargs="+",
        metavar="AGENT",
        help="two or more of: random, heuristic, best, best@easy, best@skill:35, best@expert, a checkpoint, "
        'a run folder, RUN/checkpoints, an .onnx file, android:DIR, "cmd:COMMAND", "botzone:COMMAND", '
        'py:module:name, or a mixed team "A + B"',
    )
    add = parser.add_argument_group("what to play").add_argument
    add("--deals", type=int, metavar="N", help=f"deals for each pair of agents, two to a deck (default: {DEALS})")
    add("--matches", type=int, metavar="N", help="whole matches, from 2 to past A, in place of single deals")
    add("--max-deals", type=int, metavar="N", help="where a match is cut off (default: 200)")
    add(
        "--until-decided",
        action="store_true",
        help=f"stop once every pair has a winner; --deals (default: {MOST_DEALS_TO_DECIDE}) or --matches is the most",
    )
    add("--rules", default="app", metavar="R", help="app, common, chaodipi or a TOML file (default: app)")
    add("--seed", type=int, default=0, metavar="S", help="chooses the decks (default: 0)")
    add("--workers", type=int, metavar="N", help="processes; results do not depend on it (default: all cores)")
    add = parser.add_argument_group("reports").add_argument
    add("--json", action="store_true", help="print one JSON object in place of the tables")
    add("--csv", type=output_path, metavar="FILE", help="write a row for each pair of agents")
    add("--html", type=output_path, metavar="FILE", help="write one page with charts")
    add(
        "--record",
        type=output_path,
        metavar="FILE",
        help="write every deal, for `shuangsheng replay`; a name that ends in .gz is compressed",
    )
    add("--overwrite", action="store_true", help="replace those files if they exist")
    add = parser.add_argument_group("outside bots (cmd:, py: and botzone:)").add_argument
    add("--move-timeout", type=float, metavar="SECONDS", help="the longest that a move may take (default: 10)")
    add(
        "--on-error",
        type=str.lower,
        choices=("stop", "random"),
        default="stop",
        help="when a bot fails: stop with the results so far (the default), or make a random move for it",
    )
    add("--isolate", action="store_true", help="start each seat's process anew for every deal, so that none can adapt")
    add("--show-stderr", action="store_true", help="show what bots write to standard error")


def run(args: argparse.Namespace) -> None:
    from tqdm import tqdm

    from ..arena.record_files import RecordWriter
    from ..arena.report.page import as_html
    from ..arena.report.summary import summarise
    from ..arena.report.text import as_csv, as_text
    from ..arena.tournament.rounds import play_tournament
    from ..arena.tournament.schedule import Players

    check_outputs({"--csv": args.csv, "--html": args.html, "--record": args.record}, args.overwrite)
    schedule = _schedule(args)
    total = None if schedule.until_decided else 2 * schedule.units * len(schedule.pairs)
    with interruptible(), closing(Players(schedule)) as players:
        record = args.record and RecordWriter(args.record, args.overwrite)
        # `disable=None` shows the bar only at a terminal.
        with tqdm(total=total, unit=" matches" if schedule.matches else " deals", leave=False, disable=None) as bar:
            outcome = play_tournament(players, args.workers, record, bar.update)
    summary = summarise(outcome)
    if fault := summary["first_fault"]:
        warnings.warn(f"moves were replaced by random ones, the first because {fault}", stacklevel=1)
    result = json.dumps(summary) if args.json else as_text(summary)
    report(result, {args.csv: lambda: as_csv(summary), args.html: lambda: as_html(summary)}, args.overwrite)
    if outcome.stopped_by and outcome.lost_record:  # only one of the two can be raised
        warnings.warn(str(outcome.lost_record), stacklevel=1)
    if failure := outcome.stopped_by or outcome.lost_record:
        raise failure


def _schedule(args: argparse.Namespace) -> Schedule:
    from ..agents.outside.program import MOVE_SECONDS
    from ..arena.duplicate import MAX_COUNT, MAX_SEED
    from ..arena.tournament.entrants import entrants_named, pairings
    from ..arena.tournament.schedule import Schedule
    from ..arena.workers import MAX_WORKERS
    from ..env.match import MAX_DEALS
    from ..env.names import whole_number
    from ..env.rules import Rules

    matches = args.matches is not None
    if matches and args.deals is not None:
        raise InputError("--deals and --matches do not go together; give one")
    if args.max_deals is not None and not matches:
        raise InputError("--max-deals cuts off whole matches; add --matches N, or use --deals")
    deals = (MOST_DEALS_TO_DECIDE if args.until_decided else DEALS) if args.deals is None else args.deals
    count = whole_number(*((args.matches, "--matches") if matches else (deals, "--deals")), 1, MAX_COUNT)
    if args.workers is not None:
        whole_number(args.workers, "--workers", 1, MAX_WORKERS)
    if args.move_timeout is not None and not 0 < args.move_timeout <= MAX_TIMEOUT:
        raise InputError(f"--move-timeout must be above 0 and at most {MAX_TIMEOUT} seconds, not {args.move_timeout:g}")
    rules, entrants = Rules.load(args.rules), entrants_named(args.agents)
    return Schedule(
        entrants=entrants,
        pairs=pairings(entrants),
        rules=rules,
        units=(count + 1) // 2,
        seed=whole_number(args.seed, "--seed", 0, MAX_SEED),
        matches=matches,
        max_deals=MAX_DEALS if args.max_deals is None else whole_number(args.max_deals, "--max-deals", 1, 1000),
        until_decided=args.until_decided,
        record=args.record is not None,
        isolate=args.isolate,
        replace_faults=args.on_error == "random",
        move_timeout=args.move_timeout or MOVE_SECONDS,
        show_stderr=args.show_stderr,
    )
