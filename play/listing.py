"""What the page lists: each match in a line, and each deal of a record in a line."""

import json
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from itertools import islice
from pathlib import Path

from ..arena.records import CutOff, Line, Record, count_records, deal_lines, match_winner, parsed
from ..arena.report.labels import short_labels
from ..env.match import Match
from ..env.terms import DRAWN, TARGET
from ..errors import InputError
from .scenes import Json, labels
from .shelf import SAVED, BadRecord, Shelf, Source, stamp_of

PAGE = 100  # deals
LONGEST_NAME, LONGEST_LABEL = 100, 28
LOOK_AHEAD = 20  # lines, for a first deal


def _deal_in(line: Line) -> Record | None:
    try:
        return parsed(*line)
    except InputError:
        return None


def deal_at(source: Source, deal: int) -> Record:
    """The deal with this number, counted from 1, once its moves have been checked against the rules."""
    problem = f"deal {deal} is cut off or missing; choose another"
    if line := next(islice(deal_lines(source), deal - 1, None), None):
        try:
            with suppress(CutOff):
                (record := parsed(*line)).finished()
                return record
        except InputError as error:
            problem = str(error)
    raise BadRecord("broken_deal", problem, deal=deal, deals=count_records(source))


def check_record(source: Source) -> None:
    """Refuse a file that has no deal among its first lines."""
    lines = list(islice(deal_lines(source), LOOK_AHEAD))
    if not any(map(_deal_in, lines)):
        parsed(*lines[0])  # raises the reason


def matches(shelf: Shelf) -> list[Json]:
    return [
        {"id": record, "name": name, "saved": (saved := record.startswith(SAVED))}
        | (_standing(source, stamp_of(source)) if saved else {})
        for record, (name, source) in shelf.records().items()
    ]


@lru_cache(maxsize=4096)
def _standing(path: Path, stamp: tuple[int, ...]) -> Json:
    """A match after its last whole deal. A file that cannot be read gives nothing."""
    try:
        *_, last = filter(None, map(_deal_in, deque(deal_lines(path), 3)))
        match = Match.starting_with(last.rules, last.setup)
        match.record_table(last.require_finished().finished().table)
    except ValueError:
        return {}
    return {
        "date": datetime.fromtimestamp(stamp[0] / 1e9).strftime("%Y-%m-%d %H:%M"),
        "deals": count_records(path),
        "players": [name[:LONGEST_NAME] for name in last.players],
        "labels": labels(last.players, LONGEST_LABEL),
        "levels": last.setup.attackers_level and match.levels,
        "winner": match.winner,
    }


@lru_cache(maxsize=2)
def _outlines(source: Source, stamp: tuple[int, ...]) -> list[Json]:
    """What the filters need of every deal. Only this is kept, so a record of any size fits in memory."""
    return [*map(_outline, deal_lines(source))]


def _outline(line: Line) -> Json:
    """Replaying is slow, so a deal that states its dealer and its result is believed until it is shown."""
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        fields = json.loads(line[1])
        if "first" in fields:  # without it, "dealer" names the seat that drew first
            is_over = sum(len(play["cards"]) for play in fields["plays"]) == DRAWN
            return _result([*map(str, fields["players"])], fields["dealer"], fields["points"], is_over)
    return _row(line)


def _result(players: Sequence[str], dealer: int, points: int, is_over: bool) -> Json:
    winner = (dealer + (points >= TARGET)) % 2 if is_over else None
    return {"players": players, "dealer": dealer, "points": points, "winner": winner}


def _row(line: Line) -> Json:
    try:
        game = (record := parsed(*line)).finished()
    except InputError:
        return {"broken": True, "players": ()}
    return _result(record.players, record.dealer, game.points, game.over) | {
        "level": record.setup.level,
        "match_winner": match_winner(record.rules, record.setup, game.table) if game.over else None,
        "taken_back": record.taken_back,
    }


def deals_of(source: Source, player: int | None, result: str, start: int) -> Json:
    """A page of the deals that pass two filters.

    `player` is an index into the answer's `players`. `result` is "won" or "lost", for that player or else for the
    defenders; anything else passes all deals.
    """
    rows = _outlines(source, stamp_of(source))
    short = short_labels((name for row in rows for name in row["players"]), LONGEST_LABEL)
    chosen, lost = [*short][player:][:1], {"won": 0, "lost": 1}.get(result)
    found = []
    for number, row in enumerate(rows, 1):
        own = [seat for seat, name in enumerate(row["players"]) if name in chosen]
        for seat in [row.get("dealer", 0)] if player is None else own:
            if lost is None or row.get("winner") == (seat + lost) % 2:
                found.append((number, None if player is None else seat))
                break
    seats = dict(found[start : start + PAGE])
    lines = enumerate(islice(deal_lines(source), max(seats, default=0)), 1)
    shown = [_row(line) | {"deal": number, "seat": seats[number]} for number, line in lines if number in seats]
    for row in shown:
        row["players"] = [*map(short.get, row["players"])]
    return {"players": list(short.values()), "found": len(found), "deals": shown}
