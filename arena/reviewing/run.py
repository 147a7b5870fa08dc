"""A review of a record: its deals shared among processes, and the figures for each player."""

from __future__ import annotations

import multiprocessing
import os
import signal
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, closing
from functools import cache, partial
from itertools import islice

import numpy as np

from ... import __version__
from ...agents.loading import AgentLike, load_agent, seated
from ...agents.search.expert import Expert
from ...env.names import whole_number
from ...errors import InputError, unknown
from ...signals import handled, interruptible
from ..intervals import critical_value
from ..records import Record, Source, read_records
from ..tournament.workers import MAX_WORKERS
from .judge import Json, judged, searching

VERSION = 1
KINDS = ("bidding", "burying", "leading", "following")
WORST = 10
MAX_DEALS = 100_000

Numbered = dict[int, Record]


def review(
    record: Source,
    player: str | None = None,
    deals: int | range | None = None,
    advisor: AgentLike = "best",
    workers: int = 1,
) -> Json:
    """What `shuangsheng review --json` prints. `deals` is how many to take from the start, or their numbers from 1."""
    result = reviewed(chosen_deals(record, player, deals), player, advisor, workers)
    if result["stopped"]:
        raise KeyboardInterrupt
    return result


def chosen_deals(source: Source, player: str | None, deals: int | range | None) -> Numbered:
    """Each is held against the rules now, and not after the work on those before it."""
    if not isinstance(deals, range):
        deals = range(1, 1 + (MAX_DEALS + 1 if deals is None else whole_number(deals, "deals", 1, MAX_DEALS)))
    if not deals or deals.start < 1 or deals.step != 1:
        raise InputError("deals count from 1, and a range of them rises, as in 3-7")
    records = dict(zip(deals[: MAX_DEALS + 1], read_records(source, deals.start - 1), strict=False))
    if not records:
        raise InputError(f"the record has no deal {deals.start}; give a lower number")
    if len(records) > MAX_DEALS:
        raise InputError(f"a review takes at most {MAX_DEALS:,} deals; choose some with --deals")
    if player is not None and not any(player in record.players for record in records.values()):
        raise unknown("player", player, islice({name: 0 for record in records.values() for name in record.players}, 20))
    return {number: each for number, each in records.items() if player in (None, *each.players) and each.finished()}


def reviewed(
    records: Numbered,
    player: str | None,
    advisor: AgentLike,
    workers: int,
    progress: Callable[[], object] = lambda: None,
) -> Json:
    """An interrupt ends it early, and sets `stopped`."""
    workers, done = whole_number(workers, "workers", 1, MAX_WORKERS), {}
    with ExitStack() as stack:
        expert = searching(seated(advisor, stack))
        expert.expect_rules(next(iter(records.values())).rules)
        name = os.fspath(advisor) if isinstance(advisor, str | os.PathLike) and workers > 1 else None
        results = stack.enter_context(closing(_results(list(records.values()), player, expert, name, workers)))
        try:
            with interruptible():
                for number, moves in zip(records, results, strict=True):
                    done[number] = [{"deal": number, **move} for move in moves]
                    progress()
        except KeyboardInterrupt:
            if not done:
                raise
    names = dict.fromkeys(move["player"] for moves in done.values() for move in moves)
    return {
        "version": VERSION,
        "package": __version__,
        "advisor": {"name": expert.name, "version": expert.version},
        "deals": len(done),
        "stopped": len(done) < len(records),
        "players": {name: _player(name, done, records) for name in names},
        "moves": [move for moves in done.values() for move in moves],
    }


def _results(
    records: list[Record], player: str | None, expert: Expert, name: str | None, workers: int
) -> Generator[list[Json], None, None]:
    """Other processes load the advisor by its name, so one without a name works in this one."""
    here = len(records) if name is None or len(records) < 3 else 1  # the first, so that all is compiled only once
    yield from (judged(record, expert, player) for record in records[:here])
    if name and records[here:]:
        before, context = set(multiprocessing.active_children()), multiprocessing.get_context("spawn")
        pool = ProcessPoolExecutor(workers, context)
        try:
            with handled(signal.SIG_IGN, (signal.SIGINT,)):  # the workers inherit this, and leave Ctrl-C to us
                results: Iterator[list[Json]] = pool.map(partial(_work, name, expert.version, player), records[here:])
            yield from results
        except BrokenProcessPool:
            raise InputError("a worker process died, perhaps for lack of memory; try --workers 1") from None
        finally:
            ours = set(multiprocessing.active_children()) - before
            pool.shutdown(wait=False, cancel_futures=True)
            for process in ours:
                process.terminate()


@cache
def _advisor(name: str) -> Expert:
    return searching(load_agent(name))


def _work(name: str, version: str, player: str | None, record: Record) -> list[Json]:
    if _advisor(name).version != version:
        raise InputError(f"{name} changed during the review; use a copy of it")
    return judged(record, _advisor(name), player)


def _player(name: str, done: dict[int, list[Json]], records: Numbered) -> Json:
    """A deal's cost is the sum over all the seats that the player held in it."""
    deals = [own for moves in done.values() if (own := [move for move in moves if move["player"] == name])]
    figures: Json = {"deals": len(deals), "moves": sum(map(len, deals))}
    for field in ("cost", "score_cost"):
        figures |= _mean(f"{field}_per_deal", [sum(move[field] for move in moves) for moves in deals])
    for kind in KINDS:
        figures |= _mean(kind, [sum(move["cost"] for move in moves if move["kind"] == kind) for moves in deals])
    costly = [(move, moves) for moves in done.values() for move in moves if move["player"] == name and move["cost"]]
    worst = sorted(costly, key=lambda each: -each[0]["cost"])[:WORST]
    return figures | {"worst": [move | {"view": _view_of(move, moves, records[move["deal"]])} for move, moves in worst]}


def _mean(name: str, values: list[float]) -> Json:
    """One deal gives no interval."""
    ci = critical_value(len(values)) * np.std(values, ddof=1) / len(values) ** 0.5 if len(values) > 1 else None
    return {name: round(float(np.mean(values)), 4), f"{name}_ci": ci and round(float(ci), 4)}


def _view_of(move: Json, moves: list[Json], record: Record) -> Json:
    """`moves` are those of its deal."""
    earlier = next(
        count for count, each in enumerate(each for each in moves if each["seat"] == move["seat"]) if each is move
    )
    return next(islice((view for view, _ in record.decisions() if view["seat"] == move["seat"]), earlier, None))
