"""The match in progress, on disk. docs/reference/formats.md describes the file."""

from __future__ import annotations

import hashlib
import itertools
import json
import os
import warnings
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple, Self

import filelock

from ..arena.records import Question
from ..env.match import Match
from ..env.names import card_indices, whole_number
from ..env.rules import OPTIONS, Rules, rank_name
from ..env.setups import Setup
from ..errors import InputError
from ..files import decoded, renamed, write_whole
from .lineup import BUILT_IN, Lineup
from .listing import stamp_of
from .scenes import Json
from .session import Bots, Moment, Session
from .shelf import MatchRecord, Shelf

FORMAT, VERSION = "shuangsheng-table", 1
FOLDER = "in-progress"
MAX_BYTES = 1 << 24
KEYED_OPTIONS = 9  # the first ones, which are part of every stored save's name


class Command(NamedTuple):
    """What a command line says of the match."""

    partner: str = "best"
    opponents: str = "best"
    rules: Rules = Rules()
    seed: int | None = None

    @property
    def key(self) -> str:
        """Starts the names of its saves. A new option leaves it as it is, unless the option is used."""
        usual = Rules().to_dict()
        rules = {
            name: value
            for place, (name, value) in enumerate(self.rules.to_dict().items())
            if place < KEYED_OPTIONS or value != usual[name]
        }
        return hashlib.sha256(json.dumps([self.partner, self.opponents, rules, self.seed]).encode()).hexdigest()[:12]

    def describes(self, fields: Json) -> bool:
        """Whether a save from another command line holds just such a match."""
        is_alike = self.seed is None and fields.get("bots") == [self.partner, self.opponents]
        return is_alike and fields.get("rules") == self.rules


class Save:
    """One table's file, locked for as long as the table runs.

    With no `command`, it is the latest match whose bots need no command line; `passed_over` is then any later one.
    With `anew`, it is only ever the command's own file.
    """

    def __init__(self, games: Path, command: Command | None, port: int, anew: bool = False) -> None:
        self.problem: Json | None = None  # for the page
        self._port, self._written = port, (-1, 0)
        folder, key = games / FOLDER, (command or Command()).key
        folder.mkdir(exist_ok=True)
        saves = {path: _peek(path) for path in sorted(folder.glob("*-*.json"), key=_last_played, reverse=True)}
        own = [path for path in saves if _key_of(path) == key]
        if command is None and not anew:
            fitting = [path for path, fields in saves.items() if path in own or _needs_no_command(fields)]
        else:
            fitting = own + [
                path for path, fields in saves.items() if command and not anew and command.describes(fields)
            ]
        # Where one command runs twice, a tab that was left open expects the match that was at its port.
        at_port = [path for path in fitting if _key_of(path) == _key_of(fitting[0]) and saves[path].get("port") == port]
        for path in itertools.chain(at_port, fitting, (folder / f"{key}-{n}.json" for n in itertools.count(1))):
            self.path = path
            self._lock = filelock.FileLock(path.with_suffix(".lock"), blocking=False, thread_local=False)
            with suppress(filelock.Timeout):
                self._lock.acquire()
                break
        self.passed_over = next((path for path in [*saves][:1] if not (command or anew or path in fitting)), None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.release()

    def write(self, session: Session, lineup: Lineup) -> None:
        unwritten = session.shelf.unwritten if session.shelf else []
        if (session.version, len(unwritten)) == self._written:
            return
        before = session.before
        fields = {
            **{"format": FORMAT, "version": VERSION, "port": self._port, "position": session.version},
            "bots": [lineup.key_of(agent) for agent in (session.bots.partner, session.bots.opponents)],
            **{
                "rules": before.rules.stored(),
                "levels": before.levels,
                "dealer": before.dealer,
                "deals": before.deals,
            },
            "decks": session.decks.bit_generator.state,
            "record": session.record.name,
            "unwritten": [asdict(each) | {"present": each is session.record} for each in unwritten],
            "replaced": session.replaced,
            "setup": asdict(session.setup),
            "moments": [asdict(moment) for moment in (*session.undo, session.moment)],
            "taken_back": session.taken_back,
        }
        try:
            write_whole(self.path, json.dumps(fields | {"sha256": _digest(fields)}))
            self._written, self.problem = (session.version, len(unwritten)), None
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
            if fields["rules"].keys() - OPTIONS.keys():
                return self._set_aside("newer", "has an option from a later release")
            _restore(fields, session, lineup)
        except (ValueError, KeyError, TypeError, AttributeError, IndexError, OverflowError, RecursionError):
            return self._set_aside("damaged", "is damaged")
        return True

    def _set_aside(self, ending: str, why: str) -> bool:
        names = (self.path.with_suffix(f".{number}.{ending}") for number in itertools.count(1))
        renamed(self.path, aside := next(itertools.filterfalse(os.path.lexists, names)))
        warnings.warn(f"the saved match {why}, so it was moved to {aside}, and a new match starts", stacklevel=1)
        self.problem = {"code": "set_aside", "where": str(aside)}
        return False


def _read(path: Path) -> Any:
    with path.open("rb") as file:
        return json.loads(decoded(file.read(MAX_BYTES)))


def _peek(path: Path) -> Json:
    """What tells saves apart; nothing, if the file cannot be read."""
    try:
        fields = _read(path)
        return {"port": fields["port"], "bots": list(fields["bots"]), "rules": Rules(**fields["rules"])}
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        return {}


def _key_of(path: Path) -> str:
    return path.stem.partition("-")[0]


def _last_played(path: Path) -> tuple[int, ...]:
    return stamp_of(path)[:1]


def _needs_no_command(fields: Json) -> bool:
    return bool(fields) and all(bot in BUILT_IN for bot in fields["bots"])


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
    session.replaced = [(int(turn), Question.read(each)) for turn, each in fields.get("replaced", ())]
    if session.shelf:
        session.record = _records(fields, session.shelf, session.match.deals)


def _records(fields: Json, shelf: Shelf, deals: int) -> MatchRecord:
    """The match's own record. Any that the disk had no room for are written now."""
    present = None
    for each in fields.get("unwritten", ()):
        # A name from the file is believed only if the shelf has it, so that it cannot be a path.
        record = MatchRecord(list(map(str, each["lines"])), each["name"] if shelf.has_match(each["name"]) else None)
        shelf.save(record)
        present = record if each["present"] else present
    if present is None and shelf.has_match(name := fields["record"]):
        with suppress(InputError):
            # The record is written before the save, so it may hold a deal whose last move is to be made again.
            present = MatchRecord(shelf.lines(name)[:deals], name)
    return present or MatchRecord()
