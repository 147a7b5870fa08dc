"""A review of a record: its deals shared among processes, and the figures for each player."""

from collections.abc import Sequence
from contextlib import ExitStack, closing, nullcontext
from functools import partial
from itertools import chain, islice

import numpy as np
from tqdm import tqdm

from ... import __version__
from ...agents.loading import AgentLike, agent_of
from ...env.names import whole_number
from ...errors import InputError, unknown
from ...signals import interruptible
from ..intervals import student
from ..record_files import Source
from ..records import Record, read_records
from ..workers import MAX_WORKERS, from_workers
from .judge import Json, chargeable, judged, searching

VERSION = 2
KINDS = ("bidding", "burying", "leading", "following")
WORST = 10
USUAL_MISTAKE = {"cost": 0.05, "score_cost": 0.15}  # one is imagined in each interval, so that none is ±0
MAX_DEALS = 100_000

Numbered = dict[int, Record]


def review(
    record: Source,
    player: str | None = None,
    deals: int | range | None = None,
    advisor: AgentLike = "best",
    workers: int = 1,
) -> Json:
    """Judge each move of a record by what its seat could see, and sum up where each player loses.

    Args:
        record: The path of a record, or its bytes.
        player: A name, to judge only its seats (default: all seats).
        deals: How many deals to take from the start, or a range of their numbers from 1 (default: all).
        advisor: The policy that searches, or its name (default: "best").
        workers: How many processes share the work (default: 1).

    Returns:
        What `shuangsheng review --json` prints, as a dict. docs/reference/formats.md lists its fields.

    Raises:
        InputError: The record breaks the rules, lacks the player or the deals, or the advisor cannot search.
    """
    result = reviewed(record, player, deals, advisor, workers, is_quiet=True)
    if result["stopped"]:
        raise KeyboardInterrupt
    return result


def _chosen_deals(source: Source, player: str | None, deals: int | range | None) -> Numbered:
    """The deals to review, by number. All are checked against the rules now, before any slow work."""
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
    record: Source, player: str | None, chosen: int | range | None, advisor: AgentLike, workers: int, is_quiet: bool
) -> Json:
    """As `review`, but an interrupt only sets `stopped`. Unless it `is_quiet`, a terminal shows a progress bar."""
    records = _chosen_deals(record, player, chosen)
    workers, done = whole_number(workers, "workers", 1, MAX_WORKERS), {}
    with ExitStack() as stack:
        expert = searching(agent_of(advisor, stack))
        expert.expect_rules(next(iter(records.values())).rules)
        judge, deals = partial(judged, advisor=expert, player=player), iter(records.values())
        here = None if workers == 1 or len(records) < 3 else 1  # the first deal, so that all is compiled only once
        others = stack.enter_context(closing(from_workers(nullcontext(judge), deals, workers)))
        results = chain(map(judge, islice(deals, here)), others)
        try:
            with interruptible(), tqdm(records, unit=" deals", leave=False, disable=is_quiet or None) as numbers:
                for number, moves in zip(numbers, results, strict=True):
                    done[number] = [{"deal": number, **move} for move in moves]
        except KeyboardInterrupt:
            if not done:
                raise
    every_move = list(chain(*done.values()))
    names = dict.fromkeys(move["player"] for move in every_move)
    return {
        "version": VERSION,
        "package": __version__,
        "advisor": {"name": expert.name, "version": expert.version},
        "deals": len(done),
        "stopped": len(done) < len(records),
        "players": {name: _player(name, done, records) for name in names},
        "moves": every_move,
    }


def _player(name: str, done: dict[int, list[Json]], records: Numbered) -> Json:
    """Costs are for one seat in one deal, so that a player is not charged for holding several."""
    deals = [number for number in done if any(move["player"] == name for move in done[number])]
    moves = [move for number in deals for move in done[number] if move["player"] == name]
    charged = [move for number in deals for move in chargeable(done[number]) if move["player"] == name]
    # The plays of one deck have the same cards, so the deck is the unit of each interval.
    decks: dict[tuple[str, ...], int] = {}
    unit = {number: decks.setdefault(records[number].setup.deck, len(decks)) for number in deals}
    seats = np.bincount(list(unit.values()), [records[number].players.count(name) for number in deals])

    def mean(figure: str, field: str, kinds: Sequence[str] = KINDS) -> Json:
        costs = [move[field] * (move["kind"] in kinds) for move in charged]
        by_deck = np.bincount([unit[move["deal"]] for move in charged], costs, len(decks))
        cost, ci = student(by_deck, seats, USUAL_MISTAKE[field] ** 2)
        return {figure: round(cost, 4), f"{figure}_ci": round(ci, 4) if len(decks) > 1 else None}

    agreement = round(sum(move["cards"] == move["best"] for move in moves) / len(moves), 4)
    figures: Json = {"deals": len(deals), "moves": len(moves), "agreement": agreement}
    figures |= mean("cost_per_deal", "cost") | mean("score_cost_per_deal", "score_cost")
    for kind in KINDS:
        figures |= mean(kind, "cost", [kind])
    by_deal = np.bincount([move["deal"] for move in charged], [move["cost"] for move in charged], deals[-1] + 1)
    figures["by_deal"] = [
        {"deal": number, "cost": round(by_deal.item(number) / records[number].players.count(name), 4)}
        for number in deals
    ]
    worst = sorted((move for move in charged if move["cost"]), key=lambda move: -move["cost"])[:WORST]
    return figures | {"worst": [move | {"view": _view_of(move, records[move["deal"]])} for move in worst]}


def _view_of(move: Json, record: Record) -> Json:
    return next(game.view() for game, _ in record.turns() if game.turn == move["turn"])
