"""What the page lists: each match in a line, and each deal of a record in a line."""

from collections import deque
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from itertools import chain, islice, pairwise
from pathlib import Path

from ..arena.records import CutOff, Line, Record, count_records, deal_lines, match_winner, parsed
from ..arena.report.labels import short_labels
from ..env.match import Match
from ..env.terms import TARGET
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
def _rows(source: Source, stamp: tuple[int, ...]) -> list[Json]:
    """Every deal's line. Only these are kept, so a record of any size fits in memory."""
    records = pairwise(chain(map(_deal_in, deal_lines(source)), [None]))
    return [{"deal": number, **_row(*neighbours)} for number, neighbours in enumerate(records, 1)]


def _row(record: Record | None, following: Record | None) -> Json:
    if record:
        with suppress(InputError):
            points = record.finished().points if record.points is None else record.points
            setup, is_finished = record.setup, record.is_finished
            # Replaying is slow, and a match can only have ended where no deal of it follows.
            goes_on = following and following.setup.dealer is not None
            may_end = is_finished and setup.attackers_level and not goes_on
            return {
                "players": record.players,
                "level": setup.level,
                "dealer": record.dealer,
                "points": points,
                "winner": (record.dealer + (points >= TARGET)) % 2 if is_finished else None,
                "match_winner": match_winner(record.rules, setup, record.finished().table) if may_end else None,
                "taken_back": record.taken_back,
            }
    return {"broken": True, "players": ()}


def deals_of(source: Source, player: int | None, result: str, start: int) -> Json:
    """A page of the deals that pass two filters.

    `player` is an index into the answer's `players`. `result` is "won" or "lost", for that player or else for the
    defenders; anything else passes all deals.
    """
    rows = _rows(source, stamp_of(source))
    short = short_labels((name for row in rows for name in row["players"]), LONGEST_LABEL)
    chosen, lost = [*short][player:][:1], {"won": 0, "lost": 1}.get(result)
    found = []
    for row in rows:
        own = [seat for seat, name in enumerate(row["players"]) if name in chosen]
        for seat in [row.get("dealer", 0)] if player is None else own:
            if lost is None or row.get("winner") == (seat + lost) % 2:
                found.append((row, None if player is None else seat))
                break
    shown = {
        row["deal"]: row | {"players": [short[name] for name in row["players"]], "seat": seat}
        for row, seat in found[start : start + PAGE]
    }
    # Replaying is slow, so only the deals on this page are checked against the rules.
    for number, line in enumerate(islice(deal_lines(source), max(shown, default=0)), 1):
        try:
            if number in shown:
                parsed(*line).finished()
        except InputError:
            shown[number]["broken"] = True
    return {"players": list(short.values()), "found": len(found), "deals": list(shown.values())}
