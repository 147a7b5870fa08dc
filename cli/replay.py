"""`shuangsheng replay`."""

import argparse
import sys

from ..errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a record from `evaluate --record` or from the browser table")
    what = parser.add_mutually_exclusive_group()
    what.add_argument(
        "--deal", type=int, metavar="N", help="show only this deal, counted from 1 (default: each in turn)"
    )
    what.add_argument("--check", action="store_true", help="check every deal against the rules, and show none")


def run(args: argparse.Namespace) -> None:
    from ..arena.records import count_records, read_records
    from ..arena.report.transcript import match_result, transcript
    from ..env.names import whole_number

    if args.check:
        deals = 0
        for deals, record in enumerate(read_records(args.file), 1):
            for line in match_result(record, record.finished()):
                print(f"deal {deals}: {line}")
        print(f"deals that replay exactly: {deals:,}")
        return
    first = 1 if args.deal is None else whole_number(args.deal, "--deal", 1, sys.maxsize)
    number = 0
    for number, record in enumerate(read_records(args.file, skip=first - 1), first):
        if number > first and not _wants_more():
            return
        print(f"Deal {number}")
        for line in transcript(record):
            print(line)
        print(flush=True)
        if args.deal:
            return
    if not number:
        whole = min(count_records(args.file), first - 1)
        raise InputError(f"{args.file} has no deal {first}; give --deal a number from 1 to {whole}")


def _wants_more() -> bool:
    """At a terminal, wait between deals."""
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        return True
    try:
        return not input("Enter shows the next deal; q quits: ").strip().lower().startswith("q")
    except EOFError:
        return False
