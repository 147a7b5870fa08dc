"""The match in progress, on disk. docs/reference/formats.md describes the file."""

from __future__ import annotations

import hashlib
import itertools
import json
import os
import warnings
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, Self

import filelock

from ..env.match import Match
from ..env.names import card_indices, whole_number
from ..env.rules import Rules, rank_name
from ..env.setups import Setup
from ..errors import InputError
from ..files import decoded, renamed, write_whole
from .lineup import Lineup
from .scenes import Json
from .session import Bots, Moment, Session

FORMAT, VERSION = "shuangsheng-table", 1
FOLDER = "in-progress"
MAX_BYTES = 1 << 20


class Save:
    """One table's file, locked for as long as the table runs. Each command line has its own, so it finds its match."""

    def __init__(self, games: Path, command: Sequence[object], port: int) -> None:
        self.problem: Json | None = None  # for the page
        self._port, self._written = port, -1
        folder, key = games / FOLDER, hashlib.sha256(json.dumps(command).encode()).hexdigest()[:12]
        folder.mkdir(exist_ok=True)
        # Where one command runs twice, a tab that was left open expects the match that was at its port.
        used = sorted(folder.glob(f"{key}-*.json"), key=lambda path: (_port_of(path) != port, path))
        for path in itertools.chain(used, (folder / f"{key}-{number}.json" for number in itertools.count(1))):
            self.path, self._lock = (
                path,
                filelock.FileLock(path.with_suffix(".lock"), blocking=False, thread_local=False),
            )
            try:
                self._lock.acquire()
            except filelock.Timeout:
                continue
            return

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.release()

    def write(self, session: Session, lineup: Lineup) -> None:
        if session.version == self._written:
            return
        before = session.before
        fields = {
            **{"format": FORMAT, "version": VERSION, "port": self._port, "position": session.version},
            "bots": [lineup.key_of(agent) for agent in (session.bots.partner, session.bots.opponents)],
            **{
                "rules": before.rules.to_dict(),
                "levels": before.levels,
                "dealer": before.dealer,
                "deals": before.deals,
            },
            "decks": session.decks.bit_generator.state,
            "record": session.record,
            "setup": asdict(session.setup),
            "moments": [asdict(moment) for moment in (*session.undo, session.moment)],
            "taken_back": session.taken_back,
        }
        try:
            write_whole(self.path, json.dumps(fields | {"sha256": _digest(fields)}))
            self._written, self.problem = session.version, None
        except OSError as error:  # the match goes on, and the next move tries again
            self.problem = {"code": "not_saved", "where": str(self.path), "why": error.strerror}

    def restore(self, session: Session, lineup: Lineup) -> bool:
        """Bring a new session to the saved position, if there is one. A damaged file is set aside."""
        if not self.path.exists():
            return False
        try:
            fields = _read(self.path)
            if fields["format"] == FORMAT and fields["version"] > VERSION:
                return self._set_aside("newer", "is from a later release")
            if fields.pop("sha256") != _digest(fields):
                raise ValueError
            _restore(fields, session, lineup)
        except (ValueError, KeyError, TypeError, AttributeError, IndexError, OverflowError, RecursionError):
            return self._set_aside("damaged", "is damaged")
        self._written = session.version
        return True

    def _set_aside(self, ending: str, why: str) -> bool:
        names = (self.path.with_suffix(f".{number}.{ending}") for number in itertools.count(1))
        renamed(self.path, aside := next(itertools.filterfalse(os.path.lexists, names)))
        warnings.warn(f"the saved match {why}, so it was moved to {aside}, and a new match starts", stacklevel=1)
        self.problem, self._written = {"code": "set_aside", "where": str(aside)}, -1
        return False


def _read(path: Path) -> Any:
    with path.open("rb") as file:
        return json.loads(decoded(file.read(MAX_BYTES)))


def _port_of(path: Path) -> object:
    try:
        return _read(path)["port"]
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        return None


def _digest(fields: Json) -> str:
    return hashlib.sha256(json.dumps(json.loads(json.dumps(fields)), sort_keys=True).encode()).hexdigest()


def _moment(fields: Json) -> Moment:
    chance = None if fields["chance"] is None else whole_number(fields["chance"], "chance", 1, 200)
    for cards in (*fields["bids"].values(), *fields["later"]):
        card_indices(cards)
    return Moment({int(each): cards for each, cards in fields["bids"].items()}, chance, fields["later"])


def _restore(fields: Json, session: Session, lineup: Lineup) -> None:
    team_0, team_1 = map(rank_name, fields["levels"])
    dealer = None if fields["dealer"] is None else whole_number(fields["dealer"], "dealer", 0, 3)
    before = Match(Rules(**fields["rules"]), [team_0, team_1], dealer, whole_number(fields["deals"], "deals", 0, 10**6))
    *undo, moment = map(_moment, fields["moments"])
    bots, position = Bots(*map(lineup.by_key, fields["bots"])), whole_number(fields["position"], "position", 0, 2**53)
    session.decks.bit_generator.state = fields["decks"]
    session.go_to(before, Setup(**fields["setup"]), moment)
    session.bots, session.undo, session.taken_back, session.version = bots, undo, fields["taken_back"] is True, position
    try:
        # The record is written before the save, so it may hold a deal whose last move is to be made again.
        session.lines = session.shelf.lines(fields["record"])[: session.match.deals] if session.shelf else []
        session.record = fields["record"]
    except (InputError, OSError):  # it was moved away, or there is none yet
        session.lines, session.record = [], None
