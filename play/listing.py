"""What the page lists: each match in a line, and each deal of a record in a line."""

from __future__ import annotations

import warnings
from datetime import datetime
from functools import lru_cache
from itertools import islice, zip_longest
from pathlib import Path

from ..arena.records import CutOffWarning, Record, count_records, match_winner, records_or_faults
from ..env.match import Match
from ..env.terms import TARGET
from ..errors import InputError
from .scenes import Json, labels
from .shelf import SAVED, BadRecord, Shelf

PAGE, MOST_LISTED = 100, 12_000  # deals; any later one still opens by its number
LONGEST_NAME, LONGEST_LABEL = 100, 28
MOST_PLAYERS = 100
LOOK_AHEAD = 20  # lines, for a first deal

Source = Path | bytes


def deal_at(source: Source, deal: int) -> Record:
    """The deal with this number, counted from 1, once its moves have been held against the rules."""
    try:
        record = next(iter(_read(source, deal - 1, 1)), None)
    except InputError as error:
        raise BadRecord("unreadable", str(error)) from None
    try:
        if not isinstance(record, Record):
            raise record or InputError(f"deal {deal} is cut off or missing; choose an earlier one")
        record.finished()
    except InputError as error:
        raise BadRecord("broken_deal", str(error), deal=deal, deals=count_records(source)) from None
    return record


def check_record(source: Source) -> None:
    """Refuse a file none of whose first lines is a deal."""
    try:
        found = _read(source, 0, LOOK_AHEAD)
    except InputError as error:
        raise BadRecord("unreadable", str(error)) from None
    if not any(isinstance(record, Record) for record in found):
        raise BadRecord("unreadable", str(found[0]))


def _read(source: Source, skip: int, count: int) -> list[Record | InputError]:
    with warnings.catch_warnings(action="ignore", category=CutOffWarning):
        return list(islice(records_or_faults(source, skip), count))


def stamp_of(source: Source) -> tuple[int, ...]:
    """Changes when the file does."""
    try:
        return (source.stat().st_mtime_ns, source.stat().st_size) if isinstance(source, Path) else ()
    except OSError:
        return ()


def matches(shelf: Shelf) -> list[Json]:
    listed = []
    for record, (name, source) in shelf.records().items():
        saved = record.startswith(SAVED)
        listed.append(
            {"id": record, "name": name, "saved": saved, **(_match(source, stamp_of(source)) if saved else {})}
        )
    return listed


@lru_cache(maxsize=4096)
def _match(path: Path, stamp: tuple[int, ...]) -> Json:
    """The standing after its last whole deal. A file that cannot be read has only its name."""
    try:
        deals = count_records(path)
        *_, last = (each for each in _read(path, max(0, deals - 3), 3) if isinstance(each, Record))
        match = Match.starting_with(last.rules, last.setup)
        match.record_table(last.require_finished().finished().table)
    except ValueError:
        return {}
    names = [name[:LONGEST_NAME] for name in last.players]
    return {
        "date": datetime.fromtimestamp(stamp[0] / 1e9).strftime("%Y-%m-%d %H:%M"),
        **{"deals": deals, "players": names, "labels": labels(last.players, LONGEST_LABEL)},
        **({"levels": match.levels, "winner": match.winner} if last.setup.attackers_level else {}),
    }


def _points(record: Record) -> int:
    return record.finished().points if record.points is None else record.points


@lru_cache(maxsize=2)
def _rows(source: Source, stamp: tuple[int, ...]) -> list[Json]:
    rows: list[Json] = []
    records = _read(source, 0, MOST_LISTED)
    for number, (record, following) in enumerate(zip_longest(records, records[1:]), 1):
        try:
            if not isinstance(record, Record):
                raise record
            points, dealer = _points(record), record.dealer
            # Replaying is slow, and a match can only have ended where no deal of it follows.
            may_end = not isinstance(following, Record) or following.setup.dealer is None
            may_end = may_end and record.setup.attackers_level is not None and record.is_finished
            won = match_winner(record.rules, record.setup, record.finished().table) if may_end else None
        except InputError:
            rows.append({"deal": number, "broken": True})
            continue
        row = {"deal": number, "players": record.players, "level": record.setup.level, "dealer": dealer}
        winner = (dealer + (points >= TARGET)) % 2 if record.is_finished else None
        rows.append(row | {"points": points, "winner": winner, "match_winner": won, "taken_back": record.taken_back})
    return rows


def deals_of(source: Source, player: int | None, result: str, start: int) -> Json:
    """`player` is a place in the answer's `players`. `result` is theirs, or else the defenders': won, lost or any."""
    rows = _rows(source, stamp_of(source))
    names = list(dict.fromkeys(name for row in rows for name in row.get("players", ())))[:MOST_PLAYERS]
    short = dict(zip(names, labels(names, LONGEST_LABEL), strict=True))

    def seat_in(row: Json) -> int | None:
        """The first that fits the filter; None if the deal is not wanted."""
        if row.get("broken"):
            return 0 if player is None and result not in ("won", "lost") else None
        seats = [row["dealer"]] if player is None else [s for s in range(4) if row["players"][s] in names[player:][:1]]
        wanted = {"won": 0, "lost": 1}.get(result)
        return next((seat for seat in seats if wanted is None or row["winner"] == (seat + wanted) % 2), None)

    found = [(row, seat) for row in rows if (seat := seat_in(row)) is not None]
    shown = [
        row
        | {"players": [short.get(name, name[:LONGEST_LABEL]) for name in row.get("players", ())]}
        | ({} if player is None else {"seat": seat})
        for row, seat in found[start : start + PAGE]
    ]
    return {"players": list(short.values()), "found": len(found), "deals": shown}
